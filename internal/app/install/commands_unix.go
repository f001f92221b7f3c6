//go:build unix

package install

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/belay-hooks/belay/internal/host/setup"
)

// commandFolder is where the links to the commands go.
func (in *installer) commandFolder() string {
	if in.Managed {
		return "/usr/local/bin"
	}
	return filepath.Join(in.at.Home, ".local", "bin")
}

// publishCommands links the commands into a folder that is on most people's PATH.
func (in *installer) publishCommands() error {
	dir := in.commandFolder()
	for _, name := range commands {
		if err := in.link(filepath.Join(in.programs, name), in.staged(filepath.Join(dir, name))); err != nil {
			return err
		}
	}
	reachable := slices.ContainsFunc(in.searchPath(), func(dir string) bool { return isBuildOfBelay(filepath.Join(dir, "belay")) })
	if !reachable && in.Root == "" {
		in.say(`To run belay by name, add this to your shell's profile: export PATH=%s:"$PATH"`, setup.Join([]string{dir}))
	}
	return nil
}

// link takes the place of an older copy of the program, and of nothing else.
func (in *installer) link(program, path string) error {
	if target, _ := os.Readlink(path); target == program || !exists(in.staged(program)) {
		return nil
	}
	if _, err := os.Lstat(path); err == nil && !isBuildOfBelay(path) {
		in.warn("warning: %s is another program, and stays; Belay's is %s", path, program)
		return nil
	}
	if err := in.makeFolder(filepath.Dir(path)); err != nil {
		return err
	}
	next := filepath.Join(filepath.Dir(path), fmt.Sprintf(".belay-%d.tmp", os.Getpid()))
	if err := os.Symlink(program, next); err != nil {
		return err
	}
	return os.Rename(next, path)
}

// withdrawCommands removes those links, and the copies that an earlier version put in their place.
func (in *installer) withdrawCommands() error {
	for _, name := range commands {
		path := in.staged(filepath.Join(in.commandFolder(), name))
		if target, _ := os.Readlink(path); target != filepath.Join(in.programs, name) && !isBuildOfBelay(path) {
			continue
		}
		if err := os.Remove(path); err != nil {
			return err
		}
	}
	return nil
}
