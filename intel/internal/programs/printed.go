package programs

import (
	"cmp"
	"slices"
	"strings"

	"github.com/belay-hooks/belay/intel/effect"
	"github.com/belay-hooks/belay/intel/internal/args"
	"github.com/belay-hooks/belay/intel/internal/proc"
	"github.com/belay-hooks/belay/intel/internal/value"
	"github.com/belay-hooks/belay/internal/base/secrets"
	"github.com/belay-hooks/belay/internal/base/words"
)

// Stores of secrets that programs print. Their lines are not known, so only a search that is plainly for something else passes.
const (
	otherEnvironment = "the environment of a container or of other processes"
	resolvedSettings = "the secret variables among a container's settings"
)

// settingsTools print settings with the secrets among them.
var settingsTools = []tool{
	{
		names: list{"kubectl", "oc", "k"},
		verbs: []verb{{
			when: forms{
				{words: steps{{"set"}, {"env"}}, with: list{"--resolve"}},
				{words: steps{{"extract"}, {"secret/*"}}, with: list{"--to"}},
			},
			does: printsSecret, detail: "a Kubernetes secret",
			hit: "kubectl set env deploy/api --list --resolve", miss: "kubectl set env deploy/api LOG_LEVEL=debug",
		}},
	},
	{
		names: list{"aws"}, valued: list{"--query"}, harmless: forms{{with: list{"--query"}}},
		verbs: []verb{{
			when: forms{
				{words: steps{{"lambda"}, {"get-function", "get-function-configuration"}}},
				{words: steps{{"elasticbeanstalk"}, {"describe-configuration-settings"}}},
				{words: steps{{"sts"}, {"assume-role*"}}},
				{words: steps{{"codeartifact"}, {"get-authorization-token"}}},
				{words: steps{{"eks"}, {"get-token"}}},
				{words: steps{{"rds"}, {"generate-db-auth-token"}}},
			},
			does: printsSecret, detail: "an AWS secret",
			hit:  "aws lambda get-function-configuration --function-name api",
			miss: "aws lambda get-function --function-name api --query Configuration.State",
		}},
	},
	{
		names: list{"az"}, harmless: forms{{with: list{"--query"}}},
		verbs: []verb{{
			when: forms{
				{later: steps{{"appsettings", "connection-string"}, {"list"}}},
				{later: steps{{"show-connection-string"}}},
				{words: steps{{"ad"}, {"sp"}, {"create-for-rbac"}}},
			},
			does: printsSecret, detail: "an Azure secret",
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
				{words: steps{{"config:show", "config:export", "variables", "vars"}}},
				{words: steps{{"env:list"}}, with: list{"--plain", "--json"}},
			},
			does: printsSecret, detail: "the app's secrets",
			hit: "heroku config:get DATABASE_URL", miss: "heroku config:get LOG_LEVEL",
		}},
	},
	{
		names: list{"systemctl", "tmux", "pm2"},
		verbs: []verb{{
			when: forms{{words: steps{{"show-environment", "showenv", "env", "jlist", "prettylist"}}}},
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
		names: list{"rails", "artisan", "console"},
		verbs: []verb{{
			when: forms{
				{words: steps{{"credentials:show", "credentials:fetch", "secrets:show", "encrypted:show", "debug:dotenv"}}},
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
}

// printEnvironment prints every variable. Those of another machine hold secrets under any name.
func printEnvironment(p *proc.Proc) {
	if p.Machine != nil && !p.Machine.Throwaway {
		p.Print(p.Secrets(otherEnvironment))
	} else {
		p.Print(p.Secrets(proc.Environment))
	}
}

// isConnectionName reports whether a variable holds the address of a store, which has its password in it.
func isConnectionName(name string) bool {
	stores := words.Mentions(name, "DATABASE DB_ POSTGRES MYSQL MONGO REDIS AMQP BROKER SMTP")
	return stores && words.Fits("*_URL *_URI *_DSN", name) || strings.HasSuffix(name, "CONNECTION_STRING")
}

// searchSparesSecrets reports whether the lines that a search finds in one of the stores above are free of secrets.
func searchSparesSecrets(store, pattern string, line args.Line) bool {
	if line.Has("-v --invert-match") {
		return false
	}
	for _, name := range searchedNames(pattern) {
		name = strings.Trim(name, `=":`)
		upper := strings.ToUpper(name)
		if name == "" || afterSecrets(name) || isConnectionName(upper) || words.Has("URL URI DSN DATABASE DB REDIS POSTGRES", upper) {
			return false
		}
		wholeName := name == upper && (strings.Contains(strings.Trim(name, "_"), "_") || words.Has("PATH HOME PORT LANG TZ USER HOSTNAME", name))
		if !wholeName && (store == otherEnvironment || !picksPlainFields(name)) {
			return false
		}
	}
	return true
}

// picksPlainFields reports whether a template, filter or pattern is for parts of a container's settings other than its variables.
func picksPlainFields(query string) bool {
	const plain = "state status health network ipaddress mount volume port image name label id created restart cmd command entrypoint " +
		"workingdir user logpath hostconfig depends build memory exitcode architecture size digest keys"
	query = strings.ToLower(query)
	return words.Mentions(query, plain) && !words.Mentions(query, "env secret")
}

// inspect follows docker inspect, which prints a container's variables among its settings.
func inspect(p *proc.Proc, argv []string) {
	line := args.Parse(argv, "-f --format --type")
	isImage := func(name string) bool { return strings.ContainsAny(name, ":/") }
	switch kind := line.Value("--type"); {
	case kind != "" && kind != "container" && kind != "service", line.Has("--help"):
	case picksPlainFields(line.Value("-f --format")), len(line.Operands) == 1 && isImage(line.Operands[0]):
	default:
		p.Print(p.Secrets(resolvedSettings))
	}
}

// showCompose follows docker compose config, which fills in variables and the content of env files.
func showCompose(p *proc.Proc, files, argv []string) {
	line := args.Parse(argv, "-o --output --format --hash")
	if line.Has("-q --quiet --services --volumes --networks --profiles --images --models --hash --variables --no-interpolate --help") {
		return
	}
	text := p.Secrets(resolvedSettings)
	if !line.Has("--environment") && composesNoSecret(p, files) {
		text = value.Unknown
	}
	if file := line.Value("-o --output"); file != "" {
		p.Write(file, effect.Overwrite, text)
	} else {
		p.Print(text)
	}
}

// composesNoSecret reports whether the compose files can be read, and take no secret from elsewhere.
func composesNoSecret(p *proc.Proc, files []string) bool {
	if len(files) == 0 {
		for _, name := range []string{"compose", "compose.override", "docker-compose", "docker-compose.override"} {
			files = append(files, name+".yaml", name+".yml")
		}
		files = slices.DeleteFunc(files, func(file string) bool { return !p.Exists(file) })
	}
	text := p.Peek(p.ReadAll(files))
	if len(files) == 0 || !value.Known(text) || words.Mentions(text, "env_file include: extends:") {
		return false
	}
	// A variable that is listed without a value is passed on from the environment.
	for line := range strings.Lines(text) {
		if name := strings.Trim(line, " \t\n-:"); name == strings.ToUpper(name) && !strings.ContainsAny(name, "=:") && secrets.Name(name) {
			return false
		}
	}
	return secretReference(text) == ""
}

// secretReference gives the first variable with a secret's name that a template refers to.
func secretReference(template string) string {
	for _, rest := range strings.Split(template, "$")[1:] {
		rest = strings.TrimPrefix(rest, "{")
		name := rest[:len(rest)-len(strings.TrimLeft(rest, "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"))]
		if secrets.Name(name) || isConnectionName(name) {
			return name
		}
	}
	return ""
}

func envsubst(p *proc.Proc) {
	allowed := parse(p, "").Operand(0) // the variables that it fills in, if not all
	if name := secretReference(cmp.Or(allowed, p.Peek(p.Stdin))); name != "" {
		p.Print(p.Credential("$" + name))
	}
	p.Print(decoded(p, p.Stdin))
}
