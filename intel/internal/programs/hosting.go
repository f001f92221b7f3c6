package programs

var hostingTools = []tool{
	{
		names: list{"fly", "flyctl"}, valued: list{"-a", "-c", "--app", "--config"},
		verbs: []verb{{
			when: forms{
				{words: steps{{"destroy"}}},
				{words: steps{{"*"}, {"destroy", "delete"}}},
				{words: steps{{"secrets"}, {"unset"}}},
				{words: steps{{"volumes", "volume", "vol", "machine", "machines", "m"}, {"rm", "remove"}}},
				{words: steps{{"ips"}, {"release"}}},
				{words: steps{{"scale"}, {"count"}, {"0"}}},
			},
			does: removesResource, detail: "destroy an app or part of it",
			hit: "fly apps destroy shop", miss: "fly apps list",
		}, {
			when: forms{{words: steps{{"auth"}, {"token"}}}, {words: steps{{"tokens"}, {"create"}}}},
			does: printsSecret, detail: "a Fly.io token",
			hit: "fly auth token", miss: "fly auth whoami",
		}},
	},
	{
		names: list{"heroku"},
		verbs: []verb{{
			when: forms{
				{words: steps{
					{
						"destroy", "*:destroy", "*:delete", "pg:reset", "pg:restore", "pg:backups:restore", "pg:copy", "pg:push",
						"addons:remove", "domains:clear", "config:unset",
					},
				}},
			},
			does: removesResource, detail: "destroy an app, its data or its settings",
			hit: "heroku pg:reset", miss: "heroku pg:info",
		}, {
			when: forms{{words: steps{{"auth:token", "config", "pg:credentials:url", "redis:credentials"}}}},
			does: printsSecret, detail: "the app's secrets",
			hit: "heroku config", miss: "heroku logs",
		}},
	},
	{
		names:    list{"vercel", "vc"},
		valued:   list{"-S", "-t", "-m", "-e", "-b", "--scope", "--token", "--cwd", "--meta", "--env", "--build-env"},
		switches: list{"-y", "--yes", "--prod", "--debug"},
		harmless: forms{{words: steps{{"logs", "inspect"}}}},
		verbs: []verb{{
			when: forms{{words: steps{{"remove", "rm"}}}, {words: steps{{"*"}, {"rm", "remove", "del"}}}},
			does: removesResource, detail: "remove a deployment, project or setting",
			hit: "vercel remove shop", miss: "vercel inspect shop",
		}, {
			when: forms{{words: steps{{"domains", "domain"}, {"buy", "transfer-in"}}}},
			does: spends, detail: "buy a domain",
			hit: "vercel domains buy example.com", miss: "vercel domains ls",
		}, {
			when: forms{{words: steps{{"build", "pull", "env", "ls", "list", "logs", "inspect"}}}},
			does: harmless,
			hit:  "vercel deploy --prod", miss: "vercel build --prod",
		}, {
			when: forms{{with: list{"--prod", "--production"}}, {words: steps{{"promote"}}}},
			does: publishes, detail: "deploy to production",
			hit: "vercel --prod", miss: "vercel",
		}},
	},
	{
		names: list{"netlify", "netlify-cli", "ntl"},
		verbs: []verb{{
			when: forms{{words: steps{{"*:delete", "env:unset"}}}},
			does: removesResource, detail: "delete a site or its settings",
			hit: "netlify sites:delete shop", miss: "netlify sites:list",
		}, {
			when: forms{{words: steps{{"deploy"}}, with: list{"--prod", "-p"}}},
			does: publishes, detail: "deploy to production",
			hit: "netlify deploy --prod", miss: "netlify deploy",
		}},
	},
	{
		names: list{"railway", "render", "koyeb", "dokku", "kamal", "platform", "upsun", "northflank", "modal"},
		verbs: []verb{{
			when: forms{
				{words: steps{{"delete", "down", "remove", "*:destroy", "*:delete"}}},
				{words: steps{{"*"}, {"delete", "destroy", "remove", "rm"}}},
			},
			does: removesResource, detail: "delete a hosted service or its data",
			hit: "railway volume delete", miss: "railway status",
		}},
	},
	{
		names: list{"wrangler"}, harmless: forms{{with: list{"--local"}, without: list{"--remote"}}, {words: steps{{"tail", "dev"}}}},
		valued: list{"-c", "-e", "--config", "--env", "--name", "--binding", "--namespace-id"},
		verbs: []verb{{
			when: forms{{words: steps{{"delete", "*:delete"}}}, {later: steps{{"delete", "purge"}}}},
			does: removesResource, detail: "delete a worker or its data",
			hit: "wrangler d1 delete shop", miss: "wrangler kv key delete a --local",
		}},
	},
	{
		names: list{"firebase", "firebase-tools"},
		verbs: []verb{{
			when: forms{{words: steps{{"*:delete", "*:remove", "*:destroy", "hosting:disable", "database:set"}}}},
			does: removesResource, detail: "delete hosted data or functions",
			hit: "firebase firestore:delete -r users", miss: "firebase emulators:start",
		}},
	},
	{
		names: list{"convex"},
		verbs: []verb{{
			when: forms{{words: steps{{"import"}}, with: list{"--replace", "--replace-all"}}},
			does: dropsData, detail: "replace a deployment's data",
			hit: "convex import --replace a.zip", miss: "convex import a.zip",
		}},
	},
	{
		names: list{"stripe"}, harmless: forms{{words: steps{{"listen", "trigger", "logs"}}}},
		verbs: []verb{{
			when: forms{{words: steps{{"delete"}}}, {words: steps{{"*"}, {"delete"}}}},
			does: removesResource, detail: "delete a billing object",
			hit: "stripe customers delete cus_1", miss: "stripe customers list",
		}, {
			when: forms{
				{
					words: steps{{"charges", "payment_intents", "payouts", "refunds", "transfers", "subscriptions"}, {"create"}},
					with:  list{"--live"},
				},
			},
			does: spends, detail: "move real money",
			hit: "stripe refunds create --live", miss: "stripe refunds create",
		}},
	},
	{
		names: list{"databricks", "sentry-cli", "auth0", "datadog-ci", "huggingface-cli", "hf", "cf"},
		verbs: []verb{{
			when: forms{{words: steps{{"cache", "delete-cache"}}}},
			does: harmless,
			hit:  "hf repo delete acme/model", miss: "hf cache delete",
		}, {
			when: forms{
				{words: steps{{"delete*"}}},
				{words: steps{{"*"}, {"delete", "destroy", "permanent-delete"}}},
				{words: steps{{"fs"}, {"rm"}}},
			},
			does: removesResource, detail: "delete a hosted resource",
			hit: "databricks clusters permanent-delete 7", miss: "databricks clusters list",
		}},
	},
}
