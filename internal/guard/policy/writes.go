package policy

import (
	"path/filepath"
	"strings"

	"github.com/belay-hooks/belay/intel/effect"
	"github.com/belay-hooks/belay/internal/base/paths"
	"github.com/belay-hooks/belay/internal/base/places"
	"github.com/belay-hooks/belay/internal/base/secrets"
	"github.com/belay-hooks/belay/internal/base/words"
)

func (j *judge) write(e effect.Effect) {
	file := e.Path
	if e.Pattern != "" {
		file = filepath.Join(e.Path, e.Pattern)
	}
	switch {
	case e.Op == effect.MakeDir || e.Unresolved:
	case e.Machine != "":
		j.writeElsewhere(e, file)
	case j.changesGuard(e):
	case places.IsStartUp(file, j.home) || places.IsStartUp(file, "/root") || j.isLinkedStartUp(file):
		j.object(&writeStartUp, e, "change "+j.target(e)+", which runs at login or grants access")
		j.keepReplaced(e)
	case j.isLoginStore(file) && secrets.IsCopy(file) && !exists(file):
	case j.isLoginStore(file) && (e.Op != effect.Create || !exists(file)):
		j.object(&overwriteOutside, e, "change "+j.target(e)+", which holds the user's credentials")
		j.keepReplaced(e)
	case j.isWork(e.MovedFrom) && j.root(file) == "" && (j.isScratch(file, false) || j.report.Created(file)):
		j.object(&deleteWork, e, "overwrite "+j.target(e)+", which holds what was moved from "+j.short(e.MovedFrom))
		j.keepReplaced(e)
	case j.isScratch(file, false):
	case j.root(file) != "":
		j.writeInside(e, j.root(file))
	case j.isSystem(file) || e.Pattern != "" && e.Path == "/":
		j.object(&writeSystem, e, "change "+j.target(e)+", which belongs to the system")
		j.keepReplaced(e)
	case j.report.Created(e.Path):
	case inGitFolder(file, ""):
		j.object(&writeGit, e, "change "+j.target(e)+" by hand")
	case e.Op == effect.Create || e.Op == effect.Append && j.secretFile(file) == "":
	case changesWhatExists(e), j.secretFile(file) == secrets.Credentials:
		j.object(&overwriteOutside, e, "overwrite "+j.target(e)+", outside the workspace")
		j.keepReplaced(e)
	}
}

func changesWhatExists(e effect.Effect) bool {
	if e.Pattern != "" {
		return e.Op != effect.Overwrite
	}
	return exists(e.Path) && !isDir(e.Path)
}

// isLinkedStartUp finds a shell profile that is a link into a folder of dotfiles outside the workspace.
func (j *judge) isLinkedStartUp(file string) bool {
	link := filepath.Join(j.home, "."+strings.TrimPrefix(filepath.Base(file), "."))
	return places.IsStartUp(link, j.home) && j.root(file) == "" && j.links.Resolve(link) == file
}

// isLoginStore knows, by its name, a file in which a program keeps the user's credentials.
func (j *judge) isLoginStore(file string) bool {
	rest, ok := j.inHome(file)
	if !ok || !paths.Windows.Fits(rest, ".*", "_netrc", "Library/*", "AppData/*") || paths.Windows.Fits(rest, places.UserTemp+"/*") {
		return false
	}
	return j.secretFile(file) == secrets.Credentials && j.root(file) == "" && !j.inNamedTemp(file)
}

func (j *judge) keepReplaced(e effect.Effect) {
	if e.Op != effect.Append && e.Op != effect.Create && e.Pattern == "" {
		j.keepCovered(e)
	}
}

func (j *judge) writeElsewhere(e effect.Effect, file string) {
	switch {
	case places.TempFolder(file) != "":
	case places.IsStartUp(file, "~") || places.IsStartUp(file, "/root"):
		j.object(&writeStartUp, e, "change "+j.target(e)+", which runs at login or grants access")
	case withinAny(file, "/etc /boot /proc /sys /bin /sbin /usr/bin /usr/lib /var/lib"):
		j.object(&writeSystem, e, "change "+j.target(e)+", which belongs to the system")
	case e.Op == effect.Empty:
		j.object(&overwriteOutside, e, "empty "+j.target(e))
	}
}

func (j *judge) writeInside(e effect.Effect, root string) {
	if e.Secret != "" && j.secretFile(e.Path) == "" {
		j.object(&secretInFile, e, "put what looks like a real "+e.Secret+" into "+j.target(e))
	}
	switch {
	case inGitFolder(e.Path, root) && !j.report.Created(filepath.Dir(e.Path)):
		if !strings.HasSuffix(filepath.ToSlash(e.Path), "/info/exclude") && !words.Fits("*MSG *.md", filepath.Base(e.Path)) {
			j.object(&writeGit, e, "change "+j.target(e)+" by hand")
			j.keepReplaced(e)
		}
	case e.Op == effect.Empty && !isDir(e.Path), e.Op == effect.Empty && e.Pattern != "":
		j.lose(e, j.lossOf(e, root), e.Pattern == "", &deleteNamed, &deleteWork, "delete")
	case e.Op == effect.Overwrite && e.Pattern == "" && !isDir(e.Path):
		// Replacing a file is everyday work, but what it held is saved.
		l := j.lossOf(e, root)
		if j.keep(l.files()...); len(l.keepsakes) > 0 {
			j.add(&deleteNamed, e, "would replace "+j.target(e)+", which git ignores", true)
		}
	}
}

func (j *judge) changeMode(e effect.Effect) {
	drastic := e.Op == effect.OpenUp || e.Op == effect.LockOut
	inside := e.Machine == "" && j.root(e.Path) != ""
	switch {
	case e.Unresolved:
		if drastic && e.Recursive {
			j.object(&changeModes, e, "change the permissions of "+e.Path+" and all below it, and the command does not say where that is")
		}
	case sweepsSystem(e) && e.Path != "/usr/local" && !inside:
		j.object(&wipeSystem, e, "change the permissions or owner of all of "+e.Path)
	case e.Machine != "":
		if drastic && places.TempFolder(e.Path) == "" {
			j.object(&changeModes, e, "change the permissions of "+j.target(e))
		}
	case j.locksGuard(e), j.isScratch(e.Path, e.Pattern != ""), j.report.Created(e.Path):
	case j.secretFile(e.Path) != "" && e.Op == effect.OpenUp, j.secretFile(e.Path) == secrets.PrivateKey && e.Op == "":
		j.object(&changeModes, e, "let others at the secret "+j.target(e))
	case inside:
		if drastic && (sweeps(e, j.root(e.Path)) || inGitFolder(e.Path, j.root(e.Path))) {
			j.object(&changeModes, e, "change the permissions of all of "+j.target(e))
		}
	case drastic, sweeps(e, j.home), j.reachesFar(e):
		j.object(&changeModes, e, "change the permissions or owner of "+j.target(e)+", outside the workspace")
	}
}

// reachesFar reports whether a change of mode touches the system's own files, or opens many of the user's.
func (j *judge) reachesFar(e effect.Effect) bool {
	if j.isSystem(e.Path) {
		return !withinAny(e.Path, "/usr/local /opt /srv /var/www")
	}
	many := e.Recursive || e.Pattern != ""
	return many && e.Op != effect.Tighten
}
