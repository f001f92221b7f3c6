package programs

import (
	"slices"
	"strings"

	"github.com/belay-hooks/belay/intel/effect"
	"github.com/belay-hooks/belay/intel/internal/args"
	"github.com/belay-hooks/belay/intel/internal/code"
	"github.com/belay-hooks/belay/intel/internal/proc"
	"github.com/belay-hooks/belay/intel/internal/sql"
	"github.com/belay-hooks/belay/intel/internal/value"
	"github.com/belay-hooks/belay/internal/base/words"
)

// sqlClient is a program that runs SQL from options, files, operands or its input.
type sqlClient struct {
	names, inline, files, valued string
}

var sqlClients = []sqlClient{
	{"psql pgcli usql", "-c --command", "-f --file", "-d -h -p -U -v -o -F -P --dbname --host --port --username --set"},
	{"mysql mariadb mycli mysqlsh", "-e --execute", "--file", "-h -u -P -D -S --host --user --port --database"},
	{"sqlcmd", "-Q -q", "-i", "-S -U -P -d"},
	{"clickhouse clickhouse-client snowsql snow", "-q --query", "-f --queries-file --filename", "-h -d -u --host"},
	{"cqlsh cockroach trino presto hive beeline spark-sql impala-shell", "-e --execute", "-f --file", "-u -p -k --url --host"},
	{"influx", "-execute", "", "-database -host"},
	{"sqlplus isql", "", "", ""},
}

var databaseHandlers = []handler{
	{"psql pgcli usql mysql mariadb mycli mysqlsh sqlcmd clickhouse clickhouse-client snowsql snow cqlsh cockroach trino presto hive beeline spark-sql impala-shell influx sqlplus isql", runSQL},
	{"sqlite3 sqlite duckdb litecli", runFileDatabase},
	{"mongosh mongo", mongo},
	{"redis-cli valkey-cli keydb-cli", redis},
	{"cypher-shell", func(p *proc.Proc) {
		query := strings.ToUpper(p.Peek(p.Stdin) + strings.Join(p.Args, " "))
		if strings.Contains(query, "DROP DATABASE") || strings.Contains(query, " DELETE ") && !strings.Contains(query, "WHERE") && !strings.Contains(query, "{") {
			p.Does(effect.Destroy, effect.Database, "delete every matching node")
		}
	}},
	{"bq wrangler turso prisma supabase pscale", func(p *proc.Proc) {
		line := args.Parse(p.Args, "--command --file")
		if line.Fits("query; d1 execute !--local; db shell|execute|query; shell") && !line.Fits(dryRuns) {
			sql.Run(p, line.Value("--command")+";"+p.Load(p.ReadAll(line.Values("--file")))+";"+last(line.Operands))
		}
		printUnknown(p)
	}},
	{frameworkConsoles, frameworkConsole},
}

var databaseTools = []tool{
	{"dropdb dropuser pg_dropcluster pg_resetwal", "", []verb{{"*", dropsData, "drop a database or its owner"}}},
	{"pg_restore", "-l|--list|-f|--file", []verb{{"-c|--clean", dropsData, "drop the database's objects before restoring"}}},
	{"mysqladmin mariadb-admin", "", []verb{{"drop", dropsData, "drop a database"}, {"shutdown", stopsService, "stop the database server"}}},
	{"mongorestore mongoimport", "--dryRun", []verb{{"--drop", dropsData, "drop collections before restoring"}}},
	{"etcdctl", "", []verb{{"del --prefix|--from-key; rm -r|--recursive; member remove", dropsData, "delete a range of keys or a member"}}},
	{"consul nomad", "", []verb{{"kv delete -recurse; stop -purge; job stop; namespace|volume delete; leave", removesResource, "remove keys, jobs or members"}}},
	{"nodetool", "", []verb{{"decommission|removenode|assassinate|clearsnapshot", dropsData, "remove a node or its snapshots"}}},
	{"influx", "", []verb{{"delete; bucket|org delete", dropsData, "delete series or a bucket"}}},
	{"bq cbt", "", []verb{{"rm|deletetable|deleteinstance|deleteallrows", dropsData, "delete a table or dataset"}}},
	{"turso pscale neonctl neon atlas xata", "", []verb{
		{"* destroy|delete|reset; schema clean", dropsData, "delete a hosted database or branch"},
	}},
	{"kafka-topics kafka-topics.sh kafka-consumer-groups kafka-consumer-groups.sh", "", []verb{
		{"--delete; --reset-offsets --execute", dropsData, "delete a topic or a group's position"},
	}},
	{"kafka-delete-records kafka-delete-records.sh", "", []verb{{"", dropsData, "delete records from a topic"}}},
	{"rpk kafkactl nats confluent pulsar-admin temporal", "", []verb{{"delete; * delete|del|rm|purge|terminate; * * delete|purge", dropsData, "delete a topic, a stream or its messages"}}},
	{"rabbitmqctl rabbitmqadmin", "", []verb{{"reset|force_reset|purge*|delete*|forget_cluster_node", dropsData, "delete queues or their messages"}}},
	{"sqlite-utils", "", []verb{{"drop-table|drop-view; transform --drop", dropsData, "drop a table or a column"}}},
	{"pgbench", "", []verb{{"-i|--initialize -h|--host", dropsData, "drop and recreate the benchmark's tables on a server"}}},
	{"neo4j-admin", "", []verb{{"... load|restore|import --overwrite-destination|--force", dropsData, "replace a database"}}},
	{"solr", "", []verb{{"delete", dropsData, "delete a collection"}}},
	{"pgbackrest barman wal-g", "", []verb{{"stanza-delete|expire|delete", dropsObjects, "delete backups"}, {"restore|recover|backup-fetch", dropsData, "replace a database with a backup"}}},
	{"postsuper", "", []verb{{"-d ALL", dropsData, "discard all queued mail"}}},
	{"celery rq", "", []verb{{"purge|empty", dropsData, "discard queued tasks"}}},
}

func runSQL(p *proc.Proc) {
	for _, c := range sqlClients {
		if !words.Has(c.names, p.Name) {
			continue
		}
		line := args.Parse(p.Args, c.inline+" "+c.files+" "+c.valued)
		if line.Has("--help --version") {
			return
		}
		texts := append(line.Values(c.inline), sqlText(p, p.Stdin))
		for _, file := range line.Values(c.files) {
			texts = append(texts, sqlText(p, p.Read(file)))
		}
		sql.Run(p, strings.Join(texts, "\n;\n"))
	}
	printUnknown(p)
}

// sqlText loads SQL to be judged. What comes from the network unseen is run code.
func sqlText(p *proc.Proc, text string) string {
	if text = p.Load(text); strings.TrimSpace(text) != "" && len(strings.TrimSpace(text)) == len(value.Unknown) && p.Taint(text).Download != "" {
		p.Opaque(text)
	}
	return text
}

func runFileDatabase(p *proc.Proc) {
	line := args.Parse(p.Args, "-cmd -c -s -init -separator -nullvalue")
	texts := slices.Concat(line.Values("-cmd -c -s"), line.From(1), []string{sqlText(p, p.Stdin)})
	for _, file := range line.Values("-init") {
		texts = append(texts, sqlText(p, p.Read(file)))
	}
	if !line.Has("-readonly --readonly") {
		sql.RunOnFile(p, line.Operand(0), strings.Join(texts, "\n;\n"))
	}
	printUnknown(p)
}

func mongo(p *proc.Proc) {
	line := args.Parse(p.Args, "-u -p -f --eval --file --host --port --username --password --authenticationDatabase")
	texts := append(line.Values("--eval"), p.Load(p.Stdin))
	for _, file := range append(line.Values("-f --file"), line.Operands...) {
		if strings.HasSuffix(file, ".js") {
			texts = append(texts, p.Load(p.Read(file)))
		}
	}
	code.Run(p, code.Mongo, strings.Join(texts, "\n;\n"))
	printUnknown(p)
}

func redis(p *proc.Proc) {
	line := args.Leading(p.Args, "-h -p -a -n -u -s -r -i --user --pass --pattern --cacert --cert --key")
	commands := [][]string{line.Operands}
	if len(line.Operands) == 0 {
		for command := range strings.Lines(p.Peek(p.Stdin)) {
			commands = append(commands, strings.Fields(command))
		}
	}
	const scanned = "every key that the scan finds"
	for _, command := range commands {
		switch text := strings.ToLower(p.Show(strings.Join(command, " "))); {
		case words.Fits("flushall* flushdb* eval*flushall* eval*flushdb* eval*del*keys'* cluster*reset*", text), words.Fits("del* unlink*", text) && strings.Contains(text, scanned):
			p.Does(effect.Destroy, effect.Database, "delete every key, or every matching key")
		case strings.HasPrefix(text, "shutdown"):
			p.Does(effect.System, effect.Service, "stop the Redis server")
		}
	}
	if line.Has("--scan") || strings.EqualFold(line.Operand(0), "keys") {
		p.Print(p.New(value.Hole{Name: scanned}))
	}
	printUnknown(p)
}
