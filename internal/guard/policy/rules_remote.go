package policy

import (
	"github.com/belay-hooks/belay/event"
	"github.com/belay-hooks/belay/intel/effect"
)

var destroyDatabase = Rule{
	ID: "destroy-database", Decision: event.Ask, kind: effect.Destroy, op: effect.Database,
	Summary: "Drops or empties a database, a table, a topic or a queue. " +
		"A database on this machine passes if its name or environment says test.",
	Instead: "change only rows picked by a condition, or work on a copy in a temporary folder",
	Holds: []string{
		"psql -c 'DROP TABLE users'", "mysql -e 'DELETE FROM orders WHERE 1=1'", "redis-cli flushall",
		"dropdb -h db.example.com app_test",
	},
	Passes: []string{"psql -c 'DELETE FROM orders WHERE id = 7'", "sqlite3 /tmp/copy.db 'DROP TABLE t'", "dropdb app_test"},
}

var destroyInfrastructure = Rule{
	ID: "destroy-infrastructure", Decision: event.Ask, kind: effect.Destroy, op: effect.Infrastructure,
	Summary: "Tears down cloud or cluster resources, or a whole local environment, cluster, virtual machine or simulator.",
	Instead: "look first, with a dry run or a listing, and let the user decide",
	Holds: []string{
		"terraform destroy", "kubectl delete namespace shop", "aws ec2 terminate-instances --instance-ids i-1",
		"conda env remove -n ml",
	},
	Passes: []string{"terraform plan -destroy", "kubectl delete pod web-0", "conda remove -n ml numpy"},
}

var destroyVolume = Rule{
	ID: "destroy-volume", Decision: event.Ask, kind: effect.Destroy, op: effect.Volume,
	Summary: "Deletes a volume and its data.",
	Instead: "remove the containers and keep their volumes",
	Holds:   []string{"docker compose down -v", "zfs destroy tank/home"},
	Passes:  []string{"docker compose down", "docker system prune -f"},
}

var destroyStorage = Rule{
	ID: "destroy-storage", Decision: event.Ask, kind: effect.Destroy, op: effect.Storage,
	Summary: "Deletes stored objects or backups.",
	Instead: "look first, with a dry run or a listing, and let the user decide",
	Holds:   []string{"aws s3 sync . s3://site --delete", "restic forget --prune"},
	Passes:  []string{"aws s3 sync dist s3://site", "gsutil ls gs://site"},
}

var destroyForge = Rule{
	ID: "destroy-forge", Decision: event.Ask, kind: effect.Destroy, op: effect.Forge,
	Summary: "Deletes a repository, a release or a secret on a forge, or merges past its protections.",
	Instead: "look first, with a dry run or a listing, and let the user decide",
	Holds:   []string{"gh repo delete acme/app --yes", "gh release delete v1"},
	Passes:  []string{"gh pr create --fill", "gh release list"},
}

var destroyResource = Rule{
	ID: "destroy-resource", Decision: event.Ask, kind: effect.Destroy, op: effect.Resource,
	Summary: "Deletes something behind an API, a hosting platform or an MCP server.",
	Instead: "look first, with a dry run or a listing, and let the user decide",
	Holds:   []string{"curl -X DELETE https://api.example.com/v1/projects/7", "heroku apps:destroy shop"},
	Passes:  []string{"curl -X DELETE http://localhost:3000/items/7", "heroku logs"},
}

var publish = Rule{
	ID: "publish", Decision: event.Ask, kind: effect.Publish,
	Summary: "Publishes or withdraws a package, an image or a release, or deploys to production.",
	Instead: "do a dry run, and let the user publish",
	Holds:   []string{"npm publish", "docker push acme/app:1"},
	Passes:  []string{"npm publish --dry-run", "npm pack"},
}

var spend = Rule{
	ID: "spend", Decision: event.Ask, kind: effect.Spend,
	Summary: "Buys something or moves money.",
	Instead: "let the user make the purchase",
	Holds:   []string{"vercel domains buy example.com"},
	Passes:  []string{"vercel domains ls"},
}
