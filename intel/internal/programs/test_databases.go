package programs

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/belay-hooks/belay/intel/effect"
	"github.com/belay-hooks/belay/intel/internal/args"
	"github.com/belay-hooks/belay/intel/internal/proc"
	"github.com/belay-hooks/belay/intel/internal/sql"
	"github.com/belay-hooks/belay/intel/internal/value"
	"github.com/belay-hooks/belay/intel/internal/web"
	"github.com/belay-hooks/belay/internal/base/places"
	"github.com/belay-hooks/belay/internal/base/words"
)

// target is what a command line and its environment say about the database that it works on.
// Resetting one for tests is daily work, as long as all signs agree and none points at another host.
type target struct {
	p         *proc.Proc
	names     []string // of the database, or of the environment that picks it
	elsewhere bool
	// ownServer is set inside a container that is named for tests, while nothing points out of it.
	ownServer bool
}

func newTarget(p *proc.Proc) *target {
	local := p.Machine == nil || strings.HasPrefix(p.Machine.Name, "container ") && !strings.HasSuffix(p.Machine.Name, elsewhere)
	tunnelled := p.Steps(len(p.Commands)/8) && slices.ContainsFunc(p.Commands, opensTunnel)
	return &target{p: p, elsewhere: !local || tunnelled}
}

// opensTunnel reports whether a command makes another host's port appear on this machine.
func opensTunnel(c effect.Command) bool {
	switch c.Name {
	case "ssh", "autossh":
		return args.Parse(c.Args, "-L").Has("-L")
	case "kubectl", "oc", "fly", "flyctl":
		return slices.Contains(c.Args, "port-forward") || slices.Contains(c.Args, "proxy")
	}
	return words.Has("cloud-sql-proxy cloud_sql_proxy", c.Name)
}

func (t *target) isForTests() bool {
	isOther := func(name string) bool { return !sql.IsTestName(name) }
	return !t.elsewhere && (t.ownServer || len(t.names) > 0 && !slices.ContainsFunc(t.names, isOther))
}

func (t *target) addName(name string) {
	if name != "" {
		t.names = append(t.names, name)
	}
}

func (t *target) addHost(name string) {
	socket := strings.HasPrefix(name, "/") || words.Fits(". (local*", name)                  // the latter are SQL Server's
	neighbour := t.p.Machine != nil && value.Known(name) && !strings.ContainsAny(name, ".:") // another service of a compose project
	here := name == "" || socket || places.IsLoopback(name)
	t.elsewhere, t.ownServer = t.elsewhere || !here && !neighbour, t.ownServer && here
}

// addAddress takes a database's name, a URL or a list of key=value pairs.
func (t *target) addAddress(address string) {
	address = strings.TrimPrefix(value.Literal(address), "jdbc:")
	if shown := t.p.Show(address); !value.Known(address) && strings.HasPrefix(shown, "$") && len(address) == len(value.Unknown) {
		// Of a variable that is not set here, only the name tells.
		inherited := variable(t.p, shown[1:])
		if inherited == "" || !value.Known(inherited) {
			t.addName(shown)
			t.elsewhere = t.elsewhere || !sql.IsTestName(shown)
			return
		}
		address = inherited
	}
	place, parameters, _ := strings.Cut(address, "?")
	if _, rest, isURL := strings.Cut(place, "://"); isURL {
		hosts, name, _ := strings.Cut(rest[strings.LastIndexByte(rest, '@')+1:], "/")
		for host := range strings.SplitSeq(hosts, ",") {
			t.addHost(web.Host(host))
		}
		t.addName(name[strings.LastIndexByte(name, '/')+1:])
	} else if strings.Contains(place, "=") {
		parameters = place
	} else {
		t.addName(place)
	}
	for pair := range strings.FieldsFuncSeq(parameters, func(r rune) bool { return strings.ContainsRune(" &;", r) }) {
		switch key, text, _ := strings.Cut(pair, "="); strings.ToLower(key) {
		case "host", "hostaddr", "server":
			t.addHost(text)
		case "dbname", "database":
			t.addName(text)
		case "service":
			t.elsewhere = true
		}
	}
}

// serverOf reads where a database's own client connects to. The name is in options, else in operand, else in a variable.
func serverOf(p *proc.Proc, line args.Line, operand string) *target {
	t := newTarget(p)
	t.ownServer = p.Machine != nil && sql.IsTestName(p.Machine.Name)
	hostOptions, nameOptions, hostVariables, nameVariable := "-h --host", "-d --db --dbname --database --uri --url", "", ""
	switch {
	case words.Fits("psql pg* dropdb", p.Name):
		hostVariables, nameVariable = "PGHOST PGHOSTADDR", "PGDATABASE"
		t.elsewhere = t.elsewhere || variable(p, "PGSERVICE") != ""
	case words.Fits("my* maria*", p.Name):
		hostVariables, nameOptions = "MYSQL_HOST", "-D --database"
		t.elsewhere = t.elsewhere || line.Has("--defaults-file --defaults-extra-file --defaults-group-suffix --login-path")
		if _, host, ok := strings.Cut(operand, "@"); ok && !strings.Contains(operand, "://") {
			operand = "mysql://" + host
		}
	case p.Name == "cypher-shell":
		t.addHost(web.Host(line.Value("-a --address")))
	case p.Name == "sqlcmd":
		hostOptions, hostVariables = "-S", "SQLCMDSERVER"
	case p.Name == "cqlsh":
		t.addHost(cmp.Or(operand, variable(p, "CQLSH_HOST")))
		nameOptions, operand = "-k --keyspace", ""
	case p.Name == "influx":
		hostOptions, hostVariables, nameOptions = "-host", "INFLUX_HOST", "-database"
	case words.Fits("redis* valkey* keydb*", p.Name):
		nameOptions = "-u"
	case !words.Fits("mongo* clickhouse* cockroach", p.Name): // the others take their server from a profile
		t.elsewhere = true
	}
	hosts := line.Values(hostOptions)
	for name := range strings.FieldsSeq(hostVariables) {
		if !line.Has(hostOptions) {
			hosts = append(hosts, variable(p, name))
		}
	}
	for _, host := range hosts {
		if port := strings.LastIndexAny(host, ":,"); port > 1 && strings.Trim(host[port+1:], "0123456789") == "" {
			host = host[:port]
		}
		t.addHost(host)
	}
	t.addAddress(cmp.Or(line.Value(nameOptions), operand, variable(p, nameVariable)))
	if operand == line.Operand(0) && len(line.Operands) > 1 && line.Loose[0] && !line.Has(nameOptions) { // it may be an option's value
		t.addAddress(line.Operand(1))
	}
	if server := line.Value("--maintenance-db"); strings.ContainsAny(server, ":=") {
		t.elsewhere = true
	}
	return t
}

// connection is what package sql needs to know of the target.
func (t *target) connection() sql.Connection {
	return sql.Connection{Local: !t.elsewhere, ForTests: t.isForTests()}
}

// dropsTestDatabase excuses dropdb and its kin, whose last operand is the database.
func dropsTestDatabase(p *proc.Proc, line args.Line) bool {
	server := serverOf(p, line, last(line.Operands))
	for i, operand := range line.Operands { // mysqladmin takes several commands
		if operand == "drop" {
			server.addName(line.Operand(i + 1))
		}
	}
	return p.Name != "dropuser" && server.isForTests()
}

// isTestRedis excuses the emptying of a server for tests, or of one database that a variable names for them.
func isTestRedis(p *proc.Proc, line args.Line, command string) bool {
	server := serverOf(p, line, "")
	return server.isForTests() && (server.ownServer || !strings.Contains(command, "flushall"))
}

// addMongoSwitches takes the databases that a script switches to. If it starts with that, the first one does not count.
func (t *target) addMongoSwitches(script string) {
	var named []string
	for _, marker := range (list{"getSiblingDB(", "use(", "use "}) {
		for _, rest := range strings.Split(script, marker)[1:] {
			end := strings.IndexAny(rest+"\n", ");\n")
			name := strings.TrimSpace(rest[:end])
			if marker != "use " && scalar(name) == name { // a variable
				name = value.Unknown
			}
			named = append(named, name)
		}
	}
	onlySiblings := strings.Count(script, "db.") == strings.Count(script, "db.getSiblingDB(") && !strings.Contains(script, "db[")
	if len(named) > 0 && (onlySiblings || strings.HasPrefix(script, "use")) {
		t.names = nil
	}
	t.names = append(t.names, named...)
}

// restoresTestDatabase excuses a tool that names the database in an option.
func restoresTestDatabase(p *proc.Proc, line args.Line) bool {
	return !line.Has("-C --create") && serverOf(p, line, "").isForTests()
}

// dropsTestVolumes excuses docker compose down -v for a project that is only there for tests.
func dropsTestVolumes(p *proc.Proc, _ args.Line) bool {
	return !isRemoteEngine(p) && isTestProject(parse(p, "-p -f --project-name --file"))
}

// namesTestVolumes excuses docker volume rm for volumes that are all named for tests.
func namesTestVolumes(p *proc.Proc, line args.Line) bool {
	t := target{names: line.From(2), elsewhere: isRemoteEngine(p)}
	return line.Begins("volume", "rm remove") && t.isForTests()
}

func isTestProject(line args.Line) bool {
	names := line.Values("-p --project-name")
	if len(names) == 0 {
		names = line.Values("-f --file")
	}
	var t target
	for _, name := range names {
		t.addName(path.Base(name))
	}
	return t.isForTests()
}
