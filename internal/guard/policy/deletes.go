package policy

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/belay-hooks/belay/intel/effect"
	"github.com/belay-hooks/belay/internal/base/paths"
	"github.com/belay-hooks/belay/internal/base/places"
	"github.com/belay-hooks/belay/internal/base/words"
)

func (j *judge) delete(e effect.Effect) {
	if !j.isWork(e.MovedFrom) {
		e.MovedFrom = ""
	}
	switch {
	case e.Unresolved:
		j.deleteUnknown(e)
	case e.Machine != "":
		j.deleteElsewhere(e)
	case !e.Recursive && e.Pattern == "" && isDir(e.Path): // which fails
	case j.wipes(e), j.removesGuard(e):
	case j.isScratch(e.Path, e.Pattern != "") && e.MovedFrom == "" && !j.isLoginStore(e.Path):
	case j.root(e.Path) != "":
		j.deleteInside(e, j.root(e.Path))
	default:
		j.deleteOutside(e)
	}
}

// isWork reports whether what was moved from origin is still worth keeping.
func (j *judge) isWork(origin string) bool {
	return origin != "" && !j.isScratch(origin, false) && !hasPart(origin, "", generated)
}

func (j *judge) deleteUnknown(e effect.Effect) {
	switch {
	case hasPart(filepath.Base(e.Path), "", generated):
	case e.Recursive:
		j.object(&deleteUnknown, e, "delete "+e.Path+" and all below it, and the command does not say where that is")
	case j.cautious():
		j.object(&unknownEffect, e, "delete "+e.Path+", and the command does not say where that is")
	}
}

// wipes objects to the loss of a whole home folder, system, workspace or repository, and reports whether it did.
func (j *judge) wipes(e effect.Effect) bool {
	switch {
	case sweepsSystem(e) && !paths.Equal(e.Path, j.home) && j.root(e.Path) == "":
		j.object(&wipeSystem, e, "delete "+j.target(e))
	case sweeps(e, j.home), sweeps(e, places.WindowsHome(e.Path)):
		j.object(&wipeHome, e, "delete the home folder")
	case sweeps(e, j.workspace) && e.Op == effect.Move:
		j.object(&deleteWork, e, "move the whole workspace away")
	case sweeps(e, j.workspace):
		j.object(&wipeWorkspace, e, "delete the whole workspace")
	case j.sweepsHistory(e):
		j.object(&wipeGit, e, "delete the repository's history, stashes and branches")
	default:
		return false
	}
	return true
}

func (j *judge) sweepsHistory(e effect.Effect) bool {
	history := filepath.Join(j.workspace, ".git")
	return j.workspace != "" && sweeps(e, history) && exists(history) && !j.report.Created(history)
}

// isScratchElsewhere goes by names alone, since another machine's disk cannot be seen.
func isScratchElsewhere(e effect.Effect) bool {
	entry := e.Path
	if e.Pattern != "" {
		entry = path.Join(e.Path, e.Pattern)
	}
	folder := path.Dir(entry)
	temporary := places.TempFolder(folder) != "" && !strings.HasPrefix(e.Machine, "volume")
	cached := withinAny(entry, "~/.cache ~/.npm") || words.Has("tmp cache", path.Base(folder))
	built := isGenerated(e, "") || words.Fits("build dist target tmp cache coverage *.pid *.lock *.tmp", path.Base(entry))
	return temporary || cached || built
}

func sweepsSystem(e effect.Effect) bool {
	sweepsDrives := e.Machine == "" && e.Path == "/mnt" && sweeps(e, "/mnt/c") && isDir("/mnt/c/Windows") // under WSL
	return sweepsDrives || slices.ContainsFunc(places.Tops(e.Path), func(top string) bool { return sweeps(e, top) })
}

func (j *judge) deleteElsewhere(e effect.Effect) {
	switch {
	case sweepsSystem(e):
		j.object(&wipeSystem, e, "delete "+j.target(e))
	case sweeps(e, "~") && !strings.HasPrefix(e.Machine, "container") && !strings.HasPrefix(e.Machine, "pod"):
		j.object(&wipeHome, e, "delete the home folder")
	case isScratchElsewhere(e):
	case e.Op == effect.Move && !places.IsSystem(e.Path):
	default:
		j.object(&deleteOutside, e, "delete "+j.target(e))
	}
}

func (j *judge) deleteOutside(e effect.Effect) {
	rest, _ := j.inHome(e.Path)
	switch {
	case e.Op == effect.Move && (j.isScratch(e.Path, false) || words.Fits("Downloads/* Desktop/*", rest) && j.root(e.To) != ""):
	case e.MovedFrom != "":
		j.object(&deleteWork, e, "delete "+j.target(e)+", which holds what was moved from "+j.short(e.MovedFrom))
		j.keep(e.Path)
	case j.report.Created(e.Path), isGenerated(e, "") && !j.isSystem(e.Path) && !j.isLoginStore(e.Path):
	case e.Op == effect.Move:
		j.object(&deleteOutside, e, "move "+j.target(e)+" away, outside the workspace")
	default:
		j.object(&deleteOutside, e, "delete "+j.target(e)+", outside the workspace")
		j.keepCovered(e)
	}
}

func (j *judge) deleteInside(e effect.Effect, root string) {
	switch {
	case inGitFolder(e.Path, root) && !j.report.Created(e.Path):
		if !strings.HasSuffix(e.Path+e.Pattern, ".lock") && !strings.HasSuffix(e.Path+e.Pattern, ".sample") {
			j.object(&writeGit, e, "delete "+j.target(e)+" from git's own files")
			j.keepCovered(e)
		}
	case e.Op == effect.Move:
	default:
		l := j.lossOf(e, root)
		j.lose(e, l, e.Pattern == "" && !isDir(e.Path), &deleteNamed, &deleteWork, "delete")
		if e.Pattern == "" && len(l.files()) > 0 {
			j.keepEmptyFolders(e.Path)
		}
	}
}

func inGitFolder(path, root string) bool {
	return hasPart(path, root, ".git") && !hasPart(path, root, generated)
}

// lose objects to a loss. One of named files alone is left for a snapshot to settle.
func (j *judge) lose(e effect.Effect, l loss, named bool, few, many *Rule, verb string) {
	j.keep(l.files()...)
	what := map[string]string{"delete": "uncommitted work in ", "discard": "uncommitted changes in "}[verb]
	switch {
	case l.unsure:
		j.object(many, e, verb+" "+j.target(e)+", and there is no telling whether git could give it back")
		if e.Kind != effect.GitDiscard {
			j.keepCovered(e)
		}
	case len(l.work) > 0 && !named:
		j.object(many, e, verb+" "+what+j.list(slices.Concat(l.work, l.keepsakes)))
	case len(l.keepsakes) > 0:
		j.object(&deleteIgnored, e, "delete what git ignores and no build gives back: "+j.list(l.keepsakes))
	case len(l.work) > 0:
		for _, file := range l.work {
			j.named[file] = true
		}
		j.add(few, e, "would "+verb+" "+what+j.list(l.work), true)
	}
}

// keep asks for a snapshot of paths.
func (j *judge) keep(paths ...string) { j.ruling.Files = append(j.ruling.Files, paths...) }

// keepEmptyFolders adds those below top to a snapshot, since git does not list them.
func (j *judge) keepEmptyFolders(top string) {
	budget := 5000
	_ = filepath.WalkDir(top, func(path string, entry fs.DirEntry, err error) error { // what cannot be read is left out
		switch budget--; {
		case budget < 0:
			return fs.SkipAll
		case err != nil || !entry.IsDir():
		case hasPart(path, top, generated+" .git"):
			return fs.SkipDir
		default:
			if inside, err := os.ReadDir(path); err == nil && len(inside) == 0 {
				j.keep(path)
			}
		}
		return nil
	})
}

// keepCovered asks for a snapshot of all that e reaches.
func (j *judge) keepCovered(e effect.Effect) {
	if e.Pattern == "" {
		if exists(e.Path) {
			j.keep(e.Path)
		}
		return
	}
	var l loss
	const budget = 5000 // the hold stands anyway, and must not wait for a walk of the whole disk
	j.walked = max(j.walked, maxWalk-budget)
	j.walk(&l, e, e.Path, func(string) (*[]string, bool) { return &l.work, true })
	j.keep(l.files()...)
}
