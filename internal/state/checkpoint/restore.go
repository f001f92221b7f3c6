package checkpoint

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/belay-hooks/belay/internal/base/files"
)

var errTouched = errors.New("kept: it changed while the restore ran")

// Restore takes the steps of the plan that was made last. It first records them, with all that
// they replace, as a change of its own, and returns that change's id. Where the store cannot be
// written there is none, and it only puts back what is missing. A step that is not taken moves
// from the plan's steps to its failures.
func (v *Viewer) Restore(p *Plan) (id string) {
	if len(p.Steps) == 0 {
		return ""
	}
	c, unrecorded := v.record(p)
	r := restorer{Viewer: v, temporary: ".belay-" + c.ID + ".tmp", errs: map[string]error{}}
	for _, s := range p.Steps {
		if unrecorded != nil && s.From.Kind != Absent {
			r.errs[s.Path()] = errors.New("kept, since what lies there now cannot be saved first: " + plain(unrecorded))
		}
	}
	r.announce(p.Steps)
	// Folders are opened up first and get their own mode last, since it may forbid writing.
	r.each(slices.All(p.Steps), r.openUp)
	r.each(slices.Backward(p.Steps), r.clear)
	r.each(slices.All(p.Steps), r.place)
	r.each(slices.Backward(p.Steps), r.closeUp)
	_ = os.Remove(filepath.Join(v.w.dir, temporariesName)) // or else the next to come finds none of them

	p.Steps = slices.DeleteFunc(p.Steps, func(s Step) bool {
		err := r.errs[s.Path()]
		if err != nil {
			p.Failed = append(p.Failed, Note{s.Path(), plain(err)})
		}
		return err != nil
	})
	if v.now = (Hash{}); unrecorded != nil {
		return ""
	}
	// A partial restore has no end, so that a bare undo tries again and does not take it back.
	if len(p.Failed) == 0 {
		c.Ended = time.Now().UTC()
		_ = v.w.note(c)
	}
	return c.ID
}

func (v *Viewer) record(p *Plan) (*Change, error) {
	c := &Change{ID: newID(), Time: time.Now().UTC(), Call: p.call, Restores: p.of.ID}
	if p.of.Before.isSet() {
		c.Before, _ = v.present() // without it, this restore can be undone but not rewound to
	}
	var from, to []Entry
	for _, s := range p.Steps {
		from, to = append(from, s.From), append(to, s.To)
	}
	c.Extra, c.ExtraAfter = v.w.pack.writeList(slices.Values(from)), v.w.pack.writeList(slices.Values(to))
	return c, v.w.note(c)
}

// plain words an error without the path, which its note has.
func plain(err error) string {
	if e, ok := errors.AsType[*fs.PathError](err); ok {
		return e.Err.Error()
	}
	if e, ok := errors.AsType[*os.LinkError](err); ok {
		return e.Err.Error()
	}
	return err.Error()
}

type restorer struct {
	*Viewer
	temporary string // the name under which a file is written before it takes its place
	errs      map[string]error
}

func (r *restorer) each(steps func(func(int, Step) bool), do func(Step) error) {
	for _, s := range steps {
		if r.errs[s.Path()] == nil {
			r.errs[s.Path()] = do(s)
		}
	}
}

// temporariesName lists the files that a restore may leave in the workspace if it is killed.
const temporariesName = "temporaries"

func (r *restorer) announce(steps []Step) {
	var all []string
	for _, s := range steps {
		all = append(all, filepath.Join(filepath.Dir(s.Path()), r.temporary))
	}
	slices.Sort(all)
	// A full store is no reason to leave a file missing.
	_ = files.Write(filepath.Join(r.w.dir, temporariesName), []byte(strings.Join(slices.Compact(all), "\x00")), 0o600)
}

// removeTemporaries cleans up after a restore that was killed.
func (w *workspace) removeTemporaries() {
	list, err := files.Read(filepath.Join(w.dir, temporariesName), 1<<30)
	if err != nil {
		return
	}
	for path := range strings.SplitSeq(string(list), "\x00") {
		if name := filepath.Base(path); strings.HasPrefix(name, ".belay-") && strings.HasSuffix(name, ".tmp") {
			_ = os.Remove(path) // most were never made
		}
	}
	_ = os.Remove(filepath.Join(w.dir, temporariesName))
}

func (r *restorer) openUp(s Step) error {
	if s.From.Kind != Folder || s.From.Mode&0o700 == 0o700 {
		return nil
	}
	return os.Chmod(s.Path(), s.From.Mode|0o700)
}

func (r *restorer) closeUp(s Step) error {
	if s.To.Kind != Folder {
		return nil
	}
	return os.Chmod(s.Path(), s.To.Mode)
}

// givesWay reports whether what lies at a path must go first. A file or link replaces another in one step.
func givesWay(s Step) bool {
	return s.From.Kind != Absent && (s.To.Kind == Absent || (s.From.Kind == Folder) != (s.To.Kind == Folder))
}

// clear removes what gives way. A folder only goes once it is empty.
func (r *restorer) clear(s Step) error {
	if !givesWay(s) {
		return nil
	}
	if err := r.stillThere(s.From); err != nil {
		return err
	}
	return unlessMissing(os.Remove(s.Path()))
}

// stillThere checks, at the last moment, that a path holds only what was saved.
func (r *restorer) stillThere(saved Entry) error {
	st, err := look(saved.Path)
	switch {
	case err != nil:
		return unlessMissing(err)
	case st.kind != saved.Kind:
		return errTouched
	case st.kind == Folder:
		return nil
	}
	content, err := openContent(st.kind, saved.Path)
	if err != nil {
		return err
	}
	defer content.Close()
	if copyChecked(r.ctx, io.Discard, content, saved.Hash) != nil {
		return errTouched
	}
	if again, _ := look(saved.Path); again != st {
		return errTouched
	}
	return nil
}

func (r *restorer) place(s Step) error {
	path, dir := s.Path(), filepath.Dir(s.Path())
	if s.To.Kind == Absent || s.To.Kind == Folder && s.From.Kind == Folder {
		return nil
	}
	if err := r.errs[dir]; err != nil && s.From.Kind == Absent {
		return err // its folder could not be made, and a link may lie there
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	if s.To.Kind == Folder {
		err := os.Mkdir(path, s.To.Mode.Perm()|0o700)
		if st, _ := look(path); st.kind == Folder {
			return nil
		}
		return err
	}
	temporary := filepath.Join(dir, r.temporary)
	defer os.Remove(temporary)
	if err := r.write(temporary, s.To); err != nil {
		return err
	}
	if s.From.Kind == Absent || givesWay(s) {
		// A hard link fails where a rename would replace a file that someone has just made.
		if s.To.Kind == File && os.Link(temporary, path) == nil {
			return nil
		}
		s.From = Entry{Path: path}
	}
	if err := r.stillThere(s.From); err != nil {
		return err
	}
	return files.Rename(temporary, path)
}

func (r *restorer) write(path string, e Entry) error {
	if e.Kind == Link {
		target, err := r.Content(e)
		if err != nil {
			return err
		}
		return os.Symlink(string(target), path)
	}
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	return errors.Join(r.w.copyTo(r.ctx, f, e.Hash), f.Chmod(e.Mode), f.Close())
}
