package programs

import (
	"slices"
	"strings"

	"github.com/belay-hooks/belay/intel/effect"
	"github.com/belay-hooks/belay/intel/internal/code"
	"github.com/belay-hooks/belay/intel/internal/proc"
	"github.com/belay-hooks/belay/intel/internal/sql"
	"github.com/belay-hooks/belay/intel/internal/value"
	"github.com/belay-hooks/belay/internal/base/words"
)

// sqlClient is a program that runs SQL from options, files, operands or its input.
type sqlClient struct {
	names     list
	inline    list // the options that hold SQL
	files     list // the options that name a file of it
	valued    list // its other options that take a value
	hit, miss string
}

var sqlClients = []sqlClient{
	{
		names:  list{"psql", "pgcli", "usql"},
		inline: list{"-c", "--command"}, files: list{"-f", "--file"},
		valued: list{"-d", "-h", "-p", "-U", "-v", "-o", "-F", "-P", "--dbname", "--host", "--port", "--username", "--set"},
		hit:    "psql -c 'TRUNCATE users'", miss: "psql -c 'TABLE users'",
	},
	{
		names:  list{"mysql", "mariadb", "mycli", "mysqlsh"},
		inline: list{"-e", "--execute"}, files: list{"--file"},
		valued: list{"-h", "-u", "-P", "-D", "-S", "--host", "--user", "--port", "--database"},
		hit:    "mysql -e 'DROP DATABASE shop'", miss: "mysql -e 'SHOW DATABASES'",
	},
	{
		names:  list{"sqlcmd"},
		inline: list{"-Q", "-q"}, files: list{"-i"}, valued: list{"-S", "-U", "-P", "-d"},
		hit: "sqlcmd -Q 'DROP TABLE users'", miss: "sqlcmd -Q 'SELECT 1'",
	},
	{
		names:  list{"clickhouse", "clickhouse-client", "snowsql", "snow"},
		inline: list{"-q", "--query"}, files: list{"-f", "--queries-file", "--filename"},
		valued: list{"-h", "-d", "-u", "--host", "--database"},
		hit:    "clickhouse-client -q 'DROP TABLE events'", miss: "clickhouse-client -q 'SHOW TABLES'",
	},
	{
		names:  list{"cqlsh", "cockroach", "trino", "presto", "hive", "beeline", "spark-sql", "impala-shell"},
		inline: list{"-e", "--execute"}, files: list{"-f", "--file"}, valued: list{"-u", "-p", "-k", "--url", "--host"},
		hit: "cqlsh -e 'DROP KEYSPACE shop'", miss: "cqlsh -e 'DESCRIBE KEYSPACES'",
	},
	{
		names:  list{"influx"},
		inline: list{"-execute"}, valued: list{"-database", "-host"},
		hit: "influx -execute 'DROP DATABASE metrics'", miss: "influx -execute 'SHOW DATABASES'",
	},
	{
		names: list{"sqlplus", "isql"},
		hit:   "echo 'DROP TABLE users;' | sqlplus app", miss: "echo 'SELECT 1 FROM dual;' | sqlplus app",
	},
}

var databaseHandlers = []handler{
	{
		names: list{
			"psql", "pgcli", "usql", "mysql", "mariadb", "mycli", "mysqlsh", "sqlcmd", "clickhouse", "clickhouse-client", "snowsql",
			"snow", "cqlsh", "cockroach", "trino", "presto", "hive", "beeline", "spark-sql", "impala-shell", "influx", "sqlplus",
			"isql",
		},
		run: runSQL,
		hit: "psql -c 'DROP TABLE users'", miss: "psql -c 'SELECT 1'",
	},
	{
		names: list{"sqlite3", "sqlite", "duckdb", "litecli"}, run: runFileDatabase,
		hit: "sqlite3 data/app.db 'DELETE FROM users'", miss: "sqlite3 data/app.db .tables",
	},
	{
		names: list{"mongosh", "mongo"}, run: mongo,
		hit: "mongosh --eval 'db.dropDatabase()'", miss: "mongosh --eval 'db.stats()'",
	},
	{
		names: list{"redis-cli", "valkey-cli", "keydb-cli"}, run: redis,
		hit: "redis-cli flushall", miss: "redis-cli del session:7",
	},
	{
		names: list{"cypher-shell"}, run: cypher,
		hit: "cypher-shell 'MATCH (n) DETACH DELETE n'", miss: "cypher-shell 'MATCH (n) RETURN n'",
	},
	{
		names: list{"bq", "wrangler", "turso", "prisma", "supabase", "pscale"}, run: hostedSQL,
		hit: "bq query 'DROP TABLE shop.users'", miss: "bq query 'SELECT 1'",
	},
	{
		names: frameworkConsoles, run: frameworkConsole,
		hit: "rails runner 'User.delete_all'", miss: "rails runner 'puts User.count'",
	},
}

func cypher(p *proc.Proc) {
	query := strings.ToUpper(p.Peek(p.Stdin) + strings.Join(p.Args, " "))
	deletesAll := strings.Contains(query, " DELETE ") && !words.Mentions(query, "WHERE {")
	forTests := serverOf(p, parse(p, "-a -d -u -p --address --database"), "").isForTests()
	if deletesAll && !forTests || strings.Contains(query, "DROP DATABASE") {
		p.Does(effect.Destroy, effect.Database, "delete every matching node")
	}
}

func hostedSQL(p *proc.Proc) {
	line := parse(p, "--command --file")
	remoteD1 := line.Begins("d1", "execute") && !line.Has("--local")
	runsSQL := remoteD1 || line.Begins("query shell") || line.Begins("db", "shell execute query")
	if runsSQL && !isDryRun(line) {
		sql.Run(p, line.Value("--command")+";"+p.Load(p.ReadAll(line.Values("--file")))+";"+last(line.Operands))
	}
	printUnknown(p)
}

func runSQL(p *proc.Proc) {
	for _, c := range sqlClients {
		if !slices.Contains(c.names, p.Name) {
			continue
		}
		line := parse(p, spaced(c.inline, c.files, c.valued))
		if line.Has("--help --version") {
			return
		}
		texts := append(line.Values(spaced(c.inline)), sqlText(p, p.Stdin))
		for _, file := range line.Values(spaced(c.files)) {
			texts = append(texts, sqlText(p, p.Read(file)))
		}
		sql.RunOn(p, serverOf(p, line, line.Operand(0)).connection(), strings.Join(texts, "\n;\n"))
	}
	printUnknown(p)
}

// sqlText loads SQL to be judged. What comes from the network unseen is run code.
func sqlText(p *proc.Proc, text string) string {
	if text = p.Load(text); len(strings.TrimSpace(text)) == len(value.Unknown) && p.Taint(text).Download != "" {
		p.Opaque(text)
	}
	return text
}

func runFileDatabase(p *proc.Proc) {
	line := parse(p, "-cmd -c -s -init -separator -nullvalue")
	texts := slices.Concat(line.Values("-cmd -c -s"), line.From(1), []string{sqlText(p, p.Stdin)})
	for _, file := range line.Values("-init") {
		texts = append(texts, sqlText(p, p.Read(file)))
	}
	if file := line.Operand(0); p.SecretFile(p.Abs(file)) != "" && !words.Fits(".tables .schema*", line.Operand(1)) {
		p.Print(p.Read(file))
	}
	if !line.Has("-readonly --readonly") {
		sql.RunOnFile(p, line.Operand(0), strings.Join(texts, "\n;\n"))
	}
	printUnknown(p)
}

func mongo(p *proc.Proc) {
	line := parse(p, "-u -p -f --eval --file --host --port --username --password --authenticationDatabase")
	texts := append(line.Values("--eval"), p.Load(p.Stdin))
	for _, file := range append(line.Values("-f --file"), line.Operands...) {
		if strings.HasSuffix(file, ".js") {
			texts = append(texts, p.Load(p.Read(file)))
		}
	}
	script, address := strings.Join(texts, "\n;\n"), line.Operand(0)
	if strings.Contains(address, "/") && !strings.Contains(address, "://") { // host/database
		address = "mongodb://" + address
	}
	server := serverOf(p, line, address)
	server.addMongoSwitches(script)
	if words.Mentions(script, "getMongo connect( Mongo( adminCommand") || strings.HasSuffix(address, ".js") || !server.isForTests() {
		code.Run(p, code.Mongo, script)
	} else {
		code.RunOnTestStore(p, code.Mongo, script)
	}
	printUnknown(p)
}

func redis(p *proc.Proc) {
	line := leading(p, "-h -p -a -n -u -s -r -i --user --pass --pattern --cacert --cert --key")
	commands := [][]string{line.Operands}
	if len(line.Operands) == 0 {
		for command := range strings.Lines(p.Peek(p.Stdin)) {
			commands = append(commands, strings.Fields(command))
		}
	}
	const scanned = "every key that the scan finds"
	for _, command := range commands {
		switch text := strings.ToLower(p.Show(strings.Join(command, " "))); {
		case words.Fits("flushall* flushdb* eval*flushall* eval*flushdb* eval*del*keys'* cluster*reset*", text),
			words.Fits("del* unlink*", text) && strings.Contains(text, scanned):
			if !isTestRedis(p, line, text) {
				p.Does(effect.Destroy, effect.Database, "delete every key, or every matching key")
			}
		case strings.HasPrefix(text, "shutdown"):
			p.Does(effect.System, effect.Service, "stop the Redis server")
		}
	}
	if line.Has("--scan") || strings.EqualFold(line.Operand(0), "keys") {
		p.Print(p.New(value.Hole{Name: scanned}))
	}
	printUnknown(p)
}
