package programs

// removals is the grammar that the clients of hosted services share: some nouns, then the verb.
const removals = "... delete|delete-*|*-delete|*:delete|destroy|destroy-*|*:destroy|purge|purge-*|*:purge|remove|remove-*|*:remove|rm|clear|revoke|drop|wipe"

// onlyLooks is how they read, or change nothing but their own settings.
const onlyLooks = "config|configure|profile|profiles|plugin|plugins|plugins:*|cache|alias|completion|logout; " +
	"list|ls|get|show|describe|view|search|query|create|add; * list|ls|get|show|describe|view|search|query|create|add"

var serviceTools = []tool{
	{"circleci buildkite bk drone woodpecker-cli travis jenkins-cli jenkins-cli.jar jcli sem tkn octopus harness spin codefresh", onlyLooks, []verb{
		{removals, removesResource, "delete a pipeline, a job or its secrets"},
	}},
	{"fly", "", []verb{{"destroy-pipeline|dp|destroy-team|dt", removesResource, "destroy a pipeline or a team"}}},
	{"fastly akamai flarectl cloudflared cli53 dnsimple ns1 gandi bunny deck kong kongctl tyk apigeecli ngrok", onlyLooks, []verb{
		{removals + "; rrdelete|rrpurge|reset; gateway reset", removesResource, "delete a route, a zone or a service that takes traffic"},
	}},
	{"newrelic dog dogshell pup grafanactl grr gcx pd opsgenie splunk checkly mimirtool cortextool honeycomb", onlyLooks, []verb{
		{removals + "; clean eventdata|all", removesResource, "delete monitors, dashboards or their data"},
	}},
	{"algolia typesense meilisearch opensearch-cli ecctl curator_cli pinecone pc weaviate-cli", onlyLooks, []verb{
		{removals + "; delete_indices|delete_snapshots", dropsData, "delete or empty a search index"},
	}},
	{"ldcli ld flipt unleash flagsmith split statsig siggy growthbook configcat dvc-cli", onlyLooks, []verb{
		{removals, removesResource, "delete feature flags"},
	}},
	{"twilio sendgrid mailgun postmark resend okta kcadm.sh kcadm ory clerk workos shopify contentful sanity hs sf sfdx acli jira m365 gam braintree square paddle " +
		"appwrite pocketbase nhost xata upstash avn aiven ccloud tiger astra cloudinary cld mux wandb boundary tctl akeyless conjur chamber", onlyLooks, []verb{
		{removals, removesResource, "delete something from a hosted account"},
	}},
}
