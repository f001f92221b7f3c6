package cli

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"

	"github.com/belay-hooks/belay/internal/base/secrets"
	"github.com/belay-hooks/belay/internal/base/words"
	"github.com/belay-hooks/belay/internal/state/checkpoint"
)

type diffCmd struct {
	ID    string   `arg:"" help:"The call, from belay changes."`
	Paths []string `arg:"" optional:"" help:"Show only these files and folders."`
}

// diffView is the JSON of a diff.
type diffView struct {
	callView
	Diff string `json:"diff"`
}

func (c diffCmd) Run(a *app) error {
	p, err := a.past()
	if err != nil {
		return err
	}
	defer p.Close()
	change, err := p.byID(c.ID)
	if err != nil {
		return err
	}
	details, err := p.Details(change)
	if err != nil {
		return err
	}
	toPerson, only := isTerminal(os.Stdout), absolutes(c.Paths)
	var text strings.Builder
	for _, d := range shown(details.Deltas) {
		if len(only) == 0 || checkpoint.Touches(d, only) {
			text.WriteString(p.unified(d, inProject(change.Root, d.Path()), toPerson))
		}
	}
	p.Close()
	switch {
	case a.JSON:
		return a.printJSON(diffView{callViewOf(seen{change, details}), text.String()})
	case text.Len() == 0:
		a.remark("%s changed no files", change.ID)
	case !toPerson: // which keeps it a patch, but for what could drive a terminal further down the pipe
		_, err = io.WriteString(a.stdout, strings.NewReplacer("\x1b", `\x1b`, "\a", `\a`, "\b", `\b`, "\u009b", `\u009b`).Replace(text.String()))
	default:
		a.printDiff(text.String())
	}
	return err
}

// unified gives one file's part of a diff, in git's form. Only a person at a terminal is shown a secret file.
func (p *past) unified(d checkpoint.Delta, name string, toPerson bool) string {
	from, to := patchName("a/", name), patchName("b/", name)
	head := "diff --git " + from + " " + to + "\n"
	switch had, has := gitMode(d.From), gitMode(d.To); {
	case had == "" && has == "":
		return fmt.Sprintf("Folder %s: %s, then %s\n", patchName("", name), folderState(d.From), folderState(d.To))
	case had == "":
		head, from = head+"new file mode "+has+"\n", "/dev/null"
	case has == "":
		head, to = head+"deleted file mode "+had+"\n", "/dev/null"
	case had != has:
		head += "old mode " + had + "\nnew mode " + has + "\n"
	}
	differ := func(why string) string { return head + "Files " + from + " and " + to + " differ: " + why + "\n" }
	const largest = 16 << 20
	switch skip := cmp.Or(d.From.Skip, d.To.Skip); {
	case skip != checkpoint.Saved:
		return differ("not saved (" + skip.String() + ")")
	case d.From.Hash == d.To.Hash:
		return head
	case max(d.From.Size, d.To.Size) > largest:
		return differ("too large to show")
	case !toPerson && secrets.File(d.Path(), p.settings.Home) != "":
		return differ("a secret file is only shown on a terminal")
	}
	old, oldErr := p.Content(d.From)
	now, nowErr := p.Content(d.To)
	if err := cmp.Or(oldErr, nowErr); err != nil {
		return differ(err.Error())
	}
	switch hunks, isText := checkpoint.Unified(old, now); {
	case !isText:
		return head + "Binary files " + from + " and " + to + " differ\n"
	case hunks != "":
		return head + "--- " + endName(from) + "\n+++ " + endName(to) + "\n" + hunks
	}
	return head
}

func patchName(prefix, name string) string {
	if name = prefix + strings.TrimPrefix(name, "/"); words.Plain(name) != name || strings.ContainsAny(name, `"\`) {
		return strconv.Quote(name)
	}
	return name
}

// endName marks where a name with spaces ends, for patch.
func endName(name string) string {
	if strings.Contains(name, " ") {
		return name + "\t"
	}
	return name
}

func gitMode(e checkpoint.Entry) string {
	switch e.Kind {
	case checkpoint.File:
		return fmt.Sprintf("100%03o", e.Mode.Perm())
	case checkpoint.Link:
		return "120000"
	}
	return ""
}

func folderState(e checkpoint.Entry) string {
	switch {
	case e.Kind == checkpoint.Absent:
		return "absent"
	case e.Skip != checkpoint.Saved:
		return "not saved (" + e.Skip.String() + ")"
	}
	return fmt.Sprintf("mode %03o", e.Mode.Perm())
}

func (a *app) printDiff(text string) {
	inHunk := false
	for line := range strings.Lines(text) {
		line = strings.ReplaceAll(strings.TrimSuffix(line, "\n"), "\t", "    ")
		inHunk = strings.HasPrefix(line, "@@") || inHunk && strings.ContainsAny(line[:1], ` +-\`)
		switch {
		case !inHunk:
			a.say("%s", bold(line))
		case line[0] == '@':
			a.say("%s", styled{"36", line})
		case line[0] == '-':
			a.say("%s", styled{"31", line})
		case line[0] == '+':
			a.say("%s", styled{"32", line})
		default:
			a.say("%s", line)
		}
	}
}
