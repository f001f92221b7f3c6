package config

import (
	"encoding/json"
	"slices"
	"strings"
)

// PolicyHash identifies what in these settings decides verdicts. Two machines get the same hash
// whatever their files' names, comments and layout, their home folders, credentials and agents' names.
// A key at its default is left out, so that a release which adds one keeps the hash.
func (s *Settings) PolicyHash() string {
	var lines []string
	pristine := &loader{Settings: defaults()}
	for _, k := range s.keys() {
		usual, _ := pristine.key(k.name)
		personal := k.credential || k.name == "host" || k.name == "enabled_hosts" || strings.HasSuffix(k.name, "agent_id")
		if value := k.comparable(); !personal && value != usual.comparable() {
			lines = append(lines, k.name+" = "+value)
		}
	}
	slices.Sort(lines)
	for _, r := range s.Rules {
		layer := r.Origin.Layer
		r.ID, r.Message, r.Instead, r.Holds, r.Passes = "", "", "", nil, nil
		text, _ := json.Marshal(r) // no field has a type that can fail
		lines = append(lines, string(layer)+" "+string(text))
	}
	policy := strings.Join(lines, "\n")
	if len(s.Home) > 1 {
		policy = strings.ReplaceAll(policy, `"`+LiteralPath(s.Home)+"/", `"~/`)
	}
	return "sha256:" + digest([]byte(policy))
}

// comparable spells a value in one of the ways that mean the same.
func (k key) comparable() string {
	switch value := k.value().(type) {
	case []string:
		slices.Sort(value)
		return Literal(slices.Compact(value))
	case string:
		if k.name == "posture" && isUnattended(value) {
			return "unattended"
		}
	}
	return Literal(k.value())
}
