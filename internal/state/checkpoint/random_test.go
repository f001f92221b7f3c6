package checkpoint

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"
)

// mutate makes one random change among a few names, so that files, links and folders take each other's places.
func (b *bench) mutate(r *rand.Rand) {
	pick := func() string {
		names := []string{"a", "b", "a.b", "c d", "é"}
		path := b.root
		for range 1 + r.IntN(3) {
			if info, err := os.Lstat(path); err == nil && !info.IsDir() {
				break
			}
			path = filepath.Join(path, names[r.IntN(len(names))])
		}
		return path
	}
	// Many of these fail, which makes no difference.
	path := pick()
	_ = os.MkdirAll(filepath.Dir(path), 0o755)
	switch r.IntN(9) {
	case 0:
		_ = os.RemoveAll(path)
	case 1:
		_ = os.Mkdir(path, 0o750)
	case 2:
		_ = os.Rename(path, pick())
	case 3:
		_ = os.Symlink("nowhere"+fmt.Sprint(r.IntN(3)), path)
	case 4:
		if info, err := os.Lstat(path); err == nil && info.Mode()&os.ModeSymlink == 0 {
			_ = os.Chmod(path, 0o700|os.FileMode(r.IntN(0o100)))
		}
	default:
		if r.IntN(2) == 0 {
			_ = os.RemoveAll(path)
		}
		_ = os.WriteFile(path, []byte(noise(byte(r.IntN(9)), []int{0, 7, 7, 900, small + 1}[r.IntN(5)])), 0o644)
	}
}

func TestEveryRewindGivesTheExactBytes(t *testing.T) {
	for seed := range uint64(8) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			b, r := newBench(t), rand.New(rand.NewPCG(seed, 1))
			var ids []string
			before := map[string]map[string]string{}
			for range 30 {
				picture := b.picture("")
				var id string
				if len(ids) > 0 && r.IntN(3) == 0 {
					target := ids[r.IntN(len(ids))]
					id = b.rewind(target)
					b.looksLike("", before[target])
				} else {
					c := b.begin(b.about()).Change
					for range r.IntN(8) {
						b.mutate(r)
					}
					if id = c.ID; r.IntN(4) > 0 {
						b.end(c)
					}
				}
				if id == "" {
					continue
				}
				switch ids, before[id] = append(ids, id), picture; r.IntN(6) {
				case 0:
					b.undo(id)
					b.looksLike("", picture)
				case 1:
					b.mutate(r) // the user, between two calls
				case 2:
					b.must(b.store().Prune(t.Context(), b.root))
				}
			}
		})
	}
}

func TestSessionsAUserAndPruningAtOnce(t *testing.T) {
	b := newBench(t)
	b.settings.Checkpoints.StoreMB = 100
	const sessions, rounds = 4, 8
	var ids [sessions][rounds]string
	var calls, others sync.WaitGroup
	done := make(chan struct{})
	for _, work := range []func(int){
		func(i int) { _ = os.WriteFile(b.path("typed"), []byte(noise(byte(i), 1000)), 0o644) },
		func(int) { _ = b.store().Prune(t.Context(), b.root) },
	} {
		others.Go(func() {
			for i := 0; ; i++ {
				select {
				case <-done:
					return
				case <-time.After(time.Millisecond):
					work(i)
				}
			}
		})
	}
	text := func(session, round int) string { return prose(fmt.Sprint("s", session, "r", round), 50) }
	for session := range sessions {
		calls.Go(func() {
			for round := range rounds {
				b.write(fmt.Sprint(session), text(session, round))
				ids[session][round], _ = b.call(func() { b.remove(fmt.Sprint(session)) })
			}
		})
	}
	calls.Wait()
	close(done)
	others.Wait()
	for session := range sessions {
		for round, id := range ids[session] {
			b.rewind(id)
			b.holds(fmt.Sprint(session), text(session, round))
		}
	}
}

func TestOneOfTwoUndosWaits(t *testing.T) {
	b := newBench(t)
	for i := range 50 {
		b.write(fmt.Sprint("d/", i), prose("d", i+1))
	}
	before := b.picture("")
	id, _ := b.call(func() { b.remove("d") })
	var both sync.WaitGroup
	for range 2 {
		both.Go(func() { b.undo(id) })
	}
	both.Wait()
	b.looksLike("", before)
}

const victimVariable = "BELAY_TEST_VICTIM"

// TestVictim saves, restores and prunes without end, in the process that TestAKillAtAnyStep kills.
func TestVictim(t *testing.T) {
	home, id, ok := strings.Cut(os.Getenv(victimVariable), "|")
	if !ok {
		t.Skip("run by another test")
	}
	b := benchIn(t, home)
	for round := os.Getpid(); ; round++ {
		b.call(func() {
			b.remove("d")
			b.write("churn", fmt.Sprint(round)+noise(1, 200<<10))
		})
		fmt.Println("working")
		b.rewind(id)
		// Content that nothing names makes the pruning copy the pack.
		w, err := b.store().enter(t.Context(), b.root, b.stored(""))
		b.must(err)
		_, _, err = w.pack.putStream(t.Context(), strings.NewReader(fmt.Sprint(round)+noise(2, int(b.store().used()/5))))
		b.must(err)
		w.leave()
		b.must(b.store().Prune(t.Context(), b.root))
	}
}

func TestAKillAtAnyStep(t *testing.T) {
	b, r := newBench(t), rand.New(rand.NewPCG(1, 1))
	for i := range 40 {
		b.write(fmt.Sprint("d/", i%5, "/", i), noise(byte(i), i<<10))
	}
	before := b.picture("")
	id, _ := b.call(func() {})
	for range 25 {
		victim := exec.Command(os.Args[0], "-test.run=^TestVictim$")
		victim.Env = append(os.Environ(), victimVariable+"="+b.settings.Home+"|"+id)
		out, err := victim.StdoutPipe()
		b.must(err)
		b.must(victim.Start())
		said := make([]byte, 1000)
		if n, _ := out.Read(said); !strings.HasPrefix(string(said[:n]), "working") {
			t.Errorf("the victim failed: %s", said[:n])
		}
		time.Sleep(time.Duration(r.IntN(60_000)) * time.Microsecond)
		_ = victim.Process.Kill()
		_ = victim.Wait()

		b.rewind(id)
		b.looksLike("", before)
	}
	changes, _ := b.list()
	for _, c := range changes {
		if c.Restores == "" {
			b.rewind(c.ID)
		}
	}
}
