package gitstate

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/belay-hooks/belay/internal/base/files"
)

// fixture is a repository with one commit of file.txt.
type fixture struct {
	Repo
	t *testing.T
}

func newFixture(t *testing.T, top string) fixture {
	if _, err := exec.LookPath("git"); err != nil || runtime.GOOS == "windows" {
		t.Skip("needs git and sh")
	}
	top = files.Resolve(top)
	f := fixture{Repo{top, top, []string{"PATH=" + os.Getenv("PATH"), "HOME=" + t.TempDir()}}, t}
	f.write("file.txt", "one\n")
	f.git("init", "-q")
	f.commit()
	return f
}

func (f fixture) write(name, text string) string {
	f.t.Helper()
	path := filepath.Join(f.Top, name)
	if err := files.Write(path, []byte(text), 0o700); err != nil {
		f.t.Fatal(err)
	}
	return path
}

func (f fixture) git(args ...string) string {
	f.t.Helper()
	cmd := exec.Command("git", append([]string{"-c", "user.name=Dev", "-c", "user.email=dev@example.com"}, args...)...)
	cmd.Dir, cmd.Env = f.Top, f.Environ
	out, err := cmd.CombinedOutput()
	if err != nil {
		f.t.Fatalf("git %v: %v\n%s", args, err, out)
	}
	return strings.TrimSpace(string(out))
}

func (f fixture) commit() {
	f.git("add", ".")
	f.git("commit", "-qm", "work")
}

// tripwire gives a program that fails the test if it is ever run.
func (f fixture) tripwire() string {
	mark := filepath.Join(f.t.TempDir(), "ran")
	f.t.Cleanup(func() {
		if _, err := os.Stat(mark); err == nil {
			f.t.Error("git ran a program that the repository names")
		}
	})
	return f.write(".git/tripwire", "#!/bin/sh\n: >'"+mark+"'\n")
}

func (f fixture) wantChanged(names ...string) {
	f.t.Helper()
	changes, err := f.Changes(f.t.Context(), true, true)
	var got []string
	for _, c := range changes {
		got = append(got, strings.TrimPrefix(c.Path, f.Top+"/"))
	}
	if err != nil || !slices.Equal(got, names) {
		f.t.Errorf("changes: %q, %v; want %q", got, err, names)
	}
}

func TestRunsNoProgramOfTheRepository(t *testing.T) {
	for _, key := range []string{"core.fsmonitor", "filter.x.clean", "filter.x.process"} {
		for _, place := range []string{"settings", "included", "submodule"} {
			t.Run(key+" in "+place, func(t *testing.T) {
				outer := newFixture(t, t.TempDir())
				f, changed := outer, "file.txt"
				if place == "submodule" {
					f, changed = newFixture(t, filepath.Join(outer.Top, "module")), "module"
					outer.commit()
				}
				file := ".git/config"
				if place == "included" {
					f.git("config", "include.path", "more")
					file = ".git/more"
				}
				f.git("config", "-f", file, key, f.tripwire())
				f.git("config", "-f", file, "filter.x.required", "true")
				f.write(".git/info/attributes", "* filter=x\n")
				f.write("file.txt", "two\n") // of the same size, so that git must read it
				outer.wantChanged(changed)
			})
		}
	}
}

func TestFilterThatCannotBeSwitchedOff(t *testing.T) {
	f := newFixture(t, t.TempDir())
	f.git("config", "filter.a=b.clean", f.tripwire())
	f.write(".git/info/attributes", "* filter=a=b\n")
	f.write("file.txt", "two\n")
	if _, err := f.Changes(t.Context(), true, true); err == nil {
		t.Error("git's answer was taken")
	}
}

func TestChecksNoSignature(t *testing.T) {
	f := newFixture(t, t.TempDir())
	f.write("file.txt", "changed\n")
	header, message, _ := strings.Cut(f.git("cat-file", "commit", f.git("stash", "create")), "\n\n")
	signed := f.write(".git/signed", header+"\ngpgsig -----BEGIN PGP SIGNATURE-----\n \n -----END PGP SIGNATURE-----\n\n"+message+"\n")
	f.git("stash", "store", "-m", "signed", f.git("hash-object", "-w", "-t", "commit", signed))
	f.git("config", "gpg.program", f.tripwire())
	f.git("config", "log.showSignature", "true")
	if stashes, err := f.Stashes(t.Context()); err != nil || len(stashes) != 1 {
		t.Errorf("stashes: %v, %v", stashes, err)
	}
}

func TestFetchesNothing(t *testing.T) {
	f := newFixture(t, t.TempDir())
	f.git("config", "core.repositoryFormatVersion", "1")
	f.git("config", "extensions.partialClone", "origin")
	f.git("config", "remote.origin.url", f.Top)
	f.git("config", "remote.origin.uploadPack", f.tripwire())
	if _, err := f.Files(t.Context(), strings.Repeat("1", 40)); err == nil {
		t.Error("a missing commit has files")
	}
	lazy := f.Command(t.Context(), "cat-file", "-e", strings.Repeat("1", 40))
	lazy.Env = append(lazy.Env, "GIT_ALLOW_PROTOCOL=file") // which would hide an attempt
	if lazy.Run() == nil {
		t.Error("a missing commit is there")
	}
	if f.Command(t.Context(), "fetch", "origin").Run() == nil {
		t.Error("git fetched")
	}
}

func TestRunsNoHook(t *testing.T) {
	f := newFixture(t, t.TempDir())
	f.write(".git/hooks/reference-transaction", "#!/bin/sh\n'"+f.tripwire()+"'\n")
	if err := f.Command(t.Context(), "update-ref", "refs/kept", "HEAD").Run(); err != nil {
		t.Error(err)
	}
}

func TestLeavesTheIndexAlone(t *testing.T) {
	f := newFixture(t, t.TempDir())
	past := time.Now().Add(-time.Hour)
	if err := os.Chtimes(filepath.Join(f.Top, "file.txt"), past, past); err != nil {
		t.Fatal(err)
	}
	before, _ := os.ReadFile(filepath.Join(f.Top, ".git", "index"))
	f.wantChanged()
	if after, _ := os.ReadFile(filepath.Join(f.Top, ".git", "index")); !bytes.Equal(before, after) {
		t.Error("git refreshed the index")
	}
}

func TestVariablesDoNotPointGitElsewhere(t *testing.T) {
	f, clean := newFixture(t, t.TempDir()), newFixture(t, t.TempDir())
	f.write("file.txt", "changed\n")
	f.Environ = append(f.Environ, "GIT_DIR="+filepath.Join(clean.Top, ".git"), "GIT_WORK_TREE="+clean.Top)
	f.wantChanged("file.txt")
}

func TestCleanSubmoduleIsNoChange(t *testing.T) {
	f := newFixture(t, t.TempDir())
	module := newFixture(t, filepath.Join(f.Top, "module"))
	f.commit()
	f.wantChanged()
	module.write("new.txt", "work\n")
	f.wantChanged("module")
}
