package config

import (
	"errors"
	"fmt"
	"regexp"
	"regexp/syntax"
)

// Masking are the settings for secrets in the results of tools.
type Masking struct {
	Enabled bool
	// More names further secrets, and every layer adds to it. Exempt names what is no secret.
	More, Exempt Secrets
}

// Secrets names secrets by where they are kept, or by their form.
type Secrets struct {
	Files, Variables []string // globs
	Patterns         []string // regular expressions
}

func defaultMasking() Masking { return Masking{Enabled: true} }

func (m *Masking) keys() []key {
	return []key{
		{name: "masking.enabled", field: safeguard(&m.Enabled), help: "keep the secrets in a tool's result from the model"},
		{name: "masking.files", field: growingList(&m.More.Files).checked(globs), help: "more files that hold secrets"},
		{name: "masking.variables", field: growingList(&m.More.Variables).checked(globs), help: "more names whose values are secret"},
		{name: "masking.patterns", field: growingList(&m.More.Patterns).checked(expressions), help: "regular expressions for more secrets"},
		{name: "masking.exempt_files", field: list(&m.Exempt.Files).checked(globs), help: "files whose values are not masked"},
		{name: "masking.exempt_variables", field: list(&m.Exempt.Variables).checked(globs), help: "names whose values are not masked"},
		{name: "masking.exempt_patterns", field: list(&m.Exempt.Patterns).checked(expressions),
			help: "regular expressions for values that are not masked"},
	}
}

// expressions never quotes a pattern, which may be a secret spelled out.
func expressions(patterns []string) error {
	for i, pattern := range patterns {
		compiled, err := regexp.Compile(pattern)
		if bad, ok := errors.AsType[*syntax.Error](err); ok {
			return fmt.Errorf("has a malformed regular expression at position %d: %s", i+1, bad.Code)
		}
		if err != nil || compiled.MatchString("") {
			return fmt.Errorf("has a regular expression at position %d that matches empty text: make it ask for something", i+1)
		}
	}
	return nil
}
