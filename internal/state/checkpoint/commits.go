package checkpoint

import (
	"bufio"
	"bytes"
	"context"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"io"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/belay-hooks/belay/internal/base/files"
	"github.com/belay-hooks/belay/internal/base/gitstate"
	"github.com/belay-hooks/belay/internal/base/task"
)

// repository asks git about the suspects in one work tree. It reads objects as they are stored,
// so no filter runs. Without an answer, git holds nothing.
type repository struct {
	ctx      context.Context
	w        *workspace
	suspects []*suspect
	workTree
	byID map[string][]*suspect // made by clearInBulk

	reader  *exec.Cmd
	ask     io.WriteCloser
	answers *bufio.Reader
}

// repositories sorts the suspects by the work tree that they lay in.
func (w *workspace) repositories(ctx context.Context, suspects []*suspect, deltas []Delta) []*repository {
	var all []*repository
	byFolder, byTop, removed := map[string]*repository{}, map[string]*repository{}, w.removedWorkTrees(deltas)
	for _, s := range suspects {
		dir := filepath.Dir(s.Path())
		r, known := byFolder[dir]
		if !known {
			tree, found := removed.at(dir)
			if !found {
				repo, inRepo := gitstate.Find(dir, nil)
				tree, found = workTree{top: repo.Top}, inRepo
			}
			if r = byTop[tree.top]; r == nil && found {
				r = &repository{ctx: ctx, w: w, workTree: tree}
				all, byTop[r.top] = append(all, r), r
			}
			byFolder[dir] = r
		}
		if r != nil && !strings.ContainsAny(s.Path(), "\r\n") { // git takes one name a line
			r.suspects = append(r.suspects, s)
		}
	}
	return all
}

// workTree is where a repository's files lie, or lay.
type workTree struct {
	top    string
	orphan string // git's folder, if the work tree that led to it is gone
}

// removedWorkTrees finds the submodules and linked work trees that a change removed, whose commits live on.
func (w *workspace) removedWorkTrees(deltas []Delta) pathMap[workTree] {
	removed := pathMap[workTree]{}
	for _, d := range deltas {
		if d.From.Kind != File || d.To.Kind != Absent || filepath.Base(d.Path()) != ".git" {
			continue
		}
		pointer, err := w.pack.read(d.From.Hash)
		if err != nil {
			continue
		}
		top := filepath.Dir(d.Path())
		dir := pointedTo(top, pointer)
		if !holdsAny(dir, "HEAD") && filepath.Base(filepath.Dir(dir)) == "worktrees" {
			dir = filepath.Dir(filepath.Dir(dir))
		}
		removed[top] = workTree{top, dir}
	}
	return removed
}

func (r *repository) git(args ...string) *exec.Cmd {
	if r.orphan != "" {
		return r.w.git(r.ctx, r.orphan, append([]string{"--git-dir=.", "--work-tree=."}, args...)...)
	}
	return r.w.git(r.ctx, r.top, args...)
}

func (r *repository) start() bool {
	if r.reader == nil {
		r.reader = r.git("cat-file", "--batch")
		ask, inErr := r.reader.StdinPipe()
		answers, outErr := r.reader.StdoutPipe()
		if inErr == nil && outErr == nil && r.reader.Start() == nil {
			r.ask, r.answers = ask, bufio.NewReader(answers)
		}
	}
	return r.answers != nil
}

func (r *repository) close() {
	if r.ask != nil {
		_ = r.ask.Close()
		_ = r.reader.Process.Kill() // it may be in the middle of an answer
		_ = r.reader.Wait()
	}
}

// object is git's answer for one name. The content is nil for one that is missing or very large.
type object struct {
	id      string
	size    int64
	hash    Hash
	content []byte
}

// read hands on the object of each name that has one.
func (r *repository) read(names []string, take func(i int, o object)) {
	if len(names) == 0 || !r.start() {
		return
	}
	go func() {
		_ = task.Safely(func() error { // a failure ends the answers too
			_, err := io.WriteString(r.ask, strings.Join(names, "\n")+"\n")
			return err
		})
	}()
	for i := range names {
		header, err := r.answers.ReadString('\n')
		if err != nil {
			r.answers = nil
			return
		}
		fields := strings.Fields(header)
		if len(fields) != 3 || strings.HasPrefix(header, names[i]+" missing") {
			continue
		}
		o := object{id: fields[0]}
		if o.size, err = strconv.ParseInt(fields[2], 10, 64); err != nil {
			continue // a submodule, say
		}
		var content bytes.Buffer
		keep := io.Discard
		if o.size <= maxCompared {
			keep = &content
		}
		o.hash, _, _ = copyHashed(r.ctx, keep, io.LimitReader(r.answers, o.size))
		if _, err = r.answers.Discard(1); err != nil || r.ctx.Err() != nil {
			r.answers = nil
			return
		}
		o.content = content.Bytes()
		take(i, o)
	}
}

// versions hands on what a commit has at the path of each suspect that is still one. The commit "" is git's index.
func (r *repository) versions(commit string, take func(*suspect, object)) {
	if commit == "" {
		commit = ":0"
	}
	names := make([]string, r.remaining())
	for i, s := range r.suspects {
		names[i] = commit + ":" + filepath.ToSlash(s.Path()[len(r.top)+1:])
	}
	r.read(names, func(i int, o object) { take(r.suspects[i], o) })
}

// is reports whether an object is git's form of a file: the same, with other line endings, or an LFS pointer.
func (o object) is(e Entry) bool {
	switch {
	case e.Skip != Saved:
		return e.Kind == File && (o.size == e.Size || bytes.HasSuffix(o.content, []byte("\nsize "+strconv.FormatInt(e.Size, 10)+"\n")))
	case o.hash == e.Hash:
		return true
	case o.size < e.Size && sha256.Sum256(bytes.ReplaceAll(o.content, []byte("\n"), []byte("\r\n"))) == e.Hash:
		return true
	}
	return o.size < 1024 && bytes.Contains(o.content, []byte("oid sha256:"+hex.EncodeToString(e.Hash[:])))
}

// compareWithHead clears the suspects that were committed, and finds those that were set back to
// a version that git had before the call began. One that the call itself added to git is an edit.
func (r *repository) compareWithHead(began time.Time) {
	type match struct {
		*suspect
		object
		committed bool
	}
	var matches []match
	for _, commit := range [...]string{"HEAD", ""} {
		r.versions(commit, func(s *suspect, o object) {
			switch committed := commit != ""; {
			case committed && o.is(s.From):
				s.cleared = true
			case s.fate != "":
			case o.is(s.To):
				matches = append(matches, match{s, object{id: o.id}, committed})
			case committed && !isBinary(o.content):
				old, _ := r.w.readForComparing(r.ctx, s.From)
				now, ok := r.w.readForComparing(r.ctx, s.To)
				s.setBack = ok && dropsWork(o.content, old, now)
			}
		})
	}
	if len(matches) == 0 {
		return
	}
	oldHead := false
	r.read([]string{"HEAD"}, func(_ int, o object) { oldHead = r.predates(o.id, began) || commitTime(o.content) < began.Unix()-1 })
	for _, m := range matches {
		if m.fate == "" && (m.committed && oldHead || r.predates(m.id, began)) {
			old, _ := r.w.readForComparing(r.ctx, m.From)
			now, ok := r.w.readForComparing(r.ctx, m.To)
			m.fate, m.cleared = Reverted, ok && sameButLayout(old, now)
		}
	}
}

// findOlderVersions marks the suspects that now hold what git had stored before the call, in whatever commit.
func (r *repository) findOlderVersions(began time.Time) {
	var asked []*suspect
	var ids []string
	for _, s := range r.suspects {
		if s.cleared || s.fate != "" || s.setBack {
			continue
		}
		if now, ok := r.w.readForComparing(r.ctx, s.To); ok {
			asked, ids = append(asked, s), append(ids, blobID(sha1.New(), now))
		}
	}
	r.read(ids, func(i int, o object) { asked[i].setBack = r.predates(o.id, began) })
}

// predates reports whether git stored an object before a moment. It writes a new one as a file of
// its own, or into a new pack.
func (r *repository) predates(id string, moment time.Time) bool {
	dir := gitFolder(r.top)
	if common, err := files.Read(filepath.Join(dir, "commondir"), 1<<16); err == nil {
		dir = pointedTo(dir, common)
	}
	st, err := look(filepath.Join(dir, "objects", id[:min(len(id), 2)], id[min(len(id), 2):]))
	if err != nil {
		st, _ = look(filepath.Join(dir, "objects", "pack")) // with no packs either, another repository lends it
	}
	const lag = 5 * time.Millisecond // of the clock that dates files
	return st.modified < moment.Add(-lag).UnixNano()
}

func commitTime(commit []byte) int64 {
	_, rest, _ := bytes.Cut(commit, []byte("\ncommitter "))
	_, rest, _ = bytes.Cut(rest, []byte("> "))
	seconds, _, _ := bytes.Cut(rest, []byte(" "))
	n, _ := strconv.ParseInt(string(seconds), 10, 64)
	return n
}

// isGone reports whether a stash or branch no longer has the commit that it had.
func (w *workspace) isGone(ctx context.Context, ref Ref) bool {
	repo := gitstate.Repo{Top: ref.Repo, Dir: ref.Repo, Environ: w.settings.Environ}
	if ref.isStash() {
		stashes, _ := repo.Stashes(ctx)
		return !slices.ContainsFunc(stashes, func(s gitstate.Stash) bool { return s.Commit == ref.Commit })
	}
	branch := "refs/heads/" + strings.TrimPrefix(ref.Name, "refs/heads/")
	return repo.Command(ctx, "merge-base", "--is-ancestor", "--end-of-options", ref.Commit, branch).Run() != nil
}
