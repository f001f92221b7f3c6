package setup

import (
	"slices"
	"testing"

	"github.com/belay-hooks/belay/adapter"
	"github.com/belay-hooks/belay/internal/host/edit"
)

func TestTrustHashIsCodexOwn(t *testing.T) {
	e := Entry{Event: "PreToolUse", Matcher: "*", Fields: map[string]any{
		"type": "command", "command": "/home/dev/bin/guard pre", "timeout": 10.0, "onFailure": "block", "unknown": 1.0,
	}}
	if got := trustHash(e); got != "sha256:9ba858f397c65798cd8728bcc576e80137d97e16d4ac861f6315ac4e4ce74345" {
		t.Error(got)
	}
}

func TestJoinThenSplit(t *testing.T) {
	words := []string{"/a b/it's $HOME/`x`/é", "--flag", "", `\n*;~`}
	if c := Split(Join(words), []string{"HOME=/h"}); !c.Simple || !slices.Equal(c.Words, words) {
		t.Errorf("%s reads as %+v", Join(words), c)
	}
	for _, line := range []string{"a; b", "a | b", "A=1 a", "a > f", "a $(b)", "a <(b)", "a $B", "a '", ""} {
		if Split(line, nil).Simple {
			t.Errorf("%q counts as simple", line)
		}
	}
}

func TestOnlyPretoolIsWiredToBlockingEvents(t *testing.T) {
	for _, h := range All() {
		a, err := adapter.Open(h.Adapter())
		if err != nil {
			t.Fatal(err)
		}
		for _, w := range h.Wiring {
			_, known := a.Normalize([]byte(`{"hook_event_name": "` + w.Event + `", "hook": "` + w.Event + `"}`))
			if !known || w.Program != Probe && a.Blocking(w.Event) != (w.Program == Pretool || w.Backstop) {
				t.Errorf("%s: %v does not fit its adapter", h.Name, w)
			}
		}
	}
}

func TestOnlyTheAdministratorCanAllowManagedHooksOnly(t *testing.T) {
	doc, err := edit.Parse(edit.JSON{}, []byte(`{"allowManagedHooksOnly": true}`))
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		setting, entry Scope
		skipped        bool
	}{{Managed, User, true}, {Managed, Managed, false}, {Project, User, false}} {
		e := Entry{Host: claude, Scope: c.entry, Fields: map[string]any{"type": "command", "command": "pretool"}}
		v := &View{Host: claude, Layers: []Layer{{&File{Doc: doc}, c.setting}}, Entries: []Entry{e}}
		if flaw := claude.Conduct.Skips(v, e); (flaw != nil) != c.skipped {
			t.Errorf("a %s setting and a %s entry: got %+v", c.setting, c.entry, flaw)
		}
	}
}
