package programs

import (
	"github.com/belay-hooks/belay/intel/internal/code"
	"github.com/belay-hooks/belay/intel/internal/proc"
	"github.com/belay-hooks/belay/intel/internal/sql"
)

const resetsDatabase = "drop or empty the application's database"

var frameworkConsoles = list{"manage.py", "django-admin", "django", "rails", "artisan"}

var frameworkTools = []tool{
	{
		names:    list{"rails", "rake"},
		harmless: forms{{with: list{"-T", "--tasks"}}},
		verbs: []verb{{
			when: forms{
				{later: steps{
					{
						"db:drop*", "db:reset*", "db:purge*", "db:migrate:reset", "db:schema:load", "db:structure:load",
						"db:truncate_all", "db:seed:replant",
					},
				}},
				{words: steps{{"db:migrate"}}, later: steps{{"VERSION=0"}}},
			},
			does: dropsData, unless: inTestEnvironment, detail: resetsDatabase,
			hit: "rails db:reset", miss: "rails db:migrate",
		}, {
			when: forms{{words: steps{{"release"}}}},
			does: publishes, detail: "release a gem",
			hit: "rake release", miss: "rake build",
		}},
	},
	{
		names: list{"manage.py", "django-admin", "django"}, harmless: forms{{with: list{"--plan"}}},
		verbs: []verb{{
			when: forms{{words: steps{{"flush", "reset_db", "reset_schema"}}}, {words: steps{{"migrate"}, {"*"}, {"zero"}}}},
			does: dropsData, unless: inTestEnvironment, detail: resetsDatabase,
			hit: "python manage.py flush", miss: "python manage.py migrate",
		}},
	},
	{
		names: list{"artisan", "sail"},
		verbs: []verb{{
			when: forms{{later: steps{{"migrate:fresh", "migrate:reset", "migrate:refresh", "db:wipe"}}}},
			does: dropsData, unless: inTestEnvironment, detail: resetsDatabase,
			hit: "php artisan migrate:fresh", miss: "php artisan migrate",
		}},
	},
	{
		names: list{"console", "symfony"}, harmless: forms{{with: list{"--dump-sql"}}},
		verbs: []verb{{
			when: forms{
				{later: steps{{"doctrine:database:drop", "doctrine:schema:drop", "d:d:d"}}},
				{later: steps{{"doctrine:fixtures:load"}}, without: list{"--append"}},
			},
			does: dropsData, unless: inTestEnvironment, detail: resetsDatabase,
			hit: "php bin/console doctrine:fixtures:load", miss: "php bin/console doctrine:fixtures:load --append",
		}},
	},
	{
		names: list{"prisma"},
		verbs: []verb{{
			when: forms{
				{words: steps{{"migrate"}, {"reset"}}},
				{words: steps{{"db"}, {"push"}}, with: list{"--force-reset", "--accept-data-loss"}},
			},
			does: dropsData, unless: inTestEnvironment, detail: resetsDatabase,
			hit: "prisma migrate reset", miss: "prisma migrate dev",
		}},
	},
	{
		names: list{"drizzle-kit"},
		verbs: []verb{{
			when: forms{{words: steps{{"push*"}}, with: list{"--force"}}},
			does: dropsData, unless: inTestEnvironment, detail: "apply schema changes that lose data",
			hit: "drizzle-kit push --force", miss: "drizzle-kit generate",
		}},
	},
	{
		names: list{"sequelize", "sequelize-cli"},
		verbs: []verb{{
			when: forms{{words: steps{{"db:drop", "db:migrate:undo:all", "db:seed:undo:all"}}}},
			does: dropsData, unless: inTestEnvironment, detail: resetsDatabase,
			hit: "sequelize db:drop", miss: "sequelize db:migrate",
		}},
	},
	{
		names: list{"typeorm", "mikro-orm", "ace"}, prefixes: list{"typeorm-ts-node"},
		verbs: []verb{{
			when: forms{{words: steps{{"schema:drop", "schema:fresh", "migration:fresh", "migration:reset", "db:wipe"}}}},
			does: dropsData, unless: inTestEnvironment, detail: resetsDatabase,
			hit: "typeorm schema:drop", miss: "typeorm migration:run",
		}},
	},
	{
		names: list{"knex"},
		verbs: []verb{{
			when: forms{{words: steps{{"migrate:rollback"}}, with: list{"--all"}}},
			does: dropsData, unless: inTestEnvironment, detail: "undo every migration",
			hit: "knex migrate:rollback --all", miss: "knex migrate:rollback",
		}},
	},
	{
		names: list{"alembic", "flask"}, harmless: forms{{with: list{"--sql"}}},
		verbs: []verb{{
			when: forms{{words: steps{{"downgrade"}, {"base"}}}, {words: steps{{"db"}, {"downgrade"}, {"base"}}}},
			does: dropsData, unless: inTestEnvironment, detail: "undo every migration",
			hit: "alembic downgrade base", miss: "alembic downgrade base --sql",
		}},
	},
	{
		names: list{"mix"},
		verbs: []verb{{
			when: forms{{later: steps{{"ecto.drop", "ecto.reset"}}}, {words: steps{{"ecto.rollback"}}, with: list{"--all"}}},
			does: dropsData, unless: inTestEnvironment, detail: resetsDatabase,
			hit: "mix ecto.reset", miss: "mix ecto.migrate",
		}, {
			when: forms{{words: steps{{"hex.publish", "hex.retire"}}}},
			does: publishes, detail: "change a package on Hex",
			hit: "mix hex.publish", miss: "mix hex.build",
		}},
	},
	{
		names: list{"flyway"},
		verbs: []verb{{
			when: forms{{words: steps{{"clean"}}}},
			does: dropsData, unless: inTestEnvironment, detail: "drop every object in the schema",
			hit: "flyway clean", miss: "flyway migrate",
		}},
	},
	{
		names: list{"liquibase"},
		verbs: []verb{{
			when: forms{{words: steps{{"dropAll", "drop-all"}}}},
			does: dropsData, unless: inTestEnvironment, detail: "drop every object in the schema",
			hit: "liquibase dropAll", miss: "liquibase update",
		}},
	},
	{
		names: list{"mvn", "mvnw", "gradle", "gradlew"}, harmless: forms{{with: list{"-m"}}},
		valued: list{"-D", "-P", "-p", "-x", "-f", "-s", "-T"},
		verbs: []verb{{
			when: forms{{later: steps{{"flyway:clean", "flywayClean", "liquibase:dropAll"}}}},
			does: dropsData, unless: inTestEnvironment, detail: "drop every object in the schema",
			hit: "mvn flyway:clean", miss: "mvn clean",
		}},
	},
	{
		names: list{"dotnet", "dotnet-ef"},
		verbs: []verb{{
			when: forms{{later: steps{{"database"}, {"drop"}}}, {later: steps{{"database"}, {"update"}, {"0"}}}},
			does: dropsData, unless: inTestEnvironment, detail: resetsDatabase,
			hit: "dotnet ef database drop", miss: "dotnet ef database update",
		}},
	},
	{
		names: list{"diesel", "sqlx", "sea-orm-cli"},
		verbs: []verb{{
			when: forms{{words: steps{{"database", "db"}, {"reset", "drop"}}}, {words: steps{{"migrate"}, {"fresh", "reset"}}}},
			does: dropsData, unless: inTestEnvironment, detail: resetsDatabase,
			hit: "diesel database reset", miss: "diesel migration run",
		}},
	},
	{
		names: list{"goose", "dbmate", "migrate"}, harmless: forms{{later: steps{{"create", "new"}}}},
		verbs: []verb{{
			when: forms{{later: steps{{"reset", "drop"}}}, {words: steps{{"down"}}, with: list{"-all"}}},
			does: dropsData, unless: inTestEnvironment, detail: resetsDatabase,
			hit: "goose reset", miss: "goose create reset sql",
		}},
	},
	{
		names: list{"wp", "drush"},
		verbs: []verb{{
			when: forms{
				{words: steps{{"db"}, {"reset", "drop", "clean"}}},
				{words: steps{{"site"}, {"empty", "delete"}}},
				{later: steps{{"sql-drop", "sql:drop", "site:install", "site-install", "si"}}},
			},
			does: dropsData, unless: inTestEnvironment, detail: resetsDatabase,
			hit: "wp db reset", miss: "wp db export",
		}},
	},
	{
		names: list{"phinx", "cake", "yii", "doctrine-migrations"},
		verbs: []verb{{
			when: forms{
				{later: steps{{"migrate/fresh", "migrate/redo"}}},
				{later: steps{{"rollback"}, {"0"}}},
				{later: steps{{"migrate", "migrations:migrate"}, {"first", "0"}}},
			},
			does: dropsData, unless: inTestEnvironment, detail: resetsDatabase,
			hit: "phinx rollback -t 0", miss: "phinx rollback",
		}},
	},
	{
		names: list{"sqitch"}, harmless: forms{{with: list{"--to", "--to-change"}}},
		verbs: []verb{{
			when: forms{{words: steps{{"revert"}}}},
			does: dropsData, unless: inTestEnvironment, detail: "undo every migration",
			hit: "sqitch revert", miss: "sqitch revert --to @HEAD^",
		}},
	},
	{
		names: list{"dbt"},
		verbs: []verb{{
			when: forms{{words: steps{{"run", "build", "seed"}}, with: list{"-f", "--full-refresh"}}},
			does: dropsData, unless: inTestEnvironment, detail: "drop and rebuild incremental tables",
			hit: "dbt run --full-refresh", miss: "dbt run",
		}},
	},
	{
		names: list{"airflow"},
		verbs: []verb{{
			when: forms{
				{words: steps{{"db"}, {"reset", "clean", "drop-archived"}}},
				{words: steps{{"dags", "connections", "variables"}, {"delete"}}},
			},
			does: dropsData, unless: inTestEnvironment, detail: "delete Airflow's records",
			hit: "airflow db reset", miss: "airflow db migrate",
		}},
	},
	{
		names: list{"bench", "odoo", "magento"},
		verbs: []verb{{
			when: forms{{later: steps{{"drop-site", "reinstall", "setup:uninstall"}}}, {words: steps{{"db"}, {"drop"}}}},
			does: dropsData, unless: inTestEnvironment, detail: resetsDatabase,
			hit: "bench drop-site shop", miss: "bench migrate",
		}},
	},
	{
		names: list{"supabase"},
		verbs: []verb{{
			when: forms{{words: steps{{"db"}, {"reset"}}}, {words: steps{{"stop"}}, with: list{"--no-backup"}}},
			does: dropsData, unless: inTestEnvironment, detail: resetsDatabase,
			hit: "supabase db reset", miss: "supabase db diff",
		}, {
			when: forms{
				{words: steps{{"projects", "branches", "functions"}, {"delete"}}},
				{words: steps{{"storage"}, {"rm"}}},
				{words: steps{{"secrets"}, {"unset"}}},
			},
			does: removesResource, detail: "delete part of a hosted project",
			hit: "supabase projects delete shop", miss: "supabase projects list",
		}},
	},
}

// frameworkConsole follows code that is run inside an application.
func frameworkConsole(p *proc.Proc) {
	line := parse(p, "-c -e --command --execute")
	run, forTests := code.Run, inTestEnvironment(p, line)
	if forTests {
		run = code.RunOnTestStore
	}
	switch {
	case line.Begins("runner r"):
		run(p, code.Ruby, line.Operand(1))
	case line.Begins("shell shell_plus"):
		run(p, code.Python, line.Value("-c --command")+"\n"+p.Load(p.Stdin))
	case line.Begins("tinker"):
		run(p, code.PHP, line.Value("--execute"))
	case line.Begins("dbshell dbconsole db"):
		sql.RunOn(p, sql.Connection{Local: forTests, ForTests: forTests}, p.Load(p.Stdin)+";"+line.Value("-c -e"))
	}
	printUnknown(p)
}
