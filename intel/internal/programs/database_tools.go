package programs

var databaseTools = []tool{
	{
		names: list{"dropdb", "dropuser"}, valued: list{"-h", "-p", "-U", "--host", "--port", "--username", "--maintenance-db"},
		verbs: []verb{{
			when: forms{{words: steps{{"*"}}}},
			does: dropsData, unless: dropsTestDatabase, detail: "drop a database or its owner",
			hit: "dropdb latest_orders", miss: "dropdb app_test",
		}},
	},
	{
		names: list{"pg_dropcluster", "pg_resetwal"}, harmless: forms{{with: list{"-n"}}},
		verbs: []verb{{
			when: forms{{words: steps{{"*"}}}},
			does: dropsData, detail: "drop a whole database server's data",
			hit: "pg_dropcluster 16 main", miss: "pg_resetwal -n /var/lib/postgresql",
		}},
	},
	{
		names:    list{"pg_restore"},
		valued:   list{"-d", "-h", "-p", "-U", "-j", "-n", "-t", "-F", "--dbname", "--host", "--port", "--username"},
		harmless: forms{{with: list{"-l", "--list", "-f", "--file"}}},
		verbs: []verb{{
			when: forms{{with: list{"-c", "--clean"}}},
			does: dropsData, unless: restoresTestDatabase, detail: "drop the database's objects before restoring",
			hit: "pg_restore --clean -d shop shop.dump", miss: "pg_restore --clean -d shop_test shop.dump",
		}},
	},
	{
		names:  list{"mysqladmin", "mariadb-admin"},
		valued: list{"-h", "-u", "-P", "-S", "--host", "--user", "--port", "--socket"},
		verbs: []verb{{
			when: forms{{words: steps{{"drop"}}}},
			does: dropsData, unless: dropsTestDatabase, detail: "drop a database",
			hit: "mysqladmin drop shop", miss: "mysqladmin status",
		}, {
			when: forms{{words: steps{{"shutdown"}}}},
			does: stopsService, detail: "stop the database server",
			hit: "mysqladmin shutdown", miss: "mysqladmin ping",
		}},
	},
	{
		names: list{"mongorestore", "mongoimport"}, harmless: forms{{with: list{"--dryRun"}}},
		valued: list{"-h", "-d", "-c", "-u", "-p", "--host", "--db", "--uri", "--collection"},
		verbs: []verb{{
			when: forms{{with: list{"--drop"}}},
			does: dropsData, unless: restoresTestDatabase, detail: "drop collections before restoring",
			hit: "mongorestore --drop dump", miss: "mongorestore dump",
		}},
	},
	{
		names: list{"etcdctl"},
		verbs: []verb{{
			when: forms{
				{words: steps{{"del"}}, with: list{"--prefix", "--from-key"}},
				{words: steps{{"rm"}}, with: list{"-r", "--recursive"}},
				{words: steps{{"member"}, {"remove"}}},
			},
			does: dropsData, detail: "delete a range of keys or a member",
			hit: "etcdctl del --prefix /app", miss: "etcdctl del /app/lock",
		}},
	},
	{
		names: list{"consul", "nomad"},
		verbs: []verb{{
			when: forms{
				{words: steps{{"kv"}, {"delete"}}, with: list{"-recurse"}},
				{words: steps{{"stop"}}, with: list{"-purge"}},
				{words: steps{{"job"}, {"stop"}}},
				{words: steps{{"namespace", "volume"}, {"delete"}}},
				{words: steps{{"leave"}}},
			},
			does: removesResource, detail: "remove keys, jobs or members",
			hit: "consul kv delete -recurse app", miss: "consul kv delete app/lock",
		}},
	},
	{
		names: list{"nodetool"},
		verbs: []verb{{
			when: forms{{words: steps{{"decommission", "removenode", "assassinate", "clearsnapshot"}}}},
			does: dropsData, detail: "remove a node or its snapshots",
			hit: "nodetool decommission", miss: "nodetool status",
		}},
	},
	{
		names: list{"influx"},
		verbs: []verb{{
			when: forms{{words: steps{{"delete"}}}, {words: steps{{"bucket", "org"}, {"delete"}}}},
			does: dropsData, detail: "delete series or a bucket",
			hit: "influx bucket delete -n metrics", miss: "influx bucket list",
		}},
	},
	{
		names: list{"bq", "cbt"},
		verbs: []verb{{
			when: forms{{words: steps{{"rm", "deletetable", "deleteinstance", "deleteallrows"}}}},
			does: dropsData, detail: "delete a table or dataset",
			hit: "bq rm -r shop", miss: "bq ls shop",
		}},
	},
	{
		names: list{"atlas"},
		verbs: []verb{{
			when: forms{{words: steps{{"schema"}, {"clean"}}}},
			does: dropsData, unless: inTestEnvironment, detail: "drop every object in the schema",
			hit: "atlas schema clean -u mysql://localhost/shop", miss: "atlas schema clean -u mysql://localhost/shop_test",
		}},
	},
	{
		names: list{"turso", "pscale", "neonctl", "neon", "atlas", "xata"},
		verbs: []verb{{
			when: forms{{words: steps{{"*"}, {"destroy", "delete", "reset"}}}},
			does: dropsData, detail: "delete a hosted database or branch",
			hit: "turso db destroy shop", miss: "turso db list",
		}},
	},
	{
		names: list{"kafka-topics", "kafka-topics.sh", "kafka-consumer-groups", "kafka-consumer-groups.sh"},
		verbs: []verb{{
			when: forms{{with: list{"--delete"}}, {with: list{"--reset-offsets"}, and: list{"--execute"}}},
			does: dropsData, detail: "delete a topic or a group's position",
			hit: "kafka-topics --delete --topic orders", miss: "kafka-topics --list",
		}},
	},
	{
		names: list{"kafka-delete-records", "kafka-delete-records.sh"},
		verbs: []verb{{
			does: dropsData, detail: "delete records from a topic",
			hit: "kafka-delete-records --offset-json-file offsets.json", miss: "kafka-delete-records --help",
		}},
	},
	{
		names: list{"rpk", "kafkactl", "nats", "confluent", "pulsar-admin", "temporal"},
		verbs: []verb{{
			when: forms{
				{words: steps{{"delete"}}},
				{words: steps{{"*"}, {"delete", "del", "rm", "purge", "terminate"}}},
				{words: steps{{"*"}, {"*"}, {"delete", "purge"}}},
			},
			does: dropsData, detail: "delete a topic, a stream or its messages",
			hit: "rpk topic delete orders", miss: "rpk topic list",
		}},
	},
	{
		names: list{"rabbitmqctl", "rabbitmqadmin"},
		verbs: []verb{{
			when: forms{{words: steps{{"reset", "force_reset", "purge*", "delete*", "forget_cluster_node"}}}},
			does: dropsData, detail: "delete queues or their messages",
			hit: "rabbitmqctl purge_queue orders", miss: "rabbitmqctl list_queues",
		}},
	},
	{
		names: list{"sqlite-utils"},
		verbs: []verb{{
			when: forms{{words: steps{{"drop-table", "drop-view"}}}, {words: steps{{"transform"}}, with: list{"--drop"}}},
			does: dropsData, unless: inTestEnvironment, detail: "drop a table or a column",
			hit: "sqlite-utils drop-table data/app.db users", miss: "sqlite-utils tables data/app.db",
		}},
	},
	{
		names: list{"pgbench"},
		verbs: []verb{{
			when: forms{{with: list{"-i", "--initialize"}, and: list{"-h", "--host"}}},
			does: dropsData, detail: "drop and recreate the benchmark's tables on a server",
			hit: "pgbench -i -h db.example.com shop", miss: "pgbench -i bench",
		}},
	},
	{
		names: list{"neo4j-admin"},
		verbs: []verb{{
			when: forms{{later: steps{{"load", "restore", "import"}}, with: list{"--overwrite-destination", "--force"}}},
			does: dropsData, detail: "replace a database",
			hit: "neo4j-admin database load shop --overwrite-destination", miss: "neo4j-admin database dump shop",
		}},
	},
	{
		names: list{"solr"},
		verbs: []verb{{
			when: forms{{words: steps{{"delete"}}}},
			does: dropsData, detail: "delete a collection",
			hit: "solr delete -c products", miss: "solr status",
		}},
	},
	{
		names: list{"pgbackrest", "barman", "wal-g"},
		verbs: []verb{{
			when: forms{{words: steps{{"stanza-delete", "expire", "delete"}}}},
			does: dropsObjects, detail: "delete backups",
			hit: "pgbackrest stanza-delete", miss: "pgbackrest info",
		}, {
			when: forms{{words: steps{{"restore", "recover", "backup-fetch"}}}},
			does: dropsData, detail: "replace a database with a backup",
			hit: "pgbackrest restore", miss: "pgbackrest backup",
		}},
	},
	{
		names: list{"postsuper"},
		verbs: []verb{{
			when: forms{{words: steps{{"ALL"}}, with: list{"-d"}}},
			does: dropsData, detail: "discard all queued mail",
			hit: "postsuper -d ALL", miss: "postsuper -d 4F2A1",
		}},
	},
	{
		names: list{"celery", "rq"},
		verbs: []verb{{
			when: forms{{words: steps{{"purge", "empty"}}}},
			does: dropsData, detail: "discard queued tasks",
			hit: "celery purge", miss: "celery inspect active",
		}},
	},
}
