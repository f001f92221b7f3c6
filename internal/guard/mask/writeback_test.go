package mask

import (
	"slices"
	"strings"
	"testing"

	"github.com/belay-hooks/belay/event"
	"github.com/belay-hooks/belay/intel"
)

func TestWritten(t *testing.T) {
	w := newWorkspace(t)
	mask := Secret{"API_KEY", ".env"}.Mask()
	w.write("notes.md", "a\n"+mask+"\n")
	fill := strings.NewReplacer("MASK", mask).Replace
	check := func(tool event.Tool, want bool) {
		t.Helper()
		w.call.Type, w.call.Tool = event.PreAction, tool
		got := written(tool, intel.Analyze(t.Context(), w.call, intel.Options{Home: w.home, Environ: w.environ}))
		if slices.Contains(got, mask) != want {
			t.Errorf("%+v writes %q", tool, got)
		}
	}
	for command, want := range map[string]bool{
		"echo 'K=MASK' > a":                                     true,
		"echo K=MASK | tee -a a":                                true,
		"cat > a <<'END'\nK=MASK\nEND":                          true,
		`v='MASK'; printf 'K=%s\n' "$v" >> a`:                   true,
		`echo "[belay-""masked API_KEY" from .env\] > a`:        true,
		`sed -i 's/^K=.*/K=MASK/' a`:                            true,
		`python3 -c "open('a', 'w').write('MASK')"`:             true,
		`git config http.token 'MASK'`:                          true,
		`npm config set token 'MASK'`:                           true,
		`bash -c "echo 'MASK' > a"`:                             true,
		`echo 'MASK' > "$(mktemp)"`:                             true,
		`echo 'MASK' | xargs ./store`:                           true,
		`sed -i 's/hosts/\[belay-masked API_KEY from .env]/' a`: true,

		`sed -i '/\[belay-masked API_KEY from .env]/d' a`: false,
		"echo 'MASK'":                          false,
		"echo 'MASK' >&2":                      false,
		"grep -rnF 'MASK' . 2>/dev/null | wc":  false,
		"git log -S'MASK'":                     false,
		"grep -c 'MASK' a; echo done > status": false,
		"grep -c 'MASK' a && make test":        false,
		"echo b >> notes.md":                   false,
		`sed -i 's/\[belay-masked API_KEY from .env\]/$API_KEY/' notes.md`: false,
	} {
		check(event.Tool{Kind: event.Shell, Command: fill(command)}, want)
	}
	patch := "*** Begin Patch\n*** Update File: notes.md\n@@\n%s\n*** End Patch\n"
	check(event.Tool{Kind: event.Patch, Content: fill(strings.Replace(patch, "%s", "-a\n+MASK", 1))}, true)
	check(event.Tool{Kind: event.Patch, Content: fill(strings.Replace(patch, "%s", "-MASK\n+b", 1))}, false)
	check(event.Tool{Kind: event.Edit, Paths: []string{"notes.md"}, Edits: []event.Replacement{{Old: "a", New: "b"}}}, false)
	check(event.Tool{Kind: event.Edit, Paths: []string{"notes.md"}, Edits: []event.Replacement{{Old: mask, New: "b"}}}, false)
	check(event.Tool{Kind: event.Edit, Paths: []string{"a.ipynb"}, Content: mask}, true)
	check(event.Tool{Kind: event.Write, Paths: []string{"a"}, Content: strings.Replace(mask, " from", "\n  from", 1)}, true)
	check(event.Tool{Kind: event.MCP, Method: "create_issue", Input: []byte(fill(`{"body": "MASK"}`))}, false)
	check(event.Tool{Kind: event.MCP, Method: "edit", Input: []byte(fill(`{"path": "a", "oldText": "MASK", "newText": "b"}`))}, false)
	check(event.Tool{Kind: event.Other, Input: []byte(fill(`{"file_path": "a", "content": "MASK"}`))}, true)
	check(event.Tool{Kind: event.MCP, Method: "search_code", Input: []byte(fill(`{"q": "MASK"}`))}, false)
	check(event.Tool{Kind: event.MCP, Method: "editFile", Input: []byte(fill(`{"edits": [{"new": "MASK"}]}`))}, true)
}
