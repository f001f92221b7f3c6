package event

import (
	"encoding/json"
	"fmt"
	"slices"
)

// Decision is how strictly a call is treated. A greater value is stricter.
type Decision int

// The decisions, from the mildest.
const (
	Allow Decision = iota // no objection, and no output
	Warn                  // the call runs, and the user sees a notice
	Ask                   // a person decides
	Deny
)

var decisionNames = [...]string{"allow", "warn", "ask", "deny"}

// Holds reports whether the call is kept from running by itself.
func (d Decision) Holds() bool { return d >= Ask }

func (d Decision) String() string {
	if d < Allow || d > Deny {
		return fmt.Sprintf("Decision(%d)", int(d))
	}
	return decisionNames[d]
}

// MarshalText gives the decision's name.
func (d Decision) MarshalText() ([]byte, error) { return []byte(d.String()), nil }

// UnmarshalText accepts "allow", "warn", "ask" and "deny".
func (d *Decision) UnmarshalText(text []byte) error {
	i := slices.Index(decisionNames[:], string(text))
	if i < 0 {
		return fmt.Errorf("%q is not a verdict: use allow, warn, ask or deny", text)
	}
	*d = Decision(i)
	return nil
}

// Verdict is the answer to a call. The zero value allows it.
type Verdict struct {
	Decision Decision `json:"decision"`
	Subject  string   `json:"subject,omitempty"` // the part of the call that is objected to
	Reason   string   `json:"reason,omitempty"`  // what would be lost
	Rule     string   `json:"rule,omitempty"`
	Instead  string   `json:"instead,omitempty"` // a safer way
	Source   string   `json:"source,omitempty"`  // "local", or the remote guard's name

	// Code lets a person pass this call once, on a host that cannot ask.
	Code string `json:"code,omitempty"`
	// Approved is set when a remote guard's operator approved this very call.
	Approved bool `json:"approved,omitempty"`
	// Rewrite, when set, is what must run in place of the call's own input.
	Rewrite *Rewrite `json:"rewrite,omitempty"`
}

// Rewrite replaces a tool's command, or its whole input in the host's own shape.
type Rewrite struct {
	Command string          `json:"command,omitempty"`
	Input   json.RawMessage `json:"input,omitempty"`
}
