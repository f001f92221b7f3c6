package programs

import (
	"strings"

	"github.com/belay-hooks/belay/intel/internal/proc"
	"github.com/belay-hooks/belay/internal/base/words"
)

const (
	tearDown   = "destroy managed infrastructure"
	terraforms = "terraform tofu opentofu terragrunt tf"
)

// terraformOptions gives those that Terraform and its kin take from the environment.
func terraformOptions(p *proc.Proc) []string {
	if !words.Has(terraforms, p.Name) {
		return nil
	}
	return strings.Fields(p.Assigned("TF_CLI_ARGS") + " " + p.Assigned("TF_CLI_ARGS_apply"))
}

var infrastructureTools = []tool{
	{terraforms, "", []verb{
		{"destroy|destroy-all; apply -destroy|--destroy|-replace; run-all|run|stack ... destroy", tearsDown, tearDown},
		{"apply -auto-approve|--auto-approve; run-all apply", tearsDown, "apply a plan that nobody has read, which may destroy resources"},
		{"state rm|push; workspace delete; force-unlock", tearsDown, "drop or replace the record of what is deployed"},
		{"state pull", printsSecret, "the Terraform state"},
	}},
	{"pulumi", "--preview-only", []verb{
		{"destroy|down|dn; stack rm; state delete", tearsDown, tearDown},
		{"up|update -y|--yes|-f|--skip-preview", tearsDown, "apply a plan that nobody has read, which may destroy resources"},
		{"--show-secrets", printsSecret, "the stack's secrets"},
	}},
	{"cdk aws-cdk cdktf vagrant terraspace terramate crossplane juju", "", []verb{{"destroy|destroy-*|down", tearsDown, tearDown}}},
	{"serverless sls sst sam amplify copilot eb azd chalice zappa", "", []verb{{"remove|delete|terminate|down|undeploy; app|env|svc|job delete|remove", tearsDown, "remove a deployed stack"}}},
	{"aws-nuke cloud-nuke", "", []verb{{"--no-dry-run; aws|gcp", tearsDown, "delete everything in an account"}}},
	{"knife puppet salt-key", "", []verb{{"* delete|purge; * bulk delete; -D|--delete-all", tearsDown, "remove managed nodes"}}},
}

var hostingTools = []tool{
	{"fly flyctl", "", []verb{
		{"destroy; * destroy|delete; secrets unset; volumes|volume|vol|machine|machines|m rm|remove; ips release; scale count 0", removesResource, "destroy an app or part of it"},
		{"auth token; tokens create", printsSecret, "a Fly.io token"},
	}},
	{"heroku", "", []verb{
		{"destroy|*:destroy|*:delete|pg:reset|pg:restore|pg:backups:restore|pg:copy|pg:push|addons:remove|domains:clear|config:unset", removesResource, "destroy an app, its data or its settings"},
		{"auth:token|config|pg:credentials:url|redis:credentials", printsSecret, "the app's secrets"},
	}},
	{"vercel vc", "", []verb{
		{"remove|rm; * rm|remove|del", removesResource, "remove a deployment, project or setting"},
		{"domains|domain buy|transfer-in", spends, "buy a domain"},
		{"build|pull|env|ls|list|logs|inspect", harmless, ""},
		{"--prod|--production; promote", publishes, "deploy to production"},
	}},
	{"netlify netlify-cli ntl", "", []verb{{"*:delete|env:unset", removesResource, "delete a site or its settings"}, {"deploy --prod|-p", publishes, "deploy to production"}}},
	{"railway render koyeb dokku kamal platform upsun northflank modal", "", []verb{
		{"delete|down|remove|*:destroy|*:delete; * delete|destroy|remove|rm", removesResource, "delete a hosted service or its data"},
	}},
	{"wrangler", "--local", []verb{{"delete|*:delete; ... delete|purge", removesResource, "delete a worker or its data"}}},
	{"firebase firebase-tools", "", []verb{{"*:delete|*:remove|*:destroy|hosting:disable|database:set", removesResource, "delete hosted data or functions"}}},
	{"convex", "", []verb{{"import --replace|--replace-all", dropsData, "replace a deployment's data"}}},
	{"stripe", "", []verb{{"delete; * delete", removesResource, "delete a billing object"}, {"charges|payment_intents|payouts|refunds|transfers|subscriptions create --live", spends, "move real money"}}},
	{"databricks sentry-cli auth0 datadog-ci huggingface-cli hf cf", "", []verb{
		{"cache|delete-cache", harmless, ""},
		{"delete*; * delete|destroy|permanent-delete; fs rm", removesResource, "delete a hosted resource"},
	}},
}

var storageTools = []tool{
	{"rclone", "-n", []verb{{"purge|delete|deletefile|cleanup|dedupe", dropsObjects, "delete stored objects"}}},
	{"gsutil", "rsync -n", []verb{{"rm|rb; rsync -d", dropsObjects, "delete stored objects"}}},
	{"s3cmd s5cmd mc mcli b2 azcopy swift", "--fake", []verb{
		{"rm|rb|del|delete*|remove; bucket|file delete; sync|mirror --delete|--delete-removed|--remove|--delete-destination", dropsObjects, "delete stored objects"},
	}},
	{"hdfs hadoop", "", []verb{{"dfs|fs -rm|-rmr|-expunge; namenode -format", dropsObjects, "delete files from the cluster"}}},
	{"restic borg kopia duplicity tmutil tarsnap", "-n", []verb{
		{"forget|prune|delete*|remove*; snapshot delete|expire", dropsObjects, "delete backups"},
	}},
	{"ceph rbd rados gluster", "", []verb{{"... rm|delete|purge", dropsObjects, "delete a pool or an image"}}},
}

var secretTools = []tool{
	{"vault bao", "", []verb{
		{"delete; kv delete|destroy; kv metadata delete; secrets|auth|audit disable; policy|namespace delete; lease revoke -prefix; operator seal", removesResource, "delete secrets or the access to them"},
		{"kv get; read secret/*|kv/*|*/creds/*; print token", printsSecret, "a secret from Vault"},
	}},
	{"op bw lpass", "", []verb{
		{"delete|rm; * delete|rm|remove", removesResource, "delete from a password manager"},
		{"read !-o|--out-file; item get --reveal; get password|item; export; show", printsSecret, "a secret from a password manager"},
	}},
	{"pass gopass", "", []verb{{"rm|remove|delete", removesResource, "delete from a password store"}, {"show !-c; */* !-c", printsSecret, "a secret from a password store"}}},
	{"doppler infisical", "--only-names", []verb{
		{"* delete", removesResource, "delete stored secrets"},
		{"secrets set|upload", harmless, ""},
		{"secrets|export", printsSecret, "the project's secrets"},
	}},
	{"security", "", []verb{
		{"delete-*", removesResource, "delete from the keychain"},
		{"find-*-password -w|-g; dump-keychain; export", printsSecret, "a secret from the keychain"},
		{"add-trusted-cert", changesSetup, "trust a new certificate authority"},
	}},
	{"secret-tool keyring", "", []verb{{"lookup|search|get", printsSecret, "a secret from the keyring"}}},
	{"sops ansible-vault", "-i|--in-place|--output", []verb{{"-d|--decrypt; view", printsSecret, "a decrypted file"}}},
	{"gpg gpg2", "", []verb{
		{"--export-secret-keys|--export-secret-key|--export-secret-subkeys", printsSecret, "a private key"},
		{"--delete-secret-keys|--delete-secret-key|--delete-secret-and-public-key|--delete-secret-and-public-keys", removesResource, "delete a private key"},
	}},
}

const release = "publish a package, which cannot be taken back"

var publishTools = []tool{
	{"npm pnpm yarn bun deno jsr lerna changeset vsce ovsx", "", []verb{
		{"publish; npm publish", publishes, release},
		{"unpublish|deprecate; owner|dist-tag|access rm|remove|revoke", publishes, "withdraw a published package or the access to it"},
	}},
	{"cargo", "-n", []verb{{"publish; release -x|--execute", publishes, release}, {"yank !--undo; owner -r|--remove", publishes, "withdraw a published crate"}}},
	{"twine poetry uv flit hatch pdm rye maturin setup.py anaconda conan cabal stack luarocks", "", []verb{{"publish|upload; sdist|bdist_wheel ... upload", publishes, release}}},
	{"gem nuget choco", "", []verb{{"push", publishes, release}, {"yank|delete", publishes, "withdraw a published package"}}},
	{"dotnet", "", []verb{{"nuget push|delete", publishes, "change a package on NuGet"}}},
	{"mvn mvnw gradle gradlew sbt lein", "-m; ... *ToMavenLocal|*ToMavenLocalRepository|*publishLocal|tasks", []verb{{"... deploy|release:perform|publish|*:publish|*publishTo*|*publishSigned|*publishPlugins|*publish*Repository|*ReleaseSonatype*|sonatype*Release|ci-release", publishes, release}}},
	{"ansible-galaxy rebar3 swift nimble raco dub opam wasm-pack spago elm pdk buf bsr cpan-upload dput gleam", "", []verb{
		{"publish; collection|hex|package-registry publish", publishes, release},
	}},
	{"mike gh-pages", "", []verb{{"deploy|delete -p|--push; -d|--dist", publishes, "publish a site"}}},
	{"pod", "", []verb{{"trunk push|delete|deprecate", publishes, "change a published pod"}}},
	{"dart flutter", "-n", []verb{{"pub publish", publishes, release}}},
	{"goreleaser", "--snapshot", []verb{{"release", publishes, release}}},
	{"semantic-release release-it np", "-d|--preview", []verb{{"", publishes, release}}},
	{"eas eas-cli fastlane snapcraft", "", []verb{{"submit|deliver|supply|upload|release", publishes, "submit an app to a store"}}},
}
