package transcript

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/belay-hooks/belay/internal/base/files"
)

func fixture(t testing.TB, host string) string {
	data, err := os.ReadFile("../../../testdata/fixtures/" + host + "/transcript.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func write(t testing.TB, path string, text ...string) string {
	if err := files.Append(path, []byte(strings.Join(text, ""))); err != nil {
		t.Fatal(err)
	}
	return path
}

func prompt(second int) string {
	return fmt.Sprintf(`{"type":"user","timestamp":"2026-01-01T00:00:%02dZ","message":{"content":"go"}}`+"\n", second)
}

func reply(id string, second, output int) string {
	const form = `{"type":"assistant","timestamp":"2026-01-01T00:00:%02dZ","message":{"id":%q,"model":"m","usage":{"output_tokens":%d}}}`
	return fmt.Sprintf(form+"\n", second, id, output)
}

func describe(t Turn) string {
	u := t.Total()
	text := fmt.Sprintf("%s in=%d weighted=%d out=%d", u.Model, u.Input, u.Weighted, u.Output)
	for _, c := range t.Calls {
		text += " " + c.Name + map[bool]string{true: ":failed"}[c.Failed] + map[bool]string{true: ":stopped"}[c.Stopped]
	}
	return text
}

func TestEachHostsTurn(t *testing.T) {
	for host, want := range map[string]string{
		"claude-code": "claude-opus-5-6 in=300 weighted=450 out=150 Bash Bash Bash:failed",
		"codex":       "gpt-6.3-astra in=3000 weighted=3200 out=250 Bash:failed Bash apply_patch Bash:failed:stopped",
		"gemini-cli":  "gemini-2.5-pro in=200 weighted=200 out=100 run_shell_command",
	} {
		text := fixture(t, host)
		for form, text := range map[string]string{
			"as recorded": text, "BOM and CRLF": "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n"), "no final newline": strings.TrimSpace(text),
			"after other turns": text + text, "bad lines": strings.ReplaceAll(text, "\n", "\n[1]\n{\"message\":\xff\n\n"),
		} {
			var cursor Cursor
			s := Source{Host: host, Path: write(t, filepath.Join(t.TempDir(), "s.jsonl"), text)}
			if turn, err := s.Read(&cursor); err != nil || describe(turn) != want || turn.Unfinished {
				t.Errorf("%s, %s: %s, %v", host, form, describe(turn), err)
			}
			if again, _ := s.Read(&cursor); len(again.Usage)+len(again.Calls) > 0 {
				t.Errorf("%s, %s: counted again: %s", host, form, describe(again))
			}
		}
	}
}

func TestTotalsDoNotDependOnWhenTheFileIsRead(t *testing.T) {
	for host, want := range map[string]int64{"claude-code": 150, "codex": 250, "gemini-cli": 100} {
		text := fixture(t, host)
		for _, step := range []int{97, 700, 1500} {
			var cursor Cursor
			var got int64
			s := Source{Host: host, Path: filepath.Join(t.TempDir(), "s.jsonl")}
			for at := 0; at < len(text); at += step {
				write(t, s.Path, text[at:min(at+step, len(text))])
				turn, _ := s.Read(&cursor)
				got += turn.Total().Output
			}
			if got != want {
				t.Errorf("%s, read every %d bytes: %d tokens, want %d", host, step, got, want)
			}
		}
	}
}

func TestSubagents(t *testing.T) {
	dir := t.TempDir()
	s := Source{Path: write(t, filepath.Join(dir, "s.jsonl"), prompt(1), reply("a", 2, 1), prompt(10), reply("b", 11, 10))}
	write(t, filepath.Join(dir, "s", "subagents", "agent-old.jsonl"), reply("c", 3, 100))
	child := write(t, filepath.Join(dir, "s", "subagents", "flow", "agent-new.jsonl"), prompt(11), reply("d", 12, 900), reply("d", 12, 1000))
	var cursor Cursor
	for _, want := range []int64{1010, 5} {
		if turn, _ := s.Read(&cursor); turn.Total().Output != want {
			t.Errorf("got %s, want %d", describe(turn), want)
		}
		write(t, child, reply("e", 13, 5))
	}
}

func TestCodexSubagents(t *testing.T) {
	const parent = "01a2ae03-130f-7c62-b41e-39dd052d274c"
	dir := t.TempDir()
	usage := func(thread, response string) string {
		return fmt.Sprintf(`{"type":"token_usage_record","payload":{"thread_id":%q,"response_id":%q,"usage":{"output_tokens":1000}}}`+"\n", thread, response)
	}
	meta := func(session string) string {
		return `{"type":"session_meta","payload":{"session_id":"` + session + `"}}` + "\n"
	}
	s := Source{"codex", parent, write(t, filepath.Join(dir, "rollout-2026-12-25T16-22-46-"+parent+".jsonl"), fixture(t, "codex"))}
	write(t, filepath.Join(dir, "rollout-2026-12-25T16-22-46-00child.jsonl"), meta(parent), usage(parent, "inherited"), usage("00child", "own"))
	write(t, filepath.Join(dir, "rollout-2026-12-25T16-30-00-other.jsonl"), meta("other"), usage("other", "foreign"))
	if turn, _ := s.Read(&Cursor{}); turn.Total().Output != 1250 {
		t.Error(describe(turn))
	}
}

func TestReplacedFile(t *testing.T) {
	var cursor Cursor
	s := Source{Path: filepath.Join(t.TempDir(), "s.jsonl")}
	for i, text := range []string{prompt(1) + reply("a", 1, 1), prompt(2) + reply("b", 2, 9) + prompt(3) + reply("c", 3, 2), reply("d", 4, 3)} {
		_ = os.Remove(s.Path)
		write(t, s.Path, text)
		if turn, _ := s.Read(&cursor); turn.Total().Output != int64(i+1) {
			t.Errorf("file %d: %s", i+1, describe(turn))
		}
	}
}

func TestPastCalls(t *testing.T) {
	for host, want := range map[string]string{
		"claude-code": "project: touch witness|project: echo hello|project: exit 3|",
		"codex": "project: echo out; exit 3|sub: echo hello|" +
			"project: *** Begin Patch\n*** Add File: /home/dev/project/hello.txt\n+hello\n*** End Patch\n|project: touch witness|",
	} {
		got := ""
		for past, err := range Calls(write(t, filepath.Join(t.TempDir(), "s.jsonl"), fixture(t, host), fixture(t, host))) {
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
		path, text := filepath.Join(b.TempDir(), "s.jsonl"), fixture(b, host)
		for i := range 1000 {
			n := fmt.Sprint(i)
			write(b, path, strings.NewReplacer("toolu_", "toolu_"+n, `"call_1`, `"a`+n, `"call_3`, `"b`+n, `"exec-`, `"exec-`+n).Replace(text))
		}
		b.Run(host, func(b *testing.B) {
			calls := 0.0
			for b.Loop() {
				for _, err := range Calls(path) {
					if calls++; err != nil {
						b.Fatal(err)
					}
				}
			}
			b.ReportMetric(calls/b.Elapsed().Seconds(), "calls/s")
		})
	}
}

func FuzzTranscript(f *testing.F) {
	for _, host := range []string{"claude-code", "codex", "gemini-cli"} {
		for line := range strings.Lines(fixture(f, host)) {
			f.Add([]byte(line))
		}
	}
	f.Fuzz(func(t *testing.T, line []byte) {
		(&history{seen: map[string]bool{}}).read(line)
		for _, parse := range []func([]byte, *position) row{parseClaude, parseCodex, parseGemini, parseHermes} {
			if u := parse(line, &position{}).usage; u != nil && min(u.Input, u.Output, u.CacheRead, u.CacheWrite) < 0 {
				t.Errorf("negative usage: %+v", u)
			}
		}
	})
}
