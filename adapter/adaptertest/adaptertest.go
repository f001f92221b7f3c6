// Package adaptertest checks an adapter against the contract of package adapter.
package adaptertest

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/belay-hooks/belay/adapter"
	"github.com/belay-hooks/belay/event"
)

// Check reports every way in which a breaks the contract, or nil. shell must give the native
// event that comes before a shell command runs, and unknown is a well-formed event that a does
// not handle. No command is run.
func Check(a adapter.Adapter, shell func(command string) []byte, unknown []byte) error {
	c := checker{a: a}
	if a.Framework() == "" || a.Label() == "" {
		c.failf("Framework and Label must not be empty")
	}
	c.try("a shell call", func() { c.commands(shell) })
	c.try("an unknown event", func() {
		if _, known := a.Normalize(unknown); known {
			c.failf("Normalize must report false for an unknown event")
		}
		if a.Blocking("no event has this name") {
			c.failf("Blocking must report false for an unknown event")
		}
	})
	whole := strings.TrimSpace(string(shell("ls")))
	for _, bad := range []string{"", "\x00\xff", whole[:len(whole)/2]} {
		c.try(fmt.Sprintf("the input %q", bad), func() { c.unreadable(bad) })
	}
	c.try("a verdict", func() {
		call, _ := a.Normalize([]byte(whole))
		c.replies("a shell call", call)
	})
	c.try("a verdict on an empty call", func() { c.replies("an empty call", event.Call{}) })
	return errors.Join(c.faults...)
}

type checker struct {
	a      adapter.Adapter
	faults []error
}

func (c *checker) failf(format string, args ...any) {
	c.faults = append(c.faults, fmt.Errorf(format, args...))
}

func (c *checker) try(what string, check func()) {
	defer func() {
		if cause := recover(); cause != nil {
			c.failf("the adapter panics on %s: %v", what, cause)
		}
	}()
	check()
}

func (c *checker) commands(shell func(string) []byte) {
	for _, command := range []string{"ls -la", "echo \"a\\b\" 'é' <in &&\n\tpwd # \u2028"} {
		call, known := c.a.Normalize(shell(command))
		switch {
		case !known || call.Fault != "":
			c.failf("Normalize cannot read the call of %q (known: %t, fault: %q)", command, known, call.Fault)
		case call.Type != event.PreAction || call.Tool.Kind != event.Shell:
			c.failf("a shell call must have type pre_action and a tool of kind shell, not %q and %q", call.Type, call.Tool.Kind)
		case call.Tool.Command != command:
			c.failf("the command %q came out as %q", command, call.Tool.Command)
		case !c.a.Blocking(call.Native):
			c.failf("Blocking(%q) is false, so no shell call would be judged", call.Native)
		}
	}
}

func (c *checker) unreadable(input string) {
	if call, known := c.a.Normalize([]byte(input)); !known || call.Fault == "" {
		c.failf("the unreadable input %q would be let through: give a call with a Fault, and true", input)
	}
}

func (c *checker) replies(what string, call event.Call) {
	allow := c.a.Reply(call, event.Verdict{})
	for _, decision := range []event.Decision{event.Ask, event.Deny} {
		tame := c.a.Reply(call, event.Verdict{Decision: decision, Reason: "why"})
		wild := c.a.Reply(call, event.Verdict{Decision: decision, Reason: "\"why\"\n\\ \x1b[2J"})
		switch {
		case tame.Exit == allow.Exit && tame.Stdout == allow.Stdout:
			c.failf("%s on %s has the exit code and stdout of an allow", decision, what)
		case json.Valid([]byte(tame.Stdout)) && !json.Valid([]byte(wild.Stdout)):
			c.failf("quotes in the reason spoil the JSON of %s on %s", decision, what)
		case strings.Contains(wild.Stdout+wild.Stderr, "\x1b"):
			c.failf("control characters pass into %s on %s: word it with adapter.Message", decision, what)
		}
	}
}
