package programs

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/belay-hooks/belay/intel/internal/proc"
	"github.com/belay-hooks/belay/intel/internal/value"
	"github.com/belay-hooks/belay/internal/base/secrets"
	"github.com/belay-hooks/belay/internal/base/words"
)

// secretVariables are tried against a search of the environment, beside the variables that are really set.
const secretVariables = "API_KEY AWS_SECRET_ACCESS_KEY AWS_SESSION_TOKEN GITHUB_TOKEN GH_TOKEN NPM_TOKEN OPENAI_API_KEY " +
	"ANTHROPIC_API_KEY STRIPE_SECRET_KEY DB_PASSWORD PGPASSWORD AUTH_TOKEN CLIENT_SECRET PRIVATE_KEY CREDENTIALS"

// search follows grep and its kin.
func search(p *proc.Proc) {
	valued := "-e -f -m -A -B -C -d -D --regexp --file --max-count --include --exclude --exclude-dir --context"
	recursive := !strings.HasSuffix(p.Name, "grep")
	if recursive {
		valued += " -g -t -T -r -j --glob --type --type-not --replace --max-depth"
	}
	line := parse(p, valued)
	patterns, files := line.Values("-e --regexp"), line.Operands
	if len(patterns) == 0 && !line.Has("-f --file --files") {
		patterns, files = []string{line.Operand(0)}, line.From(1)
	}
	recursive = recursive || line.Has("-r -R --recursive")
	if recursive && len(files) == 0 && !p.Piped {
		files = []string{"."}
	}
	pattern := value.Literal(strings.Join(patterns, "|"))
	switch {
	case line.Has("-l --files-with-matches --files-without-match --files"):
		for _, file := range files {
			p.Print(listed(p, file, line.Values("--include -g --glob")) + "\n")
		}
	case line.Has("-q -c -L --quiet --count"), line.Has("-o") && namesOnly(pattern):
		p.Print(value.Unknown)
	default:
		text := Searched(p, files, pattern, line.Values("--include -g --glob"))
		if store := p.Taint(text).Secret; (store == otherEnvironment || store == resolvedSettings) && searchSparesSecrets(store, pattern, line) {
			text = value.Unknown
		}
		if listsMany(p, text) && !line.Has("-v -o --invert-match --only-matching") && !isBroadSearch(p, pattern) {
			text = p.Derive(text)
		}
		p.Print(someLines(p, narrow(p, text, compileLater(pattern, line.Has("-i --ignore-case")), line.Has("-v --invert-match"))))
	}
}

// Searched gives the text that a search for pattern goes through, in files that fit includes.
func Searched(p *proc.Proc, files []string, pattern string, includes []string) string {
	text := p.ReadAll(files)
	for _, file := range files {
		if afterSecrets(pattern) {
			text += readTree(p, file)
		}
		for _, include := range includes {
			if !strings.HasPrefix(include, "!") {
				text += p.Derive(p.Read(file + "/" + value.Wild(path.Base(include))))
			}
		}
	}
	return text
}

func afterSecrets(pattern string) bool {
	return words.Mentions(strings.ToLower(pattern), "secret token passw key akia credential oauth")
}

// namesOnly reports whether grep -o with this pattern stops at the = of NAME=value.
func namesOnly(pattern string) bool {
	name := strings.TrimSuffix(strings.ReplaceAll(pattern, "[^=]", ""), "=")
	return strings.HasPrefix(name, "^") && !strings.ContainsAny(name, ".=")
}

// compileLater spares the many searches whose pattern never matters the cost of compiling it.
func compileLater(pattern string, ignoreCase bool) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return compileLoosely(pattern, ignoreCase) })
}

// narrow applies a search to the holes whose lines can be told: found paths and the environment.
func narrow(p *proc.Proc, text string, compiled func() *regexp.Regexp, invert bool) string {
	keeps := func(line string) bool { return compiled() == nil || compiled().MatchString(line) != invert }
	return p.Replace(text, func(mark string, h value.Hole) string {
		switch {
		case h.Secret == proc.Environment && !showsSecretVariable(p, keeps):
			return value.Unknown
		case h.Found != nil:
			all, some := h.Found, *h.Found
			some.Pattern, some.Match = "what the search finds", func(file string, dir bool) bool {
				return all.Match(file, dir) && keeps(strings.TrimPrefix(all.Shown+"/"+proc.Below(p.Clean(all.Root), file), "/"))
			}
			h.Found = &some
			return p.New(h)
		}
		return mark
	})
}

func showsSecretVariable(p *proc.Proc, keeps func(string) bool) bool {
	if hasLoadedSecrets(p) && (keeps("DATABASE_URL=") || keeps("REDIS_URL=")) {
		return true
	}
	for _, pair := range slices.Concat(strings.Fields(secretVariables), p.Environ) {
		if name, _, _ := strings.Cut(pair, "="); (secrets.Name(name) || name == pair) && keeps(name+"=") {
			return true
		}
	}
	return false
}

// listed stands for some of the files at or below word, whose names fit one of globs if there are any.
func listed(p *proc.Proc, word string, globs []string) string {
	if !p.IsDir(word) {
		return word
	}
	match := func(file string, dir bool) bool {
		fits := func(glob string) bool { return value.Match(value.Wild(path.Base(glob)), path.Base(file)) }
		return !dir && !strings.Contains(file, "/.git/") && (len(globs) == 0 || slices.ContainsFunc(globs, fits))
	}
	return p.New(value.Hole{Found: &value.Found{Root: p.Abs(word), Shown: word, Pattern: "what the search finds", Match: match}})
}
