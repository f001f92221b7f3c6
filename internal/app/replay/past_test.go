package replay

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/belay-hooks/belay/internal/base/files"
)

func recorded(t testing.TB, host string) string {
	data, err := os.ReadFile("../../../testdata/fixtures/" + host + "/transcript.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func save(t testing.TB, path string, text ...string) string {
	if err := files.Append(path, []byte(strings.Join(text, ""))); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestPastCalls(t *testing.T) {
	for host, want := range map[string]string{
		"claude-code": "project: touch witness|project: echo hello|project: exit 3|",
		"codex": "project: echo out; exit 3|sub: echo hello|" +
			"project: *** Begin Patch\n*** Add File: /home/dev/project/hello.txt\n+hello\n*** End Patch\n|project: touch witness|",
	} {
		got := ""
		for past, err := range pastCalls(save(t, filepath.Join(t.TempDir(), "s.jsonl"), recorded(t, host), recorded(t, host)), nil) {
			c := past.Call
			if got += filepath.Base(c.Cwd) + ": " + c.Tool.Command + c.Tool.Content + "|"; err != nil || c.Host != host || c.Workspace != "/home/dev/project" || past.Time.IsZero() {
				t.Errorf("%+v, %v", past, err)
			}
		}
		if got != want {
			t.Errorf("%s: %q", host, got)
		}
	}
}

func BenchmarkPastCalls(b *testing.B) {
	for _, host := range []string{"claude-code", "codex"} {
		path, text := filepath.Join(b.TempDir(), "s.jsonl"), recorded(b, host)
		for i := range 1000 {
			n := fmt.Sprint(i)
			save(b, path, strings.NewReplacer("toolu_", "toolu_"+n, `"call_1`, `"a`+n, `"call_3`, `"b`+n, `"exec-`, `"exec-`+n).Replace(text))
		}
		b.Run(host, func(b *testing.B) {
			calls := 0.0
			for b.Loop() {
				for _, err := range pastCalls(path, nil) {
					if calls++; err != nil {
						b.Fatal(err)
					}
				}
			}
			b.ReportMetric(calls/b.Elapsed().Seconds(), "calls/s")
		})
	}
}
