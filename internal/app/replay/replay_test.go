package replay

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/belay-hooks/belay/internal/base/files"
	"github.com/belay-hooks/belay/internal/state/config"
)

// history writes a transcript of n calls a second apart, of which every hundredth is held.
func history(t testing.TB, n int) (*config.Settings, []string) {
	home := t.TempDir()
	everyday := []string{
		"go test ./... 2>&1 | tail -20", "git status --short && git diff --stat", "grep -rn TODO src | head", "cat README.md",
		"for f in src/*.py; do python3 -m py_compile $f; done", "mkdir -p build && cp a.txt build/", "npm run lint",
	}
	var text bytes.Buffer
	for i := range n {
		command := everyday[i%len(everyday)]
		if i%100 == 0 {
			command = "terraform destroy"
		}
		fmt.Fprintf(&text, `{"type":"assistant","cwd":%q,"timestamp":%q,"message":{"content":[{"type":"tool_use","id":"t%d","name":"Bash","input":{"command":%q}}]}}`+"\n",
			filepath.Join(home, "shop"), time.Unix(int64(i), 0).Format(time.RFC3339), i, command)
	}
	for _, name := range []string{"README.md", "a.txt", "src/app.py", "build/out"} {
		if err := files.Write(filepath.Join(home, "shop", name), []byte("1\n"), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	path := filepath.Join(home, "s.jsonl")
	if err := os.WriteFile(path, text.Bytes(), 0o600); err != nil {
		t.Fatal(err)
	}
	s, err := config.Load(config.Sources{Environ: []string{"HOME=" + home}, Managed: filepath.Join(home, "none")})
	if err != nil {
		t.Fatal(err)
	}
	return s, []string{path}
}

func TestRun(t *testing.T) {
	s, paths := history(t, 350)
	for _, c := range []struct {
		Options
		calls, held int
	}{
		{Options{}, 350, 4}, {Options{Last: 50}, 50, 1}, {Options{Last: 49}, 49, 0}, {Options{Last: 999}, 350, 4}, {Options{Since: time.Unix(200, 0)}, 150, 2},
	} {
		if r := Run(t.Context(), s, paths, c.Options); r.Calls != c.calls || r.Held != c.held {
			t.Errorf("%+v: held %d of %d", c, r.Held, r.Calls)
		}
	}
}

func BenchmarkRun(b *testing.B) {
	const calls = 20000
	s, paths := history(b, calls)
	for b.Loop() {
		Run(b.Context(), s, paths, Options{})
	}
	b.ReportMetric(float64(calls*b.N)/b.Elapsed().Seconds(), "calls/s")
}
