package config

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/belay-hooks/belay/internal/base/dotenv"
	"github.com/belay-hooks/belay/internal/base/files"
)

// readEnvironment gives one value for each key that the environment or the env file sets.
func (l *loader) readEnvironment(envFile string) []given {
	l.envFile = l.readEnvFile(cmp.Or(envFile, l.Getenv("CLAWSENTRY_ENV_FILE")))
	if len(l.envFile) == 0 && !slices.ContainsFunc(l.Environ, maySetKey) {
		return nil
	}
	var values []given
	for _, k := range l.table() {
		if v, ok := l.firstSet(k.variables()); ok {
			v.name = k.name
			values = append(values, v)
		}
	}
	return values
}

// maySetKey knows the starts of the names of all keys' variables. Windows ignores their case.
func maySetKey(variable string) bool {
	start, _, _ := strings.Cut(variable, "_")
	return slices.ContainsFunc([]string{"BELAY", "DASHCLAW", "CS", "A3S"}, func(known string) bool { return strings.EqualFold(start, known) })
}

// Variable looks up a variable that is no setting, in the environment and then in the env file.
func (s *Settings) Variable(name string) string {
	fromFile, _ := s.envFile[name].raw.(word)
	return cmp.Or(s.Getenv(name), string(fromFile))
}

func (l *loader) firstSet(names []string) (given, bool) {
	for _, name := range names {
		if value := strings.TrimSpace(l.Getenv(name)); value != "" {
			return given{raw: word(value), origin: Origin{Layer: Environment, Name: name}}, true
		}
	}
	for _, name := range names {
		if v, ok := l.envFile[name]; ok {
			return v, true
		}
	}
	return given{}, false
}

func (l *loader) readEnvFile(path string) map[string]given {
	if path == "" {
		return nil
	}
	data, err := files.Read(path, maxFileSize)
	if err != nil {
		l.fail(fmt.Errorf("cannot read the env file: %w", err))
	}
	variables, malformed := dotenv.Parse(data)
	if len(malformed) > 0 {
		l.fail(fmt.Errorf("%s:%d: expected NAME=value on one line of UTF-8 text", path, malformed[0]))
	}
	values := map[string]given{}
	for _, v := range variables {
		if v.Value != "" {
			origin := Origin{Layer: EnvFile, Name: fmt.Sprintf("%s at %s:%d", v.Name, path, v.Line)}
			values[v.Name] = given{raw: word(v.Value), origin: origin}
		}
	}
	return values
}

// supplyCredentials takes from the environment the credentials that no file gives.
func (l *loader) supplyCredentials(environment []given) {
	for _, v := range environment {
		if k, _ := l.key(v.name); k.credential && k.field.get() == "" {
			l.set([]given{v})
		}
	}
}

// tightenByEnvironment never fails, or a repository could stop all work with one bad variable.
func (l *loader) tightenByEnvironment(environment []given) {
	for _, v := range environment {
		if result, err := l.tighten(v); err != nil {
			l.notice(v.origin.Errorf("ignored: %s %v", v.name, err))
		} else if result == refused && l.Origin(v.name).Layer != Flag {
			l.notice(v.origin.Errorf("ignored: the environment can only tighten the settings; set %s in %s", v.name, l.File))
		}
	}
}
