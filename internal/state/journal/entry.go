// Package journal keeps the record of what Belay saw and decided, as JSON Lines with secrets masked.
package journal

import (
	"cmp"
	"strings"
	"time"

	"github.com/belay-hooks/belay/event"
	"github.com/belay-hooks/belay/internal/base/secrets"
	"github.com/belay-hooks/belay/internal/base/words"
	"github.com/belay-hooks/belay/internal/state/config"
)

// Kind is what an entry records.
type Kind string

// The kinds of entry.
const (
	Decision Kind = "decision" // a verdict on a call
	Event    Kind = "event"    // something that needed none, such as a tool's result
	Turn     Kind = "turn"     // the totals at the end of a turn
)

// Entry is one line of the journal.
type Entry struct {
	Version int       `json:"v"`
	ID      string    `json:"id"`
	Time    time.Time `json:"time"`
	Kind    Kind      `json:"kind"`

	Host    string     `json:"host,omitempty"`
	Type    event.Type `json:"type,omitempty"`
	Native  string     `json:"native,omitempty"`
	Session string     `json:"session,omitempty"`
	Agent   string     `json:"agent,omitempty"`
	Project string     `json:"project,omitempty"`
	Cwd     string     `json:"cwd,omitempty"`
	Call    string     `json:"call,omitempty"` // the host's id of the tool call
	Tool    string     `json:"tool,omitempty"`
	Input   string     `json:"input,omitempty"` // the command, paths or arguments

	Verdict  string `json:"verdict,omitempty"`
	Rule     string `json:"rule,omitempty"`
	Subject  string `json:"subject,omitempty"`
	Reason   string `json:"reason,omitempty"`
	Instead  string `json:"instead,omitempty"`
	Source   string `json:"source,omitempty"`
	Code     string `json:"code,omitempty"`
	Observed bool   `json:"observed,omitempty"` // the verdict was recorded and not enforced
	Snapshot string `json:"snapshot,omitempty"`
	Micros   int64  `json:"latency_us,omitempty"`

	// PassedBy names what let a call pass that would have been held: see [ByGrant] and the others.
	PassedBy string  `json:"passed_by,omitempty"`
	Remedy   *Remedy `json:"remedy,omitempty"` // of a hold

	Lost    []string `json:"lost,omitempty"`    // the files whose work a call took away; Snapshot brings it back
	Masked  []string `json:"masked,omitempty"`  // the names of the secrets that were kept from the model
	Exposed []string `json:"exposed,omitempty"` // the names of those that could not be

	Failed bool   `json:"failed,omitempty"`
	Model  string `json:"model,omitempty"`
	Tokens Tokens `json:"tokens,omitzero"`
	Calls  int    `json:"calls,omitempty"`  // the tool calls of a turn
	Unseen int    `json:"unseen,omitempty"` // those among them that no hook saw
}

// How [Entry.PassedBy] starts. The code of a grant follows, or the id of an exception.
const (
	ByGrant     = "grant "
	ByException = "exception "
	ByOperator  = "operator"
	ByPause     = "pause"
)

// Remedy is what would pass a held call for good. It is worked out at the hold, since the disk changes
// afterwards and the journal keeps only the gist of a call.
type Remedy struct {
	Settings string        `json:"settings,omitempty"` // the user's file that the hook reads
	Rules    []config.Rule `json:"rules,omitempty"`
	Obstacle string        `json:"obstacle,omitempty"` // why there are no rules
}

// Tokens counts what a model read and wrote.
type Tokens struct {
	Input      int64 `json:"input"`
	Output     int64 `json:"output"`
	CacheRead  int64 `json:"cache_read,omitempty"`
	CacheWrite int64 `json:"cache_write,omitempty"`
}

// About starts an entry on a call. Prompts, replies, results and file content are left out.
func About(kind Kind, call event.Call) Entry {
	return Entry{
		ID: newID(), Kind: kind, Host: call.Host, Type: call.Type, Native: call.Native, Session: call.Session, Agent: call.Agent,
		Project: cmp.Or(call.Workspace, call.Cwd), Cwd: call.Cwd, Call: call.ID,
		Tool: call.Tool.Name, Input: Gist(call.Tool), Failed: call.Result != nil && call.Result.Failed,
	}
}

// With adds a verdict to the entry.
func (e Entry) With(v event.Verdict) Entry {
	e.Verdict, e.Rule, e.Subject, e.Reason = v.Decision.String(), v.Rule, v.Subject, v.Reason
	e.Instead, e.Source, e.Code = v.Instead, v.Source, v.Code
	return e
}

// Held reports whether the entry's verdict is an ask or a denial.
func (e Entry) Held() bool {
	return e.Verdict == event.Ask.String() || e.Verdict == event.Deny.String()
}

// Gist is the part of a tool's input by which a person knows the call. It is not masked.
func Gist(tool event.Tool) string {
	switch tool.Kind {
	case event.MCP, event.Other:
		return string(tool.Input)
	case event.Code:
		return tool.Content
	case event.Patch:
		var headers []string
		for line := range strings.Lines(tool.Content) {
			if strings.HasPrefix(line, "+++ ") || strings.HasPrefix(line, "*** ") && strings.Contains(line, ": ") {
				headers = append(headers, strings.TrimSpace(line[4:]))
			}
		}
		return strings.Join(headers, ", ")
	}
	return cmp.Or(tool.Command, strings.TrimSpace(tool.Pattern+" "+strings.Join(tool.Paths, " ")+strings.Join(tool.URLs, " ")))
}

// Masked makes text fit to store: short, and free of secrets.
func Masked(text string) string {
	// Masking sees well past the cut, so that it knows a secret which straddles it.
	const kept, scanned = 2 << 10, 16 << 10
	return words.Cut(secrets.Mask(words.Cut(text, scanned)), kept)
}

func (e *Entry) clean() {
	for _, text := range []*string{&e.Input, &e.Subject, &e.Reason, &e.Instead} {
		if *text != "" {
			*text = Masked(*text)
		}
	}
	for _, name := range []*string{&e.Host, &e.Native, &e.Session, &e.Agent, &e.Project, &e.Cwd, &e.Call, &e.Tool, &e.Rule, &e.Model} {
		*name = words.Cut(*name, 1<<10)
	}
}
