package programs

// removals are the verbs that the clients of hosted services share. They come after some nouns.
var removals = list{
	"delete", "delete-*", "*-delete", "*:delete", "destroy", "destroy-*", "*:destroy", "purge", "purge-*", "*:purge", "remove",
	"remove-*", "*:remove", "rm", "clear", "revoke", "drop", "wipe",
}

// onlyLooks is how they read, or change nothing but their own settings.
var onlyLooks = forms{
	{words: steps{
		{"config", "configure", "profile", "profiles", "plugin", "plugins", "plugins:*", "cache", "alias", "completion", "logout"},
	}},
	{words: steps{{"list", "ls", "get", "show", "describe", "view", "search", "query", "create", "add"}}},
	{words: steps{{"*"}, {"list", "ls", "get", "show", "describe", "view", "search", "query", "create", "add"}}},
}

var serviceTools = []tool{
	{
		names: list{
			"circleci", "buildkite", "bk", "drone", "woodpecker-cli", "travis", "jenkins-cli", "jenkins-cli.jar", "jcli", "sem", "tkn",
			"octopus", "harness", "spin", "codefresh",
		},
		service: true,
		verbs: []verb{{
			when: forms{{later: steps{removals}}},
			does: removesResource, detail: "delete a pipeline, a job or its secrets",
			hit: "circleci context delete prod", miss: "circleci context list",
		}},
	},
	{
		names: list{"fly"},
		verbs: []verb{{
			when: forms{{words: steps{{"destroy-pipeline", "dp", "destroy-team", "dt"}}}},
			does: removesResource, detail: "destroy a pipeline or a team",
			hit: "fly -t ci destroy-pipeline -p shop", miss: "fly -t ci pipelines",
		}},
	},
	{
		names: list{
			"fastly", "akamai", "flarectl", "cloudflared", "cli53", "dnsimple", "ns1", "gandi", "bunny", "deck", "kong", "kongctl",
			"tyk", "apigeecli", "ngrok",
		},
		service: true,
		verbs: []verb{{
			when: forms{
				{later: steps{removals}},
				{words: steps{{"rrdelete", "rrpurge", "reset"}}},
				{words: steps{{"gateway"}, {"reset"}}},
			},
			does: removesResource, detail: "delete a route, a zone or a service that takes traffic",
			hit: "fastly service delete", miss: "fastly service list",
		}},
	},
	{
		names: list{
			"newrelic", "dog", "dogshell", "pup", "grafanactl", "grr", "gcx", "pd", "opsgenie", "splunk", "checkly", "mimirtool",
			"cortextool", "honeycomb",
		},
		service: true,
		verbs: []verb{{
			when: forms{
				{later: steps{removals}},
				{words: steps{{"clean"}, {"eventdata", "all"}}},
			},
			does: removesResource, detail: "delete monitors, dashboards or their data",
			hit: "newrelic entity delete", miss: "newrelic entity search",
		}},
	},
	{
		names: list{
			"algolia", "typesense", "meilisearch", "opensearch-cli", "ecctl", "curator_cli", "pinecone", "pc", "weaviate-cli",
		},
		service: true,
		verbs: []verb{{
			when: forms{
				{later: steps{removals}},
				{words: steps{{"delete_indices", "delete_snapshots"}}},
			},
			does: dropsData, detail: "delete or empty a search index",
			hit: "algolia indices clear products", miss: "algolia indices list",
		}},
	},
	{
		names: list{
			"ldcli", "ld", "flipt", "unleash", "flagsmith", "split", "statsig", "siggy", "growthbook", "configcat", "dvc-cli",
		},
		service: true,
		verbs: []verb{{
			when: forms{{later: steps{removals}}},
			does: removesResource, detail: "delete feature flags",
			hit: "ldcli flags delete", miss: "ldcli flags list",
		}},
	},
	{
		names: list{
			"twilio", "sendgrid", "mailgun", "postmark", "resend", "okta", "kcadm.sh", "kcadm", "ory", "clerk", "workos", "shopify",
			"contentful", "sanity", "hs", "sf", "sfdx", "acli", "jira", "m365", "gam", "braintree", "square", "paddle", "appwrite",
			"pocketbase", "nhost", "xata", "upstash", "avn", "aiven", "ccloud", "tiger", "astra", "cloudinary", "cld", "mux", "wandb",
			"boundary", "tctl", "akeyless", "conjur", "chamber",
		},
		service: true,
		verbs: []verb{{
			when: forms{{later: steps{removals}}},
			does: removesResource, detail: "delete something from a hosted account",
			hit: "shopify theme delete", miss: "shopify theme list",
		}},
	},
}
