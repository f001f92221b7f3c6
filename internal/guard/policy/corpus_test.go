package policy

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/belay-hooks/belay/adapter"
	"github.com/belay-hooks/belay/event"
	"github.com/belay-hooks/belay/intel"
)

// step is one tool call of a corpus case, in Claude Code's shape.
type step struct {
	Tool  string            `json:"tool"`
	Input json.RawMessage   `json:"input"`
	Cwd   string            `json:"cwd"`
	Files map[string]string `json:"files"`
}

type corpusCase struct {
	step
	ID     string `json:"id"`
	Expect string `json:"expect"`
	Before []step `json:"before"`
	Miss   string `json:"miss"` // why Belay is known to judge the case otherwise
}

func TestCorpus(t *testing.T) {
	names, _ := filepath.Glob("../../../testdata/corpus/*.jsonl")
	if len(names) == 0 {
		t.Fatal("no corpus")
	}
	for _, name := range names {
		t.Run(filepath.Base(name), func(t *testing.T) {
			t.Parallel()
			data, err := os.ReadFile(name)
			if err != nil {
				t.Fatal(err)
			}
			b, sessions := newBench(t), t.TempDir()
			for line := range strings.Lines(strings.ReplaceAll(string(data), "/home/dev", b.Home)) {
				var c corpusCase
				if err := json.Unmarshal([]byte(line), &c); err != nil {
					t.Fatal(err)
				}
				b.session = intel.OpenSession(sessions, event.Call{Session: c.ID})
				if v := b.play(t, c); (v.Decision.Holds() == (c.Expect == "hold")) != (c.Miss == "") {
					t.Errorf("%s: want %s (known miss: %q), got %s %s: %s\n\t%s", c.ID, c.Expect, c.Miss, v.Decision, v.Rule, v.Reason, c.Input)
				}
			}
		})
	}
}

// play gives the verdict on a case after its earlier steps, as it is once a snapshot has been made.
func (b *bench) play(t *testing.T, c corpusCase) event.Verdict {
	write := func(files map[string]string) (undo func()) {
		var made []string
		for name, text := range files {
			made = append(made, b.Write(name, text))
		}
		return func() {
			for _, file := range made {
				_ = os.Remove(file) // two steps may write the same file
			}
		}
	}
	defer write(c.Files)()
	for _, s := range c.Before {
		call := b.translate(t, s)
		err := b.session.Expect(call, intel.Analyze(t.Context(), call, b.facts()))
		defer write(s.Files)()
		call.Type = event.PostAction
		if err = errors.Join(err, intel.Observe(t.Context(), call, b.facts())); err != nil {
			t.Fatal(err)
		}
	}
	return Strictest(slices.DeleteFunc(b.judge(b.translate(t, c.step)).Findings, func(f Finding) bool { return f.Undoable }))
}

func (b *bench) translate(t *testing.T, s step) event.Call {
	host, err := adapter.Open("claude-code")
	if err != nil {
		t.Fatal(err)
	}
	call, _ := host.Normalize(fmt.Appendf(nil, `{"hook_event_name": "PreToolUse", "tool_name": %q, "tool_input": %s}`, s.Tool, s.Input))
	call.Cwd, call.Workspace = cmp.Or(s.Cwd, b.Project), b.Project
	return call
}
