package cli

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/belay-hooks/belay/internal/base/files"
	"github.com/belay-hooks/belay/internal/guard/judge"
	"github.com/belay-hooks/belay/internal/host/edit"
	"github.com/belay-hooks/belay/internal/state/config"
)

// addExceptions appends rules to the user's file, which it makes from the settings in force if need be.
// It gives that file, or "" if the settings had the rules already.
func (a *app) addExceptions(rules []config.Rule) (file string, err error) {
	s, _ := a.settings() // a mistake is met again under the lock
	held, err := files.Lock(filepath.Join(s.StateDir, "settings.lock"), time.Minute)
	if err != nil {
		return "", err
	}
	defer held.Close()
	if s, err = a.settings(); err != nil {
		return "", errors.New("no exception was added, because the settings have a mistake: mend it first")
	}
	if rules = missingRules(s, rules); len(rules) == 0 {
		return "", nil
	}
	if _, err := s.Create(); err != nil {
		return "", err
	}
	content, err := os.ReadFile(s.File)
	if err == nil {
		content, err = withRules(content, rules)
	}
	if err == nil { // settings that do not load would have every call refused
		_, err = judge.LoadSettings(config.Sources{Flags: config.Flags{Config: a.Config, EnvFile: a.EnvFile}, Content: content})
	}
	if err == nil {
		err = files.Rewrite(s.File, content, 0o600)
	}
	if err != nil {
		return "", fmt.Errorf("%s is unchanged: %w", s.File, err)
	}
	return s.File, nil
}

// missingRules gives those of rules that the settings lack.
func missingRules(s *config.Settings, rules []config.Rule) []config.Rule {
	return slices.DeleteFunc(slices.Clone(rules), func(r config.Rule) bool {
		return slices.ContainsFunc(s.Rules, func(other config.Rule) bool { return ruleKey(other) == ruleKey(r) })
	})
}

// ruleKey is the same for rules that differ only in their names.
func ruleKey(r config.Rule) string {
	r.ID = ""
	text, _ := json.Marshal(r) // no field has a type that can fail
	return string(text)
}

func withRules(content []byte, rules []config.Rule) ([]byte, error) {
	doc, err := edit.Parse(edit.TOML{}, content)
	if err != nil {
		return nil, err
	}
	for _, r := range rules {
		if err := doc.Append(edit.Path{"rule"}, tableOf(r)); err != nil {
			return nil, err
		}
	}
	return doc.Bytes(), nil
}

func tableOf(r config.Rule) edit.Table {
	var table, context edit.Table
	add := func(key string, value any, given bool) {
		if given {
			table = table.With(key, value)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(r.Context)) {
		context = context.With(name, r.Context[name])
	}
	add("verdict", r.Verdict.String(), true)
	add("overrides", r.Overrides, r.Overrides != "")
	add("program", r.Program, r.Program != "")
	add("args", r.Args, r.Args != nil)
	add("command", r.Command, r.Command != "")
	add("tool", r.Tool, r.Tool != "")
	add("input", r.Input, r.Input != "")
	add("effects", r.Effects, len(r.Effects) > 0)
	add("paths", r.Paths, len(r.Paths) > 0)
	add("hosts", r.Hosts, len(r.Hosts) > 0)
	add("branches", r.Branches, len(r.Branches) > 0)
	add("projects", r.Projects, len(r.Projects) > 0)
	add("context", context, len(context) > 0)
	return table
}

func (a *app) printRules(indent string, rules []config.Rule) error {
	text, err := withRules(nil, rules)
	for line := range strings.Lines(string(text)) {
		a.say("%s", strings.TrimRight(indent+line, " \n"))
	}
	return err
}
