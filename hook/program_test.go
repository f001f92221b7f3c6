package hook

import (
	"bytes"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"testing/iotest"

	"github.com/belay-hooks/belay/adapter"
	"github.com/belay-hooks/belay/event"
	"github.com/belay-hooks/belay/internal/state/journal"
)

// scratchHome leaves the process an environment with only a new home folder and the PATH.
func scratchHome(t testing.TB) string {
	for _, pair := range os.Environ() {
		if name, _, _ := strings.Cut(pair, "="); name != "PATH" && name != "TMPDIR" && name != "TMP" && name != "" {
			t.Setenv(name, "")
		}
	}
	home := t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("USERPROFILE", home)
	return home
}

func shellEvent(home, command string) []byte {
	text, _ := json.Marshal(object{"session_id": "s", "cwd": filepath.Join(home, "shop"), "tool_name": "Bash", "tool_input": object{"command": command}})
	return text
}

func runProgram(p program, host adapter.Adapter, in io.Reader, args ...string) (exit int, output string) {
	var out bytes.Buffer
	exit = runOn(p, host, system{in: in, out: &out, err: &out}, args...)
	return exit, out.String()
}

// runOn waits for the exit, which may come while the program is still stuck.
func runOn(p program, host adapter.Adapter, sys system, args ...string) int {
	exited := make(chan int, 1)
	sys.exit = func(status int) { exited <- status }
	go p.run(host, args, sys)
	return <-exited
}

// neverCloses gives data, and then neither more nor an end.
func neverCloses(t *testing.T, data []byte) io.Reader {
	r, w := io.Pipe()
	t.Cleanup(func() { _ = w.Close() })
	return io.MultiReader(bytes.NewReader(data), r)
}

func TestInput(t *testing.T) {
	home := scratchHome(t)
	harmless, harmful := shellEvent(home, "ls"), shellEvent(home, "rm -rf ~")
	document := "cat >big.txt <<'END'\n" + strings.Repeat(strings.Repeat("text ", 200)+"\n", 10<<10) + "END\n"
	for name, c := range map[string]struct {
		in   io.Reader
		args []string
		want string // "" for a pass
	}{
		"a whole event and no end":  {neverCloses(t, harmless), nil, ""},
		"a harmful one and no end":  {neverCloses(t, harmful), nil, "wipe-home"},
		"half an event and no end":  {neverCloses(t, harmless[:20]), []string{"--deadline=100ms"}, "no whole event"},
		"a byte at a time":          {iotest.OneByteReader(bytes.NewReader(harmful)), nil, "wipe-home"},
		"a read error":              {iotest.ErrReader(os.ErrClosed), nil, "already closed"},
		"two events":                {bytes.NewReader(bytes.Repeat(harmless, 2)), nil, "not valid JSON"},
		"invalid UTF-8":             {bytes.NewReader(bytes.Replace(harmful, []byte("~"), []byte("~ \xff"), 1)), nil, "wipe-home"},
		"harm after 10 MB of text":  {bytes.NewReader(shellEvent(home, document+"rm -rf ~")), []string{"--deadline=5m"}, "wipe-home"},
		"too large to judge":        {bytes.NewReader(shellEvent(home, strings.Repeat("true;", maxCall/4))), []string{"--deadline=5m"}, "16 MiB"},
		"more than the limit":       {bytes.NewReader(make([]byte, maxInput+1)), []string{"--deadline=5m"}, "over the limit"},
		"nesting past JSON's limit": {strings.NewReader(strings.Repeat(`{"a":`, 1e5)), nil, "not valid JSON"},
	} {
		exit, output := runProgram(pretool, nil, c.in, c.args...)
		if c.want == "" && (exit != 0 || output != "") || c.want != "" && (exit != 2 || !strings.Contains(output, c.want)) {
			t.Errorf("%s: exit %d, %q; want %q", name, exit, output, c.want)
		}
	}
}

// faulty is an adapter that does something first whenever it normalises.
type faulty struct {
	adapter.Adapter
	first func()
}

func (f faulty) Normalize(native []byte) (event.Call, bool) {
	f.first()
	return f.Adapter.Normalize(native)
}

func TestPanicAndHangFailClosed(t *testing.T) {
	home := scratchHome(t)
	claude, _ := adapter.Open("claude-code")
	for want, c := range map[string]struct {
		first    func()
		deadline string
	}{
		"internal error: boom": {func() { panic("boom") }, "1m"},
		"deadline":             {func() { <-t.Context().Done(); panic("too late") }, "50ms"},
	} {
		for p, wantExit := range map[*program]int{&pretool: 2, &posttool: 0} {
			exit, output := runProgram(*p, faulty{claude, c.first}, bytes.NewReader(shellEvent(home, "ls")), "--deadline", c.deadline)
			if exit != wantExit || !strings.Contains(output, want) || strings.Count(output, "\n") != 1 {
				t.Errorf("%s: exit %d, %q; want %d, %q", p.name, exit, output, wantExit, want)
			}
		}
	}
}

func TestLostReplyRefuses(t *testing.T) {
	in := bytes.NewReader(shellEvent(scratchHome(t), "terraform destroy"))
	r, closed := io.Pipe()
	_ = r.Close()
	if exit := runOn(pretool, nil, system{in: in, out: closed, err: io.Discard}); exit != 2 {
		t.Errorf("exit %d", exit)
	}
}

func TestNoHome(t *testing.T) {
	dir := scratchHome(t)
	t.Chdir(dir)
	t.Setenv("HOME", "")
	t.Setenv("USERPROFILE", "")
	t.Setenv("XDG_CONFIG_HOME", dir)
	for command, want := range map[string]int{"ls": 0, "rm -rf ~": 2, "rm -rf /": 2} {
		if exit, output := runProgram(pretool, nil, bytes.NewReader(shellEvent(dir, command))); exit != want {
			t.Errorf("%s: exit %d, %q", command, exit, output)
		}
	}
	if left, _ := os.ReadDir(dir); len(left) > 0 {
		t.Errorf("state was kept in the working folder: %v", left)
	}
}

func TestManyHooksAtOnce(t *testing.T) {
	home := scratchHome(t)
	var hooks sync.WaitGroup
	for i := range 64 {
		hooks.Go(func() {
			command := []string{"touch new", "rm -rf ~"}[i%2]
			if exit, output := runProgram(pretool, nil, bytes.NewReader(shellEvent(home, command))); exit != i%2*2 {
				t.Errorf("%s: exit %d, %q", command, exit, output)
			}
		})
	}
	hooks.Wait()
	entries := 0
	if err := journal.NewReader(filepath.Join(home, ".local/state/belay")).Each(func(journal.Entry) { entries++ }); err != nil || entries != 64 {
		t.Errorf("%d entries, %v", entries, err)
	}
}

func BenchmarkPretool(b *testing.B) {
	home := scratchHome(b)
	for name, command := range map[string]string{
		"benign":        "go test ./...",
		"here-document": "cat >big.txt <<'END'\n" + strings.Repeat(strings.Repeat("text ", 20)+"\n", 10<<10) + "END\n",
	} {
		native := shellEvent(home, command)
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				runProgram(pretool, nil, bytes.NewReader(native))
			}
		})
	}
}
