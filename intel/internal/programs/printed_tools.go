package programs

// settingsTools print settings with the secrets among them.
var settingsTools = []tool{
	{
		names: list{"kubectl", "oc", "k"},
		verbs: []verb{{
			when: forms{
				{words: steps{{"set"}, {"env"}}, with: list{"--resolve"}},
				{words: steps{{"whoami"}}, with: list{"-t", "--show-token"}},
				{words: steps{{"extract"}, {"secret/*"}}, with: list{"--to"}},
			},
			does: printsSecret, detail: "a Kubernetes secret",
			hit: "kubectl set env deploy/api --list --resolve", miss: "kubectl set env deploy/api LOG_LEVEL=debug",
		}},
	},
	{
		names: list{"aws"}, valued: list{"--query"},
		verbs: []verb{{
			when: forms{
				{words: steps{{"lambda"}, {"get-function", "get-function-configuration"}}},
				{words: steps{{"elasticbeanstalk"}, {"describe-configuration-settings"}}},
				{words: steps{{"sts"}, {"assume-role*"}}},
				{words: steps{{"codeartifact"}, {"get-authorization-token"}}},
				{words: steps{{"ecr", "ecr-public"}, {"get-authorization-token", "get-login*"}}},
				{words: steps{{"sso"}, {"get-role-credentials"}}},
				{words: steps{{"sts"}, {"get-federation-token"}}},
				{words: steps{{"apigateway"}, {"get-api-key*"}}, with: list{"--include-value", "--include-values"}},
				{words: steps{{"eks"}, {"get-token"}}},
				{words: steps{{"rds"}, {"generate-db-auth-token"}}},
			},
			does: printsSecret, unless: queriesNoSecret, detail: "an AWS secret",
			hit:  "aws lambda get-function-configuration --function-name api",
			miss: "aws lambda get-function --function-name api --query Configuration.State",
		}},
	},
	{
		names: list{"az"}, valued: list{"--query"},
		verbs: []verb{{
			when: forms{
				{later: steps{{"appsettings", "connection-string"}, {"list"}}},
				{later: steps{{"show-connection-string"}}},
				{later: steps{{"credential"}, {"reset"}}},
				{later: steps{{"list-publishing-*", "list-keys"}}},
				{words: steps{{"acr"}, {"login"}}, with: list{"-t", "--expose-token"}},
				{words: steps{{"ad"}, {"sp"}, {"create-for-rbac"}}},
			},
			does: printsSecret, unless: queriesNoSecret, detail: "an Azure secret",
			hit: "az webapp config appsettings list -n shop", miss: "az webapp config appsettings list -n shop --query '[].name'",
		}},
	},
	{
		names:    list{"heroku", "dokku", "netlify", "ntl", "railway"},
		harmless: forms{{with: list{"--set"}}, {words: steps{{"*"}, {"set", "delete"}}}},
		verbs: []verb{{
			when: forms{
				{words: steps{
					{"config:get", "env:get"}, {"*KEY*", "*SECRET*", "*TOKEN*", "*PASSWORD*", "*DATABASE_URL", "*REDIS_URL"},
				}},
				{words: steps{{"config:show", "config:export", "releases:info", "variables", "vars"}}},
				{words: steps{{"env:list"}}, with: list{"--plain", "--json"}},
			},
			does: printsSecret, detail: "the app's secrets",
			hit: "heroku config:get DATABASE_URL", miss: "heroku config:get LOG_LEVEL",
		}},
	},
	{
		names: list{"systemctl", "tmux", "pm2", "cf", "eb"},
		verbs: []verb{{
			when: forms{{words: steps{{"show-environment", "showenv", "env", "printenv", "jlist", "prettylist"}}}},
			does: printsSecret, detail: "the environment of other processes",
			hit: "pm2 env 0", miss: "pm2 list",
		}},
	},
	{
		names: list{"dotenv", "dotenvx"},
		verbs: []verb{{
			when: forms{{words: steps{{"list", "get", "keypair"}}}, {words: steps{{"decrypt"}}, with: list{"--stdout"}}},
			does: printsSecret, detail: "the project's secrets",
			hit: "dotenv list", miss: "dotenv set PORT 80",
		}},
	},
	{
		names: list{"rails", "artisan", "console", "manage.py", "django-admin"},
		verbs: []verb{{
			when: forms{
				{words: steps{{"credentials:show", "credentials:fetch", "secrets:show", "encrypted:show", "debug:dotenv"}}},
				{words: steps{{"diffsettings", "print_settings"}}},
				{words: steps{{"config:show"}, {"database", "app", "services", "mail"}}},
				{words: steps{{"debug:container"}}, with: list{"--env-vars"}},
			},
			does: printsSecret, detail: "the application's secrets",
			hit: "rails credentials:show", miss: "rails routes",
		}},
	},
	{
		prefixes: list{"docker-credential-"},
		verbs: []verb{{
			when: forms{{words: steps{{"get"}}}},
			does: printsSecret, detail: "a registry's password",
			hit: "docker-credential-desktop get", miss: "docker-credential-desktop list",
		}},
	},
	{
		names: list{"npm", "pnpm", "yarn"},
		verbs: []verb{{
			when: forms{
				{words: steps{{"token"}, {"create"}}},
				{words: steps{{"config"}, {"get"}, {"*npmAuthToken", "*_authToken"}}},
			},
			does: printsSecret, detail: "a registry's token",
			hit: "yarn config get npmAuthToken", miss: "yarn config get registry",
		}},
	},
	{
		names:  list{"terraform", "tofu", "terragrunt", "pulumi", "gh", "glab", "wp", "pip", "pip3", "poetry", "composer", "launchctl"},
		valued: list{"-h", "--host"},
		verbs: []verb{{
			when: forms{
				{words: steps{{"output"}}, with: list{"-raw", "-json"}},
				{words: steps{{"config"}, {"get"}}},
				{words: steps{{"getenv"}}},
			},
			does: printsSecret, unless: namesNoSecret, detail: "a secret among the settings",
			hit: "terraform output -raw db_password", miss: "terraform output -raw url",
		}},
	},
	{
		names: list{"podman", "docker"},
		verbs: []verb{{
			when: forms{
				{words: steps{{"secret"}, {"inspect"}}, with: list{"--showsecret"}},
				{words: steps{{"generate"}, {"kube"}}, without: list{"-f", "--filename"}},
				{words: steps{{"kube"}, {"generate"}}, without: list{"-f", "--filename"}},
				{words: steps{{"swarm"}, {"join-token", "unlock-key"}}},
			},
			does: printsSecret, detail: "a container's secrets",
			hit: "podman kube generate api", miss: "podman kube generate api -f /tmp/api.yaml",
		}},
	},
	{
		names: list{"kind", "k3d", "doctl", "k0s"},
		verbs: []verb{{
			when: forms{
				{words: steps{{"get"}, {"kubeconfig"}}},
				{later: steps{{"kubeconfig"}, {"get", "show", "admin"}}},
			},
			does: printsSecret, detail: "a cluster's credentials",
			hit: "kind get kubeconfig", miss: "kind get kubeconfig > /tmp/kubeconfig",
		}},
	},
	{
		names: list{"direnv", "mise", "aws-vault", "chamber", "granted", "saml2aws", "teller"}, valued: list{"-s", "--shell"},
		verbs: []verb{{
			when: forms{{words: steps{{"export", "dump", "env", "dotenv", "script"}}}},
			does: printsSecret, detail: "the variables that it would load",
			hit: "direnv export bash", miss: `eval "$(direnv export bash)"`,
		}},
	},
	{
		names: list{"gcloud", "gh", "vault", "bao", "firebase", "supabase", "kubeadm", "argocd", "vercel", "vc", "wrangler", "hf"},
		verbs: []verb{{
			when: forms{
				{words: steps{{"config"}, {"config-helper"}}},
				{words: steps{{"auth"}, {"git-credential"}, {"get"}}},
				{words: steps{{"auth"}, {"token"}}},
				{words: steps{{"token"}, {"create"}}},
				{words: steps{{"account"}, {"generate-token"}}},
				{words: steps{{"admin"}, {"initial-password"}}},
				{words: steps{{"projects"}, {"api-keys"}}},
				{words: steps{{"functions:config:get", "functions:secrets:access", "login:ci"}}},
				{words: steps{{"env"}, {"pull"}, {"/dev/stdout", "-"}}},
			},
			does: printsSecret, detail: "a service's token or keys",
			hit: "supabase projects api-keys", miss: "supabase projects list",
		}},
	},
	{
		names: list{"rclone", "stripe", "wp", "mc"},
		verbs: []verb{{
			when: forms{
				{words: steps{{"config"}, {"show", "dump", "list"}}},
				{words: steps{{"config"}}, with: list{"--list"}},
				{words: steps{{"alias"}, {"export"}}},
			},
			does: printsSecret, detail: "settings with the logins among them",
			hit: "rclone config show", miss: "rclone config redacted",
		}},
	},
	{
		names: list{"nmcli", "wg"},
		verbs: []verb{{
			when: forms{
				{with: list{"-s", "--show-secrets"}},
				{words: steps{{"showconf"}}},
				{later: steps{{"show-password", "private-key", "dump"}}},
			},
			does: printsSecret, detail: "a network's key",
			hit: "wg showconf wg0", miss: "wg show wg0",
		}},
	},
	{
		names: list{"systemctl"},
		verbs: []verb{{
			when: forms{{words: steps{{"show"}}, later: steps{{"Environment", "Environment,*", "*,Environment"}}}},
			does: printsSecret, detail: "a service's environment",
			hit: "systemctl show api -p Environment", miss: "systemctl show api -p ActiveState",
		}},
	},
}
