//go:build unix

package snapshot

import (
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/belay-hooks/belay/internal/dev/scratch"
)

func TestMain(m *testing.M) { scratch.Main(m) }

// Wherever pretool is killed, each snapshot that is listed restores whole, and the journal still opens.
func TestKillAtAnyPoint(t *testing.T) {
	m := scratch.New(t)
	m.Env = append(m.Env, "BELAY_SNAPSHOT_MAX_TIME=10s")
	work := filepath.Join(m.Project, "work")
	m.Must(os.MkdirAll(filepath.Join(work, "empty"), 0o750))
	states := map[string]map[string]string{}
	prepare := func(round int) *exec.Cmd {
		for i := range 20 {
			m.Write(filepath.Join(work, fmt.Sprint(i)), strings.Repeat(fmt.Sprintln(round, i), 10_000))
		}
		command := fmt.Sprint("rm -rf work # ", round)
		states[command] = picture(t, work)
		cmd := m.Command("pretool")
		cmd.Stdin = strings.NewReader(fmt.Sprintf(`{"hook_event_name":"PreToolUse","session_id":"s","cwd":%q,"tool_name":"Bash","tool_input":{"command":%q}}`, m.Project, command))
		return cmd
	}

	const steps = 20
	whole, started := prepare(steps), time.Now()
	m.Must(whole.Run())
	took := time.Since(started)
	for i := range steps {
		cmd := prepare(i)
		m.Must(cmd.Start())
		time.Sleep(took * time.Duration(i) / steps)
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
	}

	listed, err := (&Store{dir: m.Path(".local/state/belay/snapshots")}).List()
	if m.Must(err); len(listed) == 0 {
		t.Fatal("the run that was not killed left no snapshot")
	}
	for _, snap := range listed {
		m.Must(os.RemoveAll(work))
		if m.Run(0, "belay undo", snap.ID); !maps.Equal(picture(t, work), states[snap.Before]) {
			t.Errorf("the snapshot before %q is listed, but not whole", snap.Before)
		}
	}
	m.Contains(m.Run(0, "belay log -n 0"), fmt.Sprint("rm -rf work # ", steps))
}
