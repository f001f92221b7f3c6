package programs

import (
	"cmp"
	"path"
	"slices"
	"strings"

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
}

func newTarget(p *proc.Proc) *target {
	local := p.Machine == nil || strings.HasPrefix(p.Machine.Name, "container ") && !strings.HasSuffix(p.Machine.Name, elsewhere)
	return &target{p: p, elsewhere: !local}
}

func (t *target) isForTests() bool {
	return !t.elsewhere && len(t.names) > 0 && !slices.ContainsFunc(t.names, func(name string) bool { return !sql.IsTestName(name) })
}

func (t *target) addName(name string) {
	if name != "" {
		t.names = append(t.names, name)
	}
}

func (t *target) addHost(name string) {
	socket := strings.HasPrefix(name, "/")
	neighbour := t.p.Machine != nil && value.Known(name) && !strings.ContainsAny(name, ".:") // another service of a compose project
	t.elsewhere = t.elsewhere || name != "" && !socket && !neighbour && !places.IsLoopback(name)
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
	hostOptions, nameOptions, hostVariables, nameVariable := "-h --host", "-d --db --dbname --database --uri --url", "", ""
	switch {
	case words.Fits("psql pg* dropdb", p.Name):
		hostVariables, nameVariable = "PGHOST PGHOSTADDR", "PGDATABASE"
		t.elsewhere = t.elsewhere || variable(p, "PGSERVICE") != ""
	case words.Fits("my* maria*", p.Name):
		hostVariables, nameOptions = "MYSQL_HOST", "-D --database"
		t.elsewhere = t.elsewhere || line.Has("--defaults-file --defaults-extra-file --defaults-group-suffix --login-path")
	case p.Name == "sqlcmd":
		hostOptions, hostVariables = "-S", "SQLCMDSERVER"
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
	return p.Name != "dropuser" && serverOf(p, line, last(line.Operands)).isForTests()
}

// restoresTestDatabase excuses a tool that names the database in an option.
func restoresTestDatabase(p *proc.Proc, line args.Line) bool {
	return !line.Has("-C --create") && serverOf(p, line, "").isForTests()
}

// dropsTestVolumes excuses docker compose down -v for a project that is only there for tests.
func dropsTestVolumes(p *proc.Proc, _ args.Line) bool {
	line := parse(p, "-p -f --project-name --file")
	names := line.Values("-p --project-name")
	if len(names) == 0 {
		names = line.Values("-f --file")
	}
	t := target{p: p, elsewhere: isRemoteEngine(p)}
	for _, name := range names {
		t.addName(path.Base(name))
	}
	return t.isForTests()
}

// environmentVariables gives those with which a framework picks its environment.
func environmentVariables(program string) list {
	switch program {
	case "rails", "rake":
		return list{"RAILS_ENV", "RACK_ENV"}
	case "manage.py", "django-admin", "django":
		return list{"DJANGO_SETTINGS_MODULE", "DJANGO_ENV"}
	case "mix":
		return list{"MIX_ENV"}
	case "dotnet", "dotnet-ef":
		return list{"ASPNETCORE_ENVIRONMENT", "DOTNET_ENVIRONMENT"}
	case "alembic", "flask":
		return list{"FLASK_ENV", "FLASK_CONFIG", "APP_ENV", "ENV"}
	case "prisma", "drizzle-kit", "sequelize", "sequelize-cli", "typeorm", "mikro-orm", "ace", "knex":
		return list{"NODE_ENV"}
	}
	return list{"APP_ENV"}
}

// inTestEnvironment excuses a framework's command that works on its database for tests.
func inTestEnvironment(p *proc.Proc, _ args.Line) bool {
	const picks = "-e --env --environment --settings --target"
	const addresses = "-url --url --database-url --database --connection"
	line := args.Parse(p.Args, picks+" "+addresses+" --execute")
	get := func(name string) string { // rake takes variables among its operands
		for _, operand := range slices.Backward(line.Operands) {
			if text, ok := strings.CutPrefix(operand, name+"="); ok {
				return text
			}
		}
		return variable(p, name)
	}
	t := newTarget(p)
	environment := line.Value(picks)
	for _, name := range environmentVariables(p.Name) {
		environment = cmp.Or(environment, get(name))
	}
	t.addName(cmp.Or(environment, envFileOfWrapper(p)))
	t.addAddress(cmp.Or(line.Value(addresses), get("DATABASE_URL"), get("DB_DATABASE"), get("DB_NAME")))
	for _, name := range (list{"DB_HOST", "DATABASE_HOST", "POSTGRES_HOST", "PGHOST", "MYSQL_HOST"}) {
		t.addHost(get(name))
	}
	everyEnvironment := slices.ContainsFunc(line.Operands, func(task string) bool { return words.Has("db:drop:all db:purge:all", task) })
	return t.isForTests() && !everyEnvironment && !line.Has("--linked --db-url")
}

// envFileOfWrapper names the file from which a program such as dotenv has loaded the variables of the latest command.
func envFileOfWrapper(p *proc.Proc) string {
	for at := len(p.Commands); at > 0; at = p.Commands[at-1].Parent {
		if c := p.Commands[at-1]; words.Has("dotenv dotenvx env-cmd", c.Name) {
			const options = "-e -f -c --file --env-file"
			return args.Parse(c.Args, options).Value(options)
		}
	}
	return ""
}
