package gitstate

import (
	"os"
	"path/filepath"

	"github.com/belay-hooks/belay/internal/base/files"
	"github.com/belay-hooks/belay/internal/base/places"
)

// Workspace gives the workspace of a project folder, with links resolved: the nearest repository
// that holds it, or else the folder itself. The home folder, what lies above it and the root are
// never one, even if they are repositories; for those, and for a relative path, it gives "".
//
// It starts no program, and asks the disk about each folder on the way at most twice.
func Workspace(project, home string) string {
	links := files.Resolver{}
	if home != "" {
		home = links.Resolve(home)
	}
	return WorkspaceOf(links.Resolve(project), home)
}

// WorkspaceOf is [Workspace] for paths whose links are resolved already.
func WorkspaceOf(project, home string) string {
	if !places.CanBeWorkspace(project, home) {
		return ""
	}
	for dir := project; places.CanBeWorkspace(dir, home); dir = filepath.Dir(dir) {
		if dir != project && places.IsShared(dir) {
			break
		}
		if isTop(dir) {
			return dir
		}
	}
	return project
}

// isTop reports whether dir is the top of a work tree. Like git, it passes over a .git folder that has no HEAD.
func isTop(dir string) bool {
	_, err := os.Lstat(filepath.Join(dir, ".git", "HEAD"))
	if err == nil {
		return true
	}
	info, err := os.Stat(filepath.Join(dir, ".git"))
	return err == nil && info.Mode().IsRegular() // a linked work tree or a submodule
}
