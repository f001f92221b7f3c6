package config

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/belay-hooks/belay/intel/effect"
	"github.com/belay-hooks/belay/internal/base/words"
)

// takeRules reads the [[rule]] tables of one file.
func (l *loader) takeRules(raw any, origin Origin) {
	tables, ok := raw.([]map[string]any)
	if inline, isArray := raw.([]any); isArray {
		ok = true
		for _, element := range inline {
			table, isTable := element.(map[string]any)
			tables, ok = append(tables, table), ok && isTable
		}
	}
	if !ok {
		l.fail(origin.Errorf("each rule starts with [[rule]], in double brackets"))
		return
	}
	file := string(origin.Layer)
	if len(l.including) > 0 {
		file = strings.TrimSuffix(filepath.Base(origin.Name), ".toml")
	}
	for i, table := range tables {
		rule, err := l.parseRule(table, origin.at(strconv.Itoa(i)))
		if err != nil {
			l.fail(err)
			return
		}
		rule.ID = cmp.Or(rule.ID, fmt.Sprintf("%s-rule-%d", file, i+1))
		l.Rules = append(l.Rules, rule)
	}
}

func (l *loader) parseRule(table map[string]any, origin Origin) (Rule, error) {
	r := Rule{Origin: origin}
	var verdict string
	fields := map[string]binding{
		"id": text(&r.ID), "verdict": choice(&verdict, "allow", "warn", "ask", "deny"), "overrides": text(&r.Overrides),
		"program": text(&r.Program), "args": list(&r.Args), "command": text(&r.Command),
		"tool": text(&r.Tool), "input": text(&r.Input).checked(jsonObject),
		"paths": pathList(list(&r.Paths)).checked(globs), "hosts": hostList(list(&r.Hosts)), "branches": branchList(list(&r.Branches)),
		"effects": list(&r.Effects).checked(effectKinds), "context": contextTable(&r.Context),
		"projects": pathList(list(&r.Projects)).checked(anchored),
		"message":  text(&r.Message), "instead": text(&r.Instead), "holds": list(&r.Holds), "passes": list(&r.Passes),
	}
	for _, name := range slices.Sorted(maps.Keys(table)) {
		field, known := fields[name]
		if !known {
			hint := words.Hint(name, slices.Sorted(maps.Keys(fields)))
			if hint == "" {
				hint = ": a setting belongs above the first [[rule]]"
			}
			return r, origin.at(name).Errorf("unknown key %q in a rule%s", name, hint)
		}
		if err := field.set(table[name]); err != nil {
			return r, origin.at(name).Errorf("%s %v", name, err)
		}
		l.flaw(origin.at(name), name, field.flaw(table[name]))
	}
	if r.Verdict.UnmarshalText([]byte(verdict)) != nil {
		return r, origin.Errorf(`this rule has no verdict: add one, such as verdict = "ask"`)
	}
	if err := r.checkComplete(); err != nil {
		return r, err
	}
	r.Tool = strings.TrimSpace(r.Tool)
	r.splitProgram()
	key, flaw := r.flaw()
	l.flaw(origin.at(key), key, flaw)
	return r, nil
}

func (r Rule) checkComplete() error {
	switch {
	case r.Args != nil && r.Program == "":
		return r.OriginOf("args").Errorf(`args needs a program: add one, or "*" for any`)
	case r.Input != "" && r.Tool == "":
		return r.OriginOf("input").Errorf(`input needs a tool: add one, or "*" for any`)
	case r.Overrides+r.Program+r.Command+r.Tool == "" && !r.OnEffects() && len(r.Context) == 0:
		return r.Origin.Errorf("this rule matches nothing: add overrides, program, command, tool, paths, hosts, branches, effects or context")
	}
	return nil
}

func jsonObject(text string) error {
	if json.Unmarshal([]byte(text), &map[string]json.RawMessage{}) != nil {
		return errors.New(`must be a JSON object, such as '{"name": "test"}'`)
	}
	return nil
}

// contextTable is a table of patterns, by the name of a variable or of a tool's setting.
func contextTable(p *map[string]string) field[map[string]string] {
	settings := []string{
		effect.Folder, effect.KubeContext, effect.KubeNamespace, effect.TerraformWorkspace, effect.DockerContext, effect.CloudProject,
	}
	return field[map[string]string]{value: p, parse: func(raw any) (map[string]string, error) {
		table, ok := raw.(map[string]any)
		patterns := map[string]string{}
		for _, name := range slices.Sorted(maps.Keys(table)) {
			pattern, isText := table[name].(string)
			patterns[name], ok = pattern, ok && isText
			if !slices.Contains(settings, name) && (name != strings.ToUpper(name) || strings.ContainsAny(name, "$= -")) {
				return nil, fmt.Errorf("has %q%s: name a variable in capitals, or one of %s",
					name, words.Hint(name, settings), strings.Join(settings, ", "))
			}
		}
		if !ok {
			return nil, errors.New(`must be a table of text, such as { AWS_PROFILE = "prod*" }`)
		}
		return patterns, nil
	}}
}

func effectKinds(names []string) error {
	var kind string
	known := choice(&kind, "read", "write", "delete", "change-mode", "git-discard", "git-rewrite", "push", "destroy", "publish",
		"spend", "send", "reveal", "run-downloaded", "system", "unguard", "unknown")
	for i, name := range names {
		if err := known.set(name); err != nil {
			return err
		}
		names[i] = kind
	}
	return nil
}
