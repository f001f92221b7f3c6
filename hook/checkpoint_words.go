package hook

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/belay-hooks/belay/internal/base/words"
	"github.com/belay-hooks/belay/internal/state/checkpoint"
	"github.com/belay-hooks/belay/internal/state/journal"
)

// A session hears once that checkpoints fail or run out of time or room, and once that a file is not saved.
const (
	topicFailed  = "failed"
	topicSkipped = "skipped"
)

var errUnwatched = errors.New("this call has a checkpoint, but will not be checked for lost work")

// shortfall says what the user should know about a checkpoint that is missing or partial.
func shortfall(b checkpoint.Begun, root string) (topic, notice string) {
	switch {
	case errors.Is(b.Err, errUnwatched):
		return topicFailed, b.Err.Error() + ". `belay changes` still shows what it did; see `belay doctor`"
	case errors.Is(b.Err, checkpoint.ErrLate):
		return topicFailed, "no checkpoint was made before this call: " + b.Err.Error() +
			". Calls are judged as usual until there is one; snapshot.max_time sets the budget"
	case b.Err != nil:
		return topicFailed, "no checkpoint was made before this call: " + b.Err.Error() + ". Calls are judged as usual; see `belay doctor`"
	}
	var names []string
	topic = topicSkipped
	for _, e := range b.Missed {
		if name := shortName(e.Path, root); !strings.Contains(name, ".git/") {
			names = append(names, name+" ("+e.Skip.String()+")")
		}
		if e.Skip == checkpoint.NoRoom || e.Skip == checkpoint.NoTime {
			topic = topicFailed
		}
	}
	if slices.Sort(names); len(names) == 0 {
		return "", ""
	}
	return topic, "the checkpoint is partial, so `belay undo` could not bring back " + some(names, 3)
}

func uncompared(err error, id string) string {
	return "belay: this call was not checked for lost work: " + words.Plain(journal.Masked(err.Error())) +
		". `belay diff " + id + "` shows what it changed."
}

func shortName(path, root string) string {
	if rel, err := filepath.Rel(root, path); err == nil && filepath.IsLocal(rel) {
		return filepath.ToSlash(rel)
	}
	return path
}

func some(names []string, shown int) string {
	if len(names) > shown {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:shown], ", "), len(names)-shown)
	}
	return strings.Join(names, ", ")
}

// losses words what a call lost.
type losses struct {
	all            []checkpoint.Loss
	root, id, call string
	beside         bool // another call ran meanwhile
}

// paths is for the journal, whose lines stay short.
func (l losses) paths() []string {
	const most = 100
	var names []string
	for _, loss := range l.all[:min(len(l.all), most)] {
		names = append(names, shortName(string(loss.Path), l.root))
	}
	return names
}

func (l losses) text(wayBack string) string {
	const shown = 12
	var back, gone []string
	for _, loss := range l.all {
		name := words.Plain(words.Cut(shortName(string(loss.Path), l.root), 200))
		if loss.Skip == checkpoint.Saved {
			back = append(back, fmt.Sprintf("%s (%s)", name, loss.Fate))
		} else {
			gone = append(gone, fmt.Sprintf("%s (%s; %s)", name, loss.Fate, loss.Skip))
		}
	}
	var lines []string
	who := "belay: this call"
	if l.beside {
		who += ", or one that ran beside it,"
	}
	if len(back) > 0 {
		lines = append(lines, who+" lost work that is in no commit, stash or other file: "+some(back, shown)+".", wayBack)
	}
	if len(gone) > 0 {
		lines = append(lines, who+" lost what the checkpoint had not saved, and cannot bring back: "+some(gone, shown)+".")
	}
	return strings.Join(lines, "\n")
}

func (l losses) forUser() string {
	return l.text("To take the call back and keep later work: `belay undo " + l.id + "`")
}

func (l losses) forModel() string {
	return l.text("Unless your user wanted that, run `belay undo " + l.id + "`, which takes back this call alone, and tell them. " +
		"`belay diff " + l.id + "` shows what it changed.")
}
