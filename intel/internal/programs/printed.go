package programs

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/belay-hooks/belay/intel/effect"
	"github.com/belay-hooks/belay/intel/internal/args"
	"github.com/belay-hooks/belay/intel/internal/proc"
	"github.com/belay-hooks/belay/intel/internal/value"
	"github.com/belay-hooks/belay/internal/base/paths"
	"github.com/belay-hooks/belay/internal/base/secrets"
	"github.com/belay-hooks/belay/internal/base/words"
	"github.com/belay-hooks/belay/internal/host"
)

// Stores of secrets that programs print. Their lines are not known, so only a search that is plainly for something else passes.
const (
	otherEnvironment = "the environment of a container or of other processes"
	resolvedSettings = "the secret variables among a container's settings"
)

// printEnvironment prints every variable. Those of another machine hold secrets under any name.
func printEnvironment(p *proc.Proc) {
	if p.Machine != nil && !p.Machine.Throwaway {
		p.Print(p.Secrets(otherEnvironment))
	} else {
		p.Print(p.Secrets(proc.Environment))
	}
}

// hasLoadedSecrets reports whether p's variables may come from a secret file, or are another machine's.
func hasLoadedSecrets(p *proc.Proc) bool {
	if p.Machine != nil {
		return !p.Machine.Throwaway
	}
	readsSecret := func(e effect.Effect) bool { return e.Kind == effect.Read && e.Secret != "" }
	_, wrapped := wrapperNamed(p, "dotenv dotenvx env-cmd doppler infisical railway op direnv chamber")
	return wrapped || p.Steps(len(p.Effects)/32) && slices.ContainsFunc(p.Effects, readsSecret)
}

// withConnections takes the variables in text that hold a store's address for secrets, where they may be set.
func withConnections(p *proc.Proc, text string) string {
	return p.Replace(text, func(mark string, h value.Hole) string {
		if h.Unset && isConnectionName(strings.TrimPrefix(h.Name, "$")) && hasLoadedSecrets(p) {
			return p.Credential(h.Name)
		}
		return mark
	})
}

// namesNoSecret excuses a look at one setting, by its name.
func namesNoSecret(_ *proc.Proc, line args.Line) bool {
	name := last(line.Operands)
	return !secrets.Name(name) && !isConnectionName(strings.ToUpper(name))
}

// queriesNoSecret excuses a cloud's client that is asked for other fields than the secret ones.
func queriesNoSecret(_ *proc.Proc, line args.Line) bool {
	query := strings.ToLower(line.Value("--query"))
	picksNames := words.Fits("keys(* length(*", query)
	return query != "" && (picksNames || !words.Mentions(query, "environment value credentials token secret password connectionstring"))
}

// showsNoData excuses a look at Kubernetes secrets that leaves their data out.
func showsNoData(_ *proc.Proc, line args.Line) bool {
	format := line.Value("-o --output") + line.Value("--template")
	picksData := words.Mentions(strings.ReplaceAll(format, "metadata", ""), "data Data annotations")
	return line.Begins("get") && words.Mentions(format, ".metadata. .type") && !picksData
}

// readTree is ReadTree that also knows the folders in which programs keep their logins among other things.
func readTree(p *proc.Proc, word string) string {
	text := p.ReadTree(word)
	inHome, _ := paths.Of(p.Home).Below(p.Locate(word, true).Path, p.Home)
	isHosts := func(f *host.Facts) bool { return inHome == f.Dir || inHome == f.Data }
	if inHome != "" && (inHome == ".config" || slices.ContainsFunc(host.All(), isHosts)) {
		return p.Secrets("the logins in ~/" + inHome)
	}
	return text
}

// isConnectionName reports whether a variable holds the address of a store, which has its password in it.
func isConnectionName(name string) bool {
	stores := words.Mentions(name, "DATABASE DB_ POSTGRES MYSQL MONGO REDIS AMQP BROKER SMTP")
	return stores && words.Fits("*_URL *_URI *_DSN", name) || strings.HasSuffix(name, "CONNECTION_STRING")
}

// plainPrefixes start the names of variables that set up a runtime.
const plainPrefixes = "JAVA JVM PYTHON NODE GO CUDA NVIDIA LC LD XDG"

// searchSparesSecrets reports whether the lines that a search finds in one of the stores above are free of secrets.
func searchSparesSecrets(store, pattern string, line args.Line) bool {
	const near = 20 // lines, within which no other part of the settings starts
	if around, _ := strconv.Atoi(line.Value("-A -C --context")); around > near || line.Has("-v --invert-match") {
		return false
	}
	for _, name := range searchedNames(pattern) {
		name = strings.Trim(name, `=":`)
		upper := strings.ToUpper(name)
		if name == "" || afterSecrets(name) || isConnectionName(upper) || words.Has("URL URI DSN DATABASE DB REDIS POSTGRES", upper) {
			return false
		}
		wholeName := name == upper && (strings.Contains(strings.Trim(name, "_"), "_") || words.Has("PATH HOME PORT LANG TZ USER HOSTNAME", name))
		if !wholeName && !words.Has(plainPrefixes, strings.TrimSuffix(name, "_")) && (store == otherEnvironment || !picksPlainFields(name)) {
			return false
		}
	}
	return true
}

// picksPlainFields reports whether a template, filter or pattern is for parts of a container's settings other than its variables.
func picksPlainFields(query string) bool {
	const plain = "state status health network ipaddress mount volume port image name label id created restart cmd command entrypoint " +
		"workingdir user logpath hostconfig depends build memory exitcode architecture size digest keys " +
		"tty platform driver runtime pid args path oom error signal"
	query = strings.ToLower(query)
	return words.Mentions(query, plain) && sparesVariables(strings.ReplaceAll(query, ".[", "["))
}

// sparesVariables reports whether a query names neither a container's variables nor a part that has them in it.
func sparesVariables(query string) bool {
	query = strings.ToLower(query)
	fields := strings.FieldsFunc(query, func(r rune) bool { return r != '.' && !unicode.IsLetter(r) })
	if len(fields) > 0 && words.Has("range with", fields[0]) { // after which a dot is that part
		fields = slices.DeleteFunc(fields, func(field string) bool { return field == "." })
	}
	holdsVariables := func(field string) bool { return words.Fits(". config *.config *.spec *.containerspec", field) }
	return !words.Mentions(query, "env secret") && !slices.ContainsFunc(fields, holdsVariables)
}

// inspect follows docker inspect, which prints a container's variables among its settings.
func inspect(p *proc.Proc, argv []string) {
	line := args.Parse(argv, "-f --format --type")
	template := line.Value("-f --format")
	isImage := func(name string) bool { return strings.ContainsAny(name, ":/") }
	switch kind := line.Value("--type"); {
	case kind != "" && kind != "container" && kind != "service", line.Has("--help"):
	case strings.Contains(template, "{{") && sparesVariables(template), len(line.Operands) == 1 && isImage(line.Operands[0]):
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
