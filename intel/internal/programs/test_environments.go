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
	"github.com/belay-hooks/belay/internal/base/secrets"
	"github.com/belay-hooks/belay/internal/base/words"
)

// environmentVariables gives those with which a framework picks its environment.
func environmentVariables(program string) list {
	switch program {
	case "rails", "rake":
		return list{"RAILS_ENV", "RACK_ENV"}
	case "manage.py", "django-admin", "django":
		return list{"DJANGO_SETTINGS_MODULE", "DJANGO_ENV"}
	case "mvn", "mvnw", "gradle", "gradlew":
		return list{"SPRING_PROFILES_ACTIVE"}
	case "artisan", "sail":
		return list{"APP_ENV", "DB_CONNECTION"}
	case "mix":
		return list{"MIX_ENV"}
	case "dotnet", "dotnet-ef":
		return list{"ASPNETCORE_ENVIRONMENT", "DOTNET_ENVIRONMENT"}
	case "alembic", "flask":
		return list{"FLASK_ENV", "FLASK_CONFIG", "APP_ENV", "ENV", "ENVIRONMENT"}
	case "prisma", "drizzle-kit", "sequelize", "sequelize-cli", "typeorm", "mikro-orm", "ace", "knex", "typeorm-ts-node-commonjs",
		"typeorm-ts-node-esm":
		return list{"NODE_ENV"}
	}
	return list{"APP_ENV", "ENV", "ENVIRONMENT"}
}

// inTestEnvironment excuses a framework's command that works on its database for tests.
func inTestEnvironment(p *proc.Proc, _ args.Line) bool {
	picks := "-e --env --environment --settings --target"
	switch p.Name {
	case "dbt":
		picks += " -t"
	case "mvn", "mvnw":
		picks = "-P"
	}
	const addresses = "-url --url --database-url --database --connection"
	const files = "-c -n --config --name --env-file -configFiles --defaults-file"
	argv := slices.DeleteFunc(slices.Clone(p.Args), func(arg string) bool { return arg == "--" }) // what follows is for the application
	line := args.Parse(argv, picks+" "+addresses+" "+files+" --execute --host")
	get := func(name string) string { // rake takes variables among its operands
		for _, operand := range slices.Backward(line.Operands) {
			if text, ok := strings.CutPrefix(operand, name+"="); ok {
				return text
			}
		}
		return variableThroughSudo(p, name)
	}
	t := newTarget(p)
	environment := line.Value(picks)
	for _, name := range environmentVariables(p.Name) {
		environment = cmp.Or(environment, get(name))
	}
	if file := path.Base(line.Value(files)); environment == "" && sql.IsTestName(file) {
		environment = file
	}
	t.addName(cmp.Or(environment, loadedEnvFile(p)))
	given := addressesAmong(p.Args)
	for _, address := range given {
		t.addAddress(address)
	}
	if len(given) == 0 {
		for _, address := range assignedAddresses(p) {
			t.addAddress(address)
		}
		t.addAddress(cmp.Or(line.Value(addresses), get("DATABASE_URL"), get("DB_URL"), get("DB_DATABASE"), get("DB_NAME")))
	}
	t.addHost(line.Value("--host"))
	for _, name := range (list{"DB_HOST", "DATABASE_HOST", "POSTGRES_HOST", "PGHOST", "MYSQL_HOST"}) {
		t.addHost(get(name))
	}
	everyEnvironment := slices.ContainsFunc(line.Operands, func(task string) bool { return words.Has("db:drop:all db:purge:all", task) })
	_, fetchesVariables := wrapperNamed(p, "railway doppler infisical chamber op") // a deployment's address may be among them
	return t.isForTests() && !fetchesVariables && !everyEnvironment && !line.Has("--linked --db-url --ssh --remote")
}

// addressesAmong finds the addresses of databases, whatever option or property they are given in.
func addressesAmong(argv []string) (addresses []string) {
	for _, arg := range argv {
		if key, text, ok := strings.Cut(arg, "="); ok && !strings.Contains(key, "://") && words.Fits("-* *_URL", key) {
			arg = text
		}
		isURL := strings.Contains(arg, "://") && !words.Fits("file:* http*", arg)
		if isURL || words.Fits("db:pg:* db:mysql:*", arg) || words.Fits("*.db *.sqlite *.sqlite3", arg) || strings.Contains(arg, "dbname=") {
			addresses = append(addresses, arg)
		}
	}
	return addresses
}

// assignedAddresses finds the addresses of databases in the variables that the call has exported, whatever their names.
func assignedAddresses(p *proc.Proc) (addresses []string) {
	_, names := proc.Diverged(nil, p.Vars)
	if !p.Steps(len(names) / 4) {
		return nil
	}
	for _, name := range names {
		if text := variable(p, name); words.Fits("postgres*://* mysql*://* maria*://* sqlite*://* sqlserver://* mongodb*://* jdbc:*", text) {
			addresses = append(addresses, text)
		}
	}
	return addresses
}

// variableThroughSudo is variable, but for what sudo takes out of the environment.
func variableThroughSudo(p *proc.Proc, name string) string {
	sudo, wrapped := wrapperNamed(p, "sudo")
	passes := func(arg string) bool {
		return arg == "-E" || strings.HasPrefix(arg, "--preserve-env") || strings.Contains(arg, name+"=")
	}
	if text := variable(p, name); !wrapped || !sql.IsTestName(text) || slices.ContainsFunc(sudo.Args, passes) {
		return text
	}
	return ""
}

// loadedEnvFile names the file from which the shell, or a program such as dotenv, has loaded the latest command's variables.
func loadedEnvFile(p *proc.Proc) string {
	if c, ok := wrapperNamed(p, "dotenv dotenvx env-cmd"); ok {
		const options = "-e -f -c --file --env-file"
		return args.Parse(c.Args, options).Value(options)
	}
	// Any program or substitution in the command may be the one that loads it.
	named := strings.FieldsFunc(p.Source, func(r rune) bool { return strings.ContainsRune(" =()<|'\"", r) })
	for _, file := range slices.Backward(slices.Concat(p.Scripts, named)) {
		if !p.Steps(1) {
			break
		}
		if p.SecretFile(file) == secrets.EnvFile {
			return path.Base(file)
		}
	}
	return ""
}

// wrapperNamed finds one of these programs among those that have started the latest command.
func wrapperNamed(p *proc.Proc, names string) (effect.Command, bool) {
	for at := len(p.Commands); at > 0; at = p.Commands[at-1].Parent {
		if c := p.Commands[at-1]; words.Has(names, c.Name) {
			return c, true
		}
	}
	return effect.Command{}, false
}
