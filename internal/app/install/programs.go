package install

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/belay-hooks/belay/internal/base/files"
	"github.com/belay-hooks/belay/internal/base/places"
	"github.com/belay-hooks/belay/internal/host/setup"
)

const maxProgram = 1 << 30

func missingPrograms(dir string) []string {
	return slices.DeleteFunc(setup.HookPrograms(), func(name string) bool { return exists(setup.ProgramPath(dir, name)) })
}

// ownFolder is where this program lies.
func ownFolder() (string, error) {
	self, err := os.Executable()
	return filepath.Dir(files.Resolve(self)), err
}

// source finds a folder with all the hook programs: this program's own, or one already installed.
func (in *installer) source() (string, error) {
	beside, err := ownFolder()
	if err != nil {
		return "", err
	}
	for _, dir := range []string{beside, in.staged(in.programs), places.Programs(in.at.Home)} {
		if len(missingPrograms(dir)) == 0 {
			return dir, nil
		}
	}
	return "", fmt.Errorf("cannot find %s in %s or in %s; run the install-hooks of a whole build or archive",
		strings.Join(missingPrograms(in.staged(in.programs)), ", "), beside, in.staged(in.programs))
}

// copyPrograms puts the programs where the entries name them, so that they outlive the build.
func (in *installer) copyPrograms() error {
	from, err := in.source()
	if err != nil {
		return err
	}
	dir := in.staged(in.programs)
	if files.Resolve(from) != files.Resolve(dir) {
		if err := in.copyFrom(from, dir); err != nil {
			return fmt.Errorf("cannot install the programs: %w", err)
		}
	}
	for _, h := range setup.All() {
		if h.ExecOnly == "" || !in.needsExecOnly() || in.DryRun {
			continue
		}
		if err := os.Symlink(".", filepath.Join(dir, h.ExecOnly)); err != nil && !errors.Is(err, fs.ErrExist) {
			return err
		}
	}
	return nil
}

func (in *installer) copyFrom(from, dir string) error {
	manifest, copied := setup.Manifest{Version: 1, Programs: map[string]setup.Stamp{}}, false
	for _, name := range append(setup.HookPrograms(), "install-hooks", "belay", "bridge") {
		path := setup.ProgramPath(dir, name)
		content, err := files.Read(setup.ProgramPath(from, name), maxProgram)
		if errors.Is(err, fs.ErrNotExist) {
			continue // no entry needs it
		}
		if err == nil && !isProgram(path, content) {
			copied = true
			if !in.DryRun {
				err = in.putProgram(path, content)
			}
		}
		if err != nil {
			return err
		}
		manifest.Programs[name], _ = setup.StampOf(path)
	}
	if copied {
		in.say("%s the programs to %s", in.did("copied", "copy"), dir)
	}
	if in.DryRun || !copied && exists(setup.ManifestPath(dir)) {
		return nil
	}
	data, err := json.Marshal(manifest)
	if err != nil {
		return err
	}
	return in.write(setup.ManifestPath(dir), data)
}

func isProgram(path string, content []byte) bool {
	info, err := os.Lstat(path)
	if err != nil || !info.Mode().IsRegular() || runtime.GOOS != "windows" && info.Mode()&0o100 == 0 {
		return false
	}
	old, _ := files.Read(path, int64(len(content)))
	return bytes.Equal(old, content)
}

// putProgram renames the new file over the old, so that a session starts one or the other whole. A
// link in its place is replaced, not written through.
func (in *installer) putProgram(path string, content []byte) error {
	dir := filepath.Dir(path)
	if err := in.makeFolder(dir); err != nil {
		return err
	}
	sweep(dir)
	next := filepath.Join(dir, fmt.Sprintf(".belay-%d.tmp", os.Getpid()))
	if err := files.Write(next, content, 0o755); err != nil {
		return err
	}
	err := os.Rename(next, path)
	if err != nil && runtime.GOOS == "windows" && os.Rename(path, filepath.Join(dir, ".belay-old-"+filepath.Base(path)+".tmp")) == nil {
		err = os.Rename(next, path) // Windows lets a running program be moved, but not replaced
	}
	return err
}
