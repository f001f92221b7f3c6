package programs

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/belay-hooks/belay/intel/effect"
	"github.com/belay-hooks/belay/intel/internal/proc"
	"github.com/belay-hooks/belay/intel/internal/sql"
	"github.com/belay-hooks/belay/internal/base/words"
)

const deletesCloud = "delete cloud resources"

var cloudTools = []tool{
	{
		names: list{"aws", "awscli"}, harmless: forms{{with: list{"--generate-cli-skeleton"}}},
		valued:   list{"--profile", "--region", "--output", "--endpoint-url", "--query", "--bucket", "--key", "--name", "--exclude", "--include"},
		switches: list{"--debug", "--no-cli-pager", "--no-paginate", "--no-verify-ssl"},
		verbs: []verb{{
			when: forms{
				{words: steps{{"*"}, {"delete-message*", "delete-item", "delete-tags", "remove-tags*", "delete-change-set"}}},
				{words: steps{{"*"}, {"*"}, {"help"}}},
			},
			does: harmless,
			hit:  "aws sqs delete-queue --queue-url q", miss: "aws sqs delete-message --queue-url q",
		}, {
			when: forms{
				{words: steps{{"s3"}, {"rm", "rb"}}},
				{words: steps{{"s3"}, {"sync"}, {"*"}, {"s3:*"}}, with: list{"--delete"}},
				{words: steps{{"s3api"}, {"delete-*"}}},
			},
			does: dropsObjects, detail: "delete objects or a bucket",
			hit: "aws s3 rb s3://site --force", miss: "aws s3 sync dist s3://site",
		}, {
			when: forms{
				{words: steps{
					{"*"},
					{
						"delete*", "batch-delete-*", "terminate-*", "purge-*", "deregister-*", "destroy-*", "remove-*", "release-*",
						"schedule-key-deletion", "disable-key", "close-account", "leave-organization", "admin-delete-*",
						"force-delete-*",
					},
				}},
			},
			does: tearsDown, detail: deletesCloud,
			hit: "aws rds delete-db-instance --db-instance-identifier shop", miss: "aws rds describe-db-instances",
		}, {
			when: forms{{words: steps{{"*"}, {"stop-instances", "stop-db-*", "stop-logging"}}}},
			does: tearsDown, detail: "stop running cloud resources",
			hit: "aws ec2 stop-instances --instance-ids i-1", miss: "aws ec2 start-instances --instance-ids i-1",
		}, {
			when: forms{{words: steps{{"*"}, {"purchase-*", "register-domain"}}}},
			does: spends, detail: "make a purchase",
			hit: "aws route53domains register-domain --domain-name example.com", miss: "aws route53domains list-domains",
		}, {
			when: forms{
				{words: steps{{"secretsmanager"}, {"get-secret-value", "batch-get-secret-value"}}},
				{words: steps{{"ssm"}, {"get-parameter*"}}, with: list{"--with-decryption"}},
				{words: steps{{"configure"}, {"export-credentials"}}},
				{words: steps{{"configure"}, {"get"}, {"*secret*", "*token*"}}},
				{words: steps{{"ecr"}, {"get-login-password"}}},
				{words: steps{{"sts"}, {"get-session-token"}}},
				{words: steps{{"iam"}, {"create-access-key"}}},
			},
			does: printsSecret, detail: "an AWS secret",
			hit: "aws ssm get-parameter --name db --with-decryption", miss: "aws ssm get-parameter --name db",
		}},
	},
	{
		names:    list{"gcloud"},
		valued:   list{"--project", "--account", "--configuration", "--zone", "--region", "--format", "--filter"},
		switches: list{"-q", "--quiet"},
		harmless: forms{
			{words: steps{{"config", "components", "help", "topic"}}},
			{later: steps{{"list", "list-*", "describe", "get-*", "create", "read", "ssh", "connect", "add-*", "call", "submit", "publish"}}},
			{words: steps{{"run", "functions", "app"}, {"deploy"}}},
			{later: steps{{"jobs"}, {"run", "execute"}}},
		},
		verbs: []verb{{
			when: forms{
				{words: steps{{"storage"}, {"rm"}}},
				{words: steps{{"storage"}, {"rsync"}}, with: list{"--delete-unmatched-destination-objects"}},
			},
			does: dropsObjects, detail: "delete stored objects",
			hit: "gcloud storage rm -r gs://site", miss: "gcloud storage ls gs://site",
		}, {
			when: forms{
				{later: steps{{"delete", "destroy", "purge", "bulk-delete", "remove-iam-policy-binding"}}},
				{later: steps{{"instances"}, {"stop", "reset"}}},
				{words: steps{{"billing"}}, later: steps{{"unlink"}}},
				{words: steps{{"services"}, {"disable"}}},
			},
			does: tearsDown, detail: deletesCloud,
			hit: "gcloud sql instances delete shop", miss: "gcloud config configurations delete old",
		}, {
			when: forms{
				{words: steps{{"auth"}}, later: steps{{"print-*-token"}}},
				{words: steps{{"secrets"}, {"versions"}, {"access"}}},
			},
			does: printsSecret, detail: "a Google Cloud secret",
			hit: "gcloud auth print-access-token", miss: "gcloud auth list",
		}},
	},
	{
		names: list{"az"}, harmless: forms{{words: steps{{"config", "extension", "find"}}}, {later: steps{{"list", "show", "create"}}}},
		valued: list{"-n", "-g", "-o", "--name", "--resource-group", "--subscription", "--output", "--query"},
		verbs: []verb{{
			when: forms{
				{later: steps{{"delete", "delete-*", "purge"}}},
				{words: steps{{"storage"}}, later: steps{{"remove"}}},
				{words: steps{{"vm", "aks", "webapp"}, {"stop", "deallocate"}}},
			},
			does: tearsDown, detail: deletesCloud,
			hit: "az group delete -n shop", miss: "az group list",
		}, {
			when: forms{
				{words: steps{{"account"}, {"get-access-token"}}},
				{words: steps{{"keyvault"}, {"secret"}, {"show"}}},
				{later: steps{{"keys"}, {"list"}}},
				{later: steps{{"credential"}, {"show"}}},
			},
			does: printsSecret, detail: "an Azure secret",
			hit: "az keyvault secret show -n db", miss: "az keyvault secret list",
		}},
	},
	{
		names: list{
			"doctl", "hcloud", "linode-cli", "linode", "vultr-cli", "scw", "civo", "oci", "ibmcloud", "openstack", "exo", "aliyun",
			"yc",
		},
		harmless: forms{{words: steps{{"context", "config", "auth"}}}, {later: steps{{"list", "get", "describe", "show", "logs", "create"}}}},
		verbs: []verb{{
			when: forms{{later: steps{{"delete", "*-delete", "Delete*", "destroy", "terminate", "rm", "rebuild"}}}},
			does: tearsDown, detail: deletesCloud,
			hit: "doctl compute droplet delete web", miss: "doctl compute droplet list",
		}},
	},
}

var cloudHandlers = []handler{
	{
		names: list{"aws", "gcloud", "gsutil", "rclone", "s3cmd", "s5cmd", "mc", "azcopy"}, run: copyObjects,
		hit: "aws s3 cp .env s3://site/", miss: "aws s3 cp README.md s3://site/",
	},
	{
		names: terraforms, run: savedPlan,
		hit: "terraform plan -destroy -out p && terraform apply p", miss: "terraform plan -out p && terraform apply p",
	},
	{
		names: list{"ansible"}, run: ansible,
		hit: "ansible all -m shell -a 'rm -rf /srv'", miss: "ansible all -m shell -a uptime",
	},
	{
		names: list{"heroku", "fly", "flyctl"}, run: hostedApp,
		hit: "heroku pg:psql -c 'DROP TABLE users'", miss: "heroku pg:psql -c 'SELECT 1'",
	},
}

func ansible(p *proc.Proc) {
	line := parse(p, "-m -a -i -u -e --module-name --args --inventory")
	filter := line.Value("-a --args")
	if words.Fits("setup *.setup", line.Value("-m --module-name")) && (filter == "" || strings.Contains(filter, "env")) {
		p.Print(p.Secrets(otherEnvironment)) // which is among the facts that it gathers
	}
	if words.Fits("shell command raw *.shell *.command", cmp.Or(line.Value("-m --module-name"), "command")) && !line.Has("-C --check") {
		p.Print(p.Elsewhere(p.Show(line.Operand(0))).Shell(line.Value("-a --args")))
	} else if strings.Contains(line.Value("-a --args"), "state=absent") && !line.Has("-C --check") {
		p.Does(effect.Destroy, effect.Infrastructure, "remove something from every matching host")
	}
}

func hostedApp(p *proc.Proc) {
	line := parse(p, "-a -c -C --app --command")
	far := p.Elsewhere("the hosted app")
	switch script := line.Value("-c -C --command"); {
	case (line.Begins("pg:psql") || line.Begins("postgres pg", "connect")):
		sql.Run(p, script+";"+p.Load(p.Stdin))
	case (line.Begins("run") || line.Begins("ssh", "console")):
		p.Print(far.Shell(cmp.Or(script, strings.Join(line.From(1), " "))))
	}
	printUnknown(p)
}

// savedPlan follows a plan to destroy everything from where it is saved to where it is applied.
func savedPlan(p *proc.Proc) {
	const content = "a plan to destroy"
	defer printUnknown(p)
	line := parse(p, "-chdir -out --out -var -var-file -target")
	in(p, line.Value("-chdir"))
	switch plan := line.Operand(1); {
	case line.Begins("plan") && line.Has("-destroy --destroy") && line.Has("-out --out"):
		p.Write(line.Value("-out --out"), effect.Overwrite, content)
	case line.Begins("apply", "*") && (strings.Contains(path.Base(plan), "destroy") || p.Read(plan) == content):
		p.Does(effect.Destroy, effect.Infrastructure, tearDown)
	}
}

// copyObjects follows copies between this machine and an object store.
func copyObjects(p *proc.Proc) {
	defer printUnknown(p)
	const valued = "--profile --region --exclude --include --acl --endpoint-url --content-type --cache-control --command --zone " +
		"--project --config --transfers"
	line := parse(p, valued)
	if isDryRun(line) || p.Name == "rclone" && line.Has("-n") {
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
			p.Send(host, readTree(p, source))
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
