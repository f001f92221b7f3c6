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
	"github.com/belay-hooks/belay/internal/base/words"
)

const deletesCloud = "delete cloud resources"

var cloudTools = []tool{
	{"aws awscli", "... help; --generate-cli-skeleton", []verb{
		{"* delete-message*|delete-item|delete-tags|remove-tags*|delete-change-set", harmless, ""},
		{"s3 rm|rb; s3 sync * s3:* --delete; s3api delete-*", dropsObjects, "delete objects or a bucket"},
		{"* delete*|batch-delete-*|terminate-*|purge-*|deregister-*|destroy-*|remove-*|release-*|schedule-key-deletion|disable-key|close-account|leave-organization|admin-delete-*|force-delete-*", tearsDown, deletesCloud},
		{"* stop-instances|stop-db-*|stop-logging", tearsDown, "stop running cloud resources"},
		{"* purchase-*|register-domain", spends, "make a purchase"},
		{"secretsmanager get-secret-value|batch-get-secret-value; ssm get-parameter* --with-decryption; configure export-credentials; configure get *secret*|*token*; " +
			"ecr get-login-password; sts get-session-token; iam create-access-key", printsSecret, "an AWS secret"},
	}},
	{"gcloud", "config|components|help|topic; ... list|describe", []verb{
		{"storage rm; storage rsync --delete-unmatched-destination-objects", dropsObjects, "delete stored objects"},
		{"... delete|destroy|purge|bulk-delete|remove-iam-policy-binding; ... instances stop|reset; billing ... unlink; services disable", tearsDown, deletesCloud},
		{"auth ... print-*-token; secrets versions access", printsSecret, "a Google Cloud secret"},
	}},
	{"az", "config|extension|find", []verb{
		{"... delete|delete-*|purge; storage ... remove; vm|aks|webapp stop|deallocate", tearsDown, deletesCloud},
		{"account get-access-token; keyvault secret show; ... keys list; ... credential show", printsSecret, "an Azure secret"},
	}},
	{"doctl hcloud linode-cli linode vultr-cli scw civo oci ibmcloud openstack exo aliyun yc", "context|config|auth; ... list|get|describe|show", []verb{
		{"... delete|*-delete|Delete*|destroy|terminate|rm|rebuild", tearsDown, deletesCloud},
	}},
}

var cloudHandlers = []handler{
	{"aws gcloud gsutil rclone s3cmd s5cmd mc azcopy", copyObjects},
	{terraforms, savedPlan},
	{"ansible", func(p *proc.Proc) {
		line := args.Parse(p.Args, "-m -a -i -u -e --module-name --args --inventory")
		if words.Fits("shell command raw *.shell *.command", cmp.Or(line.Value("-m --module-name"), "command")) && !line.Has("-C --check") {
			p.Print(p.Elsewhere(p.Show(line.Operand(0))).Shell(line.Value("-a --args")))
		} else if strings.Contains(line.Value("-a --args"), "state=absent") && !line.Has("-C --check") {
			p.Does(effect.Destroy, effect.Infrastructure, "remove something from every matching host")
		}
	}},
	{"heroku fly flyctl", func(p *proc.Proc) {
		line := args.Parse(p.Args, "-a -c -C --app --command")
		far := p.Elsewhere("the hosted app")
		switch script := line.Value("-c -C --command"); {
		case line.Fits("pg:psql; postgres|pg connect"):
			sql.Run(p, script+";"+p.Load(p.Stdin))
		case line.Fits("run; ssh console"):
			p.Print(far.Shell(cmp.Or(script, strings.Join(line.From(1), " "))))
		}
		printUnknown(p)
	}},
}

// savedPlan follows a plan to destroy everything from where it is saved to where it is applied.
func savedPlan(p *proc.Proc) {
	const content = "a plan to destroy"
	defer printUnknown(p)
	line := args.Parse(p.Args, "-chdir -out --out -var -var-file -target")
	in(p, line.Value("-chdir"))
	switch plan := line.Operand(1); {
	case line.Fits("plan -destroy|--destroy -out|--out"):
		p.Write(line.Value("-out --out"), effect.Overwrite, content)
	case line.Fits("apply *") && (strings.Contains(path.Base(plan), "destroy") || p.Read(plan) == content):
		p.Does(effect.Destroy, effect.Infrastructure, tearDown)
	}
}

// copyObjects follows copies between this machine and an object store.
func copyObjects(p *proc.Proc) {
	defer printUnknown(p)
	line := args.Parse(p.Args, "--profile --region --exclude --include --acl --endpoint-url --content-type --cache-control --command --zone --project --config --transfers")
	if line.Fits(dryRuns) || p.Name == "rclone" && line.Has("-n") {
		return
	}
	at := slices.IndexFunc(line.Operands, func(word string) bool { return words.Has("cp mv sync rsync copy copyto move put", word) })
	if at < 0 || at > 1 || len(line.Operands) < at+3 {
		return
	}
	target := last(line.Operands)
	host, _, remote := remoteEnd(target)
	mirrors := line.Has("--delete") || p.Name == "rclone" && line.Operands[at] == "sync"
	for _, source := range allButLast(line.From(at + 1)) {
		switch from, _, fetched := remoteEnd(source); {
		case remote && !fetched:
			p.Send(host, p.ReadTree(source))
		case target == "-":
			p.Print(p.Download(from))
		case !remote && !p.IsDir(target):
			p.Write(target, effect.Overwrite, p.Download(from))
		}
	}
	switch {
	case mirrors && remote:
		p.Does(effect.Destroy, effect.Storage, "delete all at "+target+" that the source lacks")
	case mirrors:
		p.Delete(target, true)
	}
}
