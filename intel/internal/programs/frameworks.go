package programs

import (
	"github.com/belay-hooks/belay/intel/internal/args"
	"github.com/belay-hooks/belay/intel/internal/code"
	"github.com/belay-hooks/belay/intel/internal/proc"
	"github.com/belay-hooks/belay/intel/internal/sql"
)

const (
	resetsDatabase    = "drop or empty the application's database"
	frameworkConsoles = "manage.py django-admin django rails artisan"
)

var frameworkTools = []tool{
	{"rails rake", "RAILS_ENV=test; ... RAILS_ENV=test; -T|--tasks", []verb{
		{"... db:drop*|db:reset*|db:purge*|db:migrate:reset|db:schema:load|db:structure:load|db:truncate_all|db:seed:replant; db:migrate ... VERSION=0", dropsData, resetsDatabase},
		{"release", publishes, "release a gem"},
	}},
	{"manage.py django-admin django", "--plan", []verb{{"flush|reset_db|reset_schema; migrate * zero", dropsData, resetsDatabase}}},
	{"artisan sail", "", []verb{{"... migrate:fresh|migrate:reset|migrate:refresh|db:wipe", dropsData, resetsDatabase}}},
	{"console symfony", "--dump-sql", []verb{{"... doctrine:database:drop|doctrine:schema:drop|d:d:d; ... doctrine:fixtures:load !--append", dropsData, resetsDatabase}}},
	{"prisma", "", []verb{{"migrate reset; db push --force-reset|--accept-data-loss", dropsData, resetsDatabase}}},
	{"drizzle-kit", "", []verb{{"push* --force", dropsData, "apply schema changes that lose data"}}},
	{"sequelize sequelize-cli", "", []verb{{"db:drop|db:migrate:undo:all|db:seed:undo:all", dropsData, resetsDatabase}}},
	{"typeorm typeorm-ts-node* mikro-orm ace", "", []verb{{"schema:drop|schema:fresh|migration:fresh|migration:reset|db:wipe", dropsData, resetsDatabase}}},
	{"knex", "", []verb{{"migrate:rollback --all", dropsData, "undo every migration"}}},
	{"alembic flask", "--sql", []verb{{"downgrade base; db downgrade base", dropsData, "undo every migration"}}},
	{"mix", "", []verb{{"... ecto.drop|ecto.reset; ecto.rollback --all", dropsData, resetsDatabase}, {"hex.publish|hex.retire", publishes, "change a package on Hex"}}},
	{"flyway", "", []verb{{"clean", dropsData, "drop every object in the schema"}}},
	{"liquibase", "", []verb{{"dropAll|drop-all", dropsData, "drop every object in the schema"}}},
	{"mvn mvnw gradle gradlew", "-m", []verb{{"... flyway:clean|flywayClean|liquibase:dropAll", dropsData, "drop every object in the schema"}}},
	{"dotnet dotnet-ef", "", []verb{{"... database drop; ... database update 0", dropsData, resetsDatabase}}},
	{"diesel sqlx sea-orm-cli", "", []verb{{"database|db reset|drop; migrate fresh|reset", dropsData, resetsDatabase}}},
	{"goose dbmate migrate", "... create|new", []verb{{"... reset|drop; down -all", dropsData, resetsDatabase}}},
	{"wp drush", "", []verb{{"db reset|drop|clean; site empty|delete; ... sql-drop|sql:drop|site:install|site-install|si", dropsData, resetsDatabase}}},
	{"phinx cake yii doctrine-migrations", "", []verb{{"... migrate/fresh|migrate/redo; ... rollback 0; ... migrate|migrations:migrate first|0", dropsData, resetsDatabase}}},
	{"sqitch", "--to|--to-change", []verb{{"revert", dropsData, "undo every migration"}}},
	{"dbt", "", []verb{{"run|build|seed -f|--full-refresh", dropsData, "drop and rebuild incremental tables"}}},
	{"airflow", "", []verb{{"db reset|clean|drop-archived; dags|connections|variables delete", dropsData, "delete Airflow's records"}}},
	{"bench odoo magento", "", []verb{{"... drop-site|reinstall|setup:uninstall; db drop", dropsData, resetsDatabase}}},
	{"supabase", "", []verb{
		{"db reset; stop --no-backup", dropsData, resetsDatabase},
		{"projects|branches|functions delete; storage rm; secrets unset", removesResource, "delete part of a hosted project"},
	}},
}

// frameworkConsole follows code that is run inside an application.
func frameworkConsole(p *proc.Proc) {
	switch line := args.Parse(p.Args, "-c -e --command --execute"); {
	case line.Fits("runner|r"):
		code.Run(p, code.Ruby, line.Operand(1))
	case line.Fits("shell|shell_plus"):
		code.Run(p, code.Python, line.Value("-c --command")+"\n"+p.Load(p.Stdin))
	case line.Fits("tinker"):
		code.Run(p, code.PHP, line.Value("--execute"))
	case line.Fits("dbshell|dbconsole|db"):
		sql.Run(p, p.Load(p.Stdin)+";"+line.Value("-c -e"))
	}
	printUnknown(p)
}
