package host

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/belay-hooks/belay/internal/base/files"
	"github.com/belay-hooks/belay/internal/host/transcript"
)

func fixture(t testing.TB, host string) string {
	data, err := os.ReadFile("../../testdata/fixtures/" + host + "/transcript.jsonl")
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

func describe(t transcript.Turn) string {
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
		"copilot-cli": "mock-model in=400 weighted=400 out=200 bash bash view",
		"gemini-cli":  "gemini-2.5-pro in=200 weighted=200 out=100 run_shell_command",
	} {
		text := fixture(t, host)
		for form, text := range map[string]string{
			"as recorded": text, "BOM and CRLF": "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n"), "no final newline": strings.TrimSpace(text),
			"after other turns": text + text, "bad lines": strings.ReplaceAll(text, "\n", "\n[1]\n{\"message\":\xff\n\n"),
		} {
			var cursor transcript.Cursor
			s := transcript.Source{Host: host, Path: write(t, filepath.Join(t.TempDir(), "s.jsonl"), text)}
			if turn, err := Of(s.Host).Transcript.Read(s, &cursor); err != nil || describe(turn) != want || turn.Unfinished {
				t.Errorf("%s, %s: %s, %v", host, form, describe(turn), err)
			}
			if again, _ := Of(s.Host).Transcript.Read(s, &cursor); len(again.Usage)+len(again.Calls) > 0 {
				t.Errorf("%s, %s: counted again: %s", host, form, describe(again))
			}
		}
	}
}

func TestTotalsDoNotDependOnWhenTheFileIsRead(t *testing.T) {
	for host, want := range map[string]int64{"claude-code": 150, "codex": 250, "gemini-cli": 100} {
		text := fixture(t, host)
		for _, step := range []int{97, 700, 1500} {
			var cursor transcript.Cursor
			var got int64
			s := transcript.Source{Host: host, Path: filepath.Join(t.TempDir(), "s.jsonl")}
			for at := 0; at < len(text); at += step {
				write(t, s.Path, text[at:min(at+step, len(text))])
				turn, _ := Of(s.Host).Transcript.Read(s, &cursor)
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
	path := write(t, filepath.Join(dir, "s.jsonl"), prompt(1), reply("a", 2, 1), prompt(10), reply("b", 11, 10))
	s := transcript.Source{Host: Claude.Name, Path: path}
	write(t, filepath.Join(dir, "s", "subagents", "agent-old.jsonl"), reply("c", 3, 100))
	child := write(t, filepath.Join(dir, "s", "subagents", "flow", "agent-new.jsonl"), prompt(11), reply("d", 12, 900), reply("d", 12, 1000))
	var cursor transcript.Cursor
	for _, want := range []int64{1010, 5} {
		if turn, _ := Of(s.Host).Transcript.Read(s, &cursor); turn.Total().Output != want {
			t.Errorf("got %s, want %d", describe(turn), want)
		}
		write(t, child, reply("e", 13, 5))
	}
}

func TestCodexSubagents(t *testing.T) {
	const parent = "01a2ae03-130f-7c62-b41e-39dd052d274c"
	dir := t.TempDir()
	usage := func(thread, response string) string {
		const form = `{"type":"token_usage_record","payload":{"thread_id":%q,"response_id":%q,"usage":{"output_tokens":1000}}}`
		return fmt.Sprintf(form+"\n", thread, response)
	}
	meta := func(session string) string {
		return `{"type":"session_meta","payload":{"session_id":"` + session + `"}}` + "\n"
	}
	rollout := write(t, filepath.Join(dir, "rollout-2026-12-25T16-22-46-"+parent+".jsonl"), fixture(t, "codex"))
	s := transcript.Source{Host: "codex", Session: parent, Path: rollout}
	write(t, filepath.Join(dir, "rollout-2026-12-25T16-22-46-00child.jsonl"), meta(parent), usage(parent, "inherited"), usage("00child", "own"))
	write(t, filepath.Join(dir, "rollout-2026-12-25T16-30-00-other.jsonl"), meta("other"), usage("other", "foreign"))
	if turn, _ := Of(s.Host).Transcript.Read(s, &transcript.Cursor{}); turn.Total().Output != 1250 {
		t.Error(describe(turn))
	}
}

func TestReplacedFile(t *testing.T) {
	var cursor transcript.Cursor
	s := transcript.Source{Host: Claude.Name, Path: filepath.Join(t.TempDir(), "s.jsonl")}
	for i, text := range []string{prompt(1) + reply("a", 1, 1), prompt(2) + reply("b", 2, 9) + prompt(3) + reply("c", 3, 2), reply("d", 4, 3)} {
		_ = os.Remove(s.Path)
		write(t, s.Path, text)
		if turn, _ := Of(s.Host).Transcript.Read(s, &cursor); turn.Total().Output != int64(i+1) {
			t.Errorf("file %d: %s", i+1, describe(turn))
		}
	}
}

func FuzzTranscript(f *testing.F) {
	for _, host := range []string{"claude-code", "codex", "gemini-cli"} {
		for line := range strings.Lines(fixture(f, host)) {
			f.Add([]byte(line))
		}
	}
	f.Fuzz(func(t *testing.T, line []byte) {
		for _, h := range All() {
			if h.Transcript.Requests != nil {
				h.Transcript.Requests(line, &transcript.History{})
			}
			if h.Transcript.Parse == nil {
				continue
			}
			if u := h.Transcript.Parse(line, &transcript.Position{}).Usage; u != nil && min(u.Input, u.Output, u.CacheRead, u.CacheWrite) < 0 {
				t.Errorf("negative usage: %+v", u)
			}
		}
	})
}

func TestAnUnknownHostsTranscriptIsNotReadAsAnothers(t *testing.T) {
	s := transcript.Source{Host: "acme", Path: write(t, filepath.Join(t.TempDir(), "s.jsonl"), prompt(1), reply("a", 2, 7))}
	if turn, err := Of(s.Host).Transcript.Read(s, &transcript.Cursor{}); err != nil || len(turn.Usage) > 0 {
		t.Errorf("got %s, %v", describe(turn), err)
	}
}

func TestRequestsOfThePast(t *testing.T) {
	dir := t.TempDir()
	write(t, filepath.Join(dir, ".project_root"), "/home/dev/project")
	for name, want := range map[string]string{"copilot-cli": " bash bash view", "gemini-cli": " run_shell_command run_shell_command"} {
		got, h := "", transcript.History{File: filepath.Join(dir, "chats", "s.jsonl")}
		for line := range strings.Lines(fixture(t, name)) {
			for _, facts := range All() { // each is shown every host's lines
				if read := facts.Transcript.Requests; read != nil {
					for _, request := range read([]byte(line), &h) {
						got += " " + request.Tool
					}
				}
			}
		}
		if got != want || h.Workspace != "/home/dev/project" || h.Session == "" {
			t.Errorf("%s: %q in %+v", name, got, h)
		}
	}
}

func TestAnAgentsArgumentsAreReadByExactKeys(t *testing.T) {
	got := codexRequest("Bash", `{"cmd": "runs", "CMD": "decoy", "workdir": "a", "Workdir": "b"}`)
	if strings.TrimSpace(string(got.Input)) != `{"command":"runs"}` || got.Cwd != "a" {
		t.Errorf("%s in %s", got.Input, got.Cwd)
	}
}
