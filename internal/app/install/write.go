package install

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/rogpeppe/go-internal/diff"

	"github.com/belay-hooks/belay/intel"
	"github.com/belay-hooks/belay/internal/base/files"
	"github.com/belay-hooks/belay/internal/base/words"
	"github.com/belay-hooks/belay/internal/host/setup"
)

// rewrite is a file's content before and after, in which nil stands for no file.
type rewrite struct {
	path          string
	before, after []byte
	bare          []byte // of a file that goes: its content without Belay's entries
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func inFile(f *setup.File, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", f.Path, err)
}

// lock takes the lock that the host holds while it changes its consent file, if it ever has.
func (t target) lock(dryRun bool) (unlock func()) {
	if path := t.consentFile() + ".lock"; t.host.Consent != nil && t.host.Consent.Locked && !dryRun && exists(path) {
		if held, err := files.Lock(path, time.Minute); err == nil {
			return func() { _ = held.Close() }
		}
	}
	return func() {}
}

// commit writes an edited draft. Its receipt goes first, so that no kill leaves entries without one.
func (in *installer) commit(d *draft, r *receipt) error {
	var rewrites []rewrite
	for _, f := range d.all() {
		if !bytes.Equal(f.Content, f.Bytes()) {
			rewrites = append(rewrites, rewrite{path: f.Path, before: f.Content, after: f.Bytes()})
		}
	}
	sealed, err := r.seal(d)
	if path := in.receiptPath(d.target); err == nil && !in.DryRun && (len(rewrites) > 0 || !exists(path)) {
		if err = in.makeFolder(filepath.Dir(path)); err == nil {
			err = files.Write(path, sealed, 0o600)
		}
	}
	if err != nil {
		return err
	}
	return in.apply(rewrites)
}

// apply makes all the rewrites or, as far as it can go back, none.
func (in *installer) apply(rewrites []rewrite) error {
	for i, r := range rewrites {
		if in.DryRun {
			in.showDiff(r)
		} else if err := in.replace(r); err != nil {
			for _, done := range slices.Backward(rewrites[:i]) {
				err = errors.Join(err, in.replace(rewrite{path: done.path, before: done.after, after: done.before}))
			}
			return err
		}
	}
	return nil
}

func (in *installer) replace(r rewrite) error {
	if now, _ := files.Read(r.path, int64(len(r.before))+1); !bytes.Equal(now, r.before) && !bytes.Equal(now, r.after) {
		return fmt.Errorf("%s changed while install-hooks ran; run it again", r.path)
	}
	if r.after != nil {
		return in.write(r.path, r.after)
	}
	// Writing first spares a read-only file, and leaves no entries under another name of this one.
	if err := in.write(r.path, r.bare); err != nil {
		return err
	}
	return os.Remove(files.Resolve(r.path))
}

// write makes a new file private, unless it is the administrator's, which every account must read.
func (in *installer) write(path string, content []byte) error {
	perm := fs.FileMode(0o600)
	if in.Managed {
		perm = 0o644
	}
	dir := filepath.Dir(files.Resolve(path))
	if err := in.makeFolder(dir); err != nil {
		return err
	}
	sweep(dir)
	if err := files.Rewrite(path, content, perm); err != nil {
		return fmt.Errorf("cannot write %s: %w", path, err)
	}
	return nil
}

func (in *installer) makeFolder(dir string) error {
	if !in.Managed || exists(dir) {
		return os.MkdirAll(dir, 0o700)
	}
	if err := in.makeFolder(filepath.Dir(dir)); err != nil {
		return err
	}
	if err := os.Mkdir(dir, 0o700); err != nil {
		return err
	}
	return os.Chmod(dir, 0o755) // whatever the administrator's umask
}

// sweep deletes the half-written files that a killed run left in a folder.
func sweep(dir string) { files.Sweep(dir, ".belay-*.tmp", time.Minute) }

func (in *installer) showDiff(r rewrite) {
	for line := range strings.Lines(intel.Mask(string(diff.Diff(r.path, r.before, r.path, r.after)))) {
		fmt.Fprintln(in.stdout, words.Plain(strings.ReplaceAll(strings.TrimRight(line, "\r\n"), "\t", "    ")))
	}
}
