package install

import (
	"debug/buildinfo"
	"os"
	"path/filepath"
	"strings"

	"github.com/belay-hooks/belay/internal/base/files"
	"github.com/belay-hooks/belay/internal/base/places"
	"github.com/belay-hooks/belay/internal/host/setup"
)

// commands are the programs that people run by name.
var commands = []string{"belay", "install-hooks"}

// isBuildOfBelay tells one of Belay's programs, of any version, from another of the same name.
func isBuildOfBelay(path string) bool {
	info, err := buildinfo.ReadFile(path)
	return err == nil && strings.HasPrefix(info.Path, "github.com/belay-hooks/belay/cmd/")
}

// searchPath lists the absolute folders on the PATH.
func (in *installer) searchPath() (dirs []string) {
	for _, dir := range filepath.SplitList(in.at.Getenv("PATH")) {
		if filepath.IsAbs(dir) {
			dirs = append(dirs, filepath.Clean(dir))
		}
	}
	return dirs
}

// offerCommands lets people run the commands by name. The hooks guard without that, so a failure is only a warning.
func (in *installer) offerCommands() {
	if in.DryRun {
		return
	}
	if err := in.publishCommands(); err != nil {
		in.warn("warning: belay is not on your PATH (%v); run it as %s", err, setup.ProgramPath(in.programs, "belay"))
	}
	if in.Root == "" {
		in.refreshCommands()
	}
}

// refreshCommands keeps an older copy on the PATH from being run beside the new hooks. One outside
// the home folder may be a package's, so it only draws a warning.
func (in *installer) refreshCommands() {
	for _, name := range commands {
		current, err := files.Read(setup.ProgramPath(in.programs, name), maxProgram)
		if err != nil {
			continue
		}
		for _, dir := range in.searchPath() {
			path := setup.ProgramPath(dir, name)
			if !isBuildOfBelay(path) || isProgram(files.Resolve(path), current) {
				continue
			}
			if !in.Managed && places.Within(dir, in.at.Home) && in.putProgram(path, current) == nil {
				in.say("upgraded %s", path)
			} else {
				in.warn("warning: %s is another version of Belay than the hooks; remove it, or copy the one in %s over it", path, in.programs)
			}
		}
	}
}

// removePrograms deletes their folder, even if this very program runs from it.
func removePrograms(dir string) error {
	err := os.RemoveAll(dir)
	if self, _ := os.Executable(); err != nil && places.Within(self, dir) {
		// Windows lets a running program be moved, but not deleted.
		aside, tempErr := os.MkdirTemp("", "belay-removed-")
		if tempErr == nil && os.Rename(self, filepath.Join(aside, filepath.Base(self))) == nil {
			return os.RemoveAll(dir)
		}
	}
	return err
}
