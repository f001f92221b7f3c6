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
		if value := s.comparable(k); !personal && value != s.comparable(usual) {
			lines = append(lines, k.name+" = "+value)
		}
	}
	slices.Sort(lines)
	for _, r := range s.Rules {
		layer := r.Origin.Layer
		r.ID, r.Message, r.Instead, r.Holds, r.Passes = "", "", "", nil, nil
		text, _ := json.Marshal(r) // no field has a type that can fail
		lines = append(lines, string(layer)+" "+s.homeless(string(text)))
	}
	return "sha256:" + digest([]byte(strings.Join(lines, "\n")))
}

// homeless spells the home folder as ~ wherever a quoted path starts with it.
func (s *Settings) homeless(text string) string {
	if len(s.Home) <= 1 {
		return text
	}
	return strings.ReplaceAll(text, `"`+LiteralPath(s.Home)+"/", `"~/`)
}

// comparable spells a key's value in one of the ways that mean the same.
func (s *Settings) comparable(k key) string {
	switch value := k.value().(type) {
	case []string:
		for i, item := range value {
			value[i] = s.homeless(Literal(item))
		}
		if !k.fileOnly { // the order of a command's words matters
			slices.Sort(value)
		}
		return strings.Join(value, ", ")
	case string:
		if k.name == "posture" && isUnattended(value) {
			return "unattended"
		}
	}
	return Literal(k.value())
}
