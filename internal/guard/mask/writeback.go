package mask

import (
	"bytes"
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/belay-hooks/belay/event"
	"github.com/belay-hooks/belay/intel"
	"github.com/belay-hooks/belay/intel/effect"
	"github.com/belay-hooks/belay/internal/base/session"
	"github.com/belay-hooks/belay/internal/base/words"
	"github.com/belay-hooks/belay/internal/host/dialect"
)

// Rule is the id of the hold on a call that would write a mask.
const Rule = "mask-write"

const (
	searchers = "grep egrep fgrep rg ag ack git-grep git-log select-string findstr"
	// lookers only show, test or send what they are given.
	lookers = "echo printf cat head tail wc sort uniq cut tr test [ [[ true false : cd ls pwd find curl sh bash zsh env " +
		"git-show git-diff git-status git-add git-commit write-output write-host get-content get-childitem get-item test-path " +
		"where-object foreach-object select-object sort-object measure-object format-table format-list out-string out-null"
	// These are words in the name of a tool, and then of its fields.
	writingTools = "*write edit modify create update replace patch append insert put save store set upload push add apply run exec execute"
	talkingTools = "issue comment message review reply todo request"
	searchFields = "old search find query pattern regex"

	longestLabel = 256
)

// shownFact is the kind of a session's note that a mask was shown.
const shownFact = "mask"

// NoteShown tells [Refusal] of the masks that a session's model was given. That finds out by itself if no note can be kept.
func NoteShown(folder session.Folder, found []Secret) {
	const most = 1000
	for _, secret := range found[:min(len(found), most)] {
		// An agent may leave the source out.
		for _, mask := range [...]string{secret.Mask(), Secret{Name: secret.Name}.Mask()} {
			if file := folder.File(shownFact, mask); !exists(file) {
				_ = folder.Save(file, true)
			}
		}
	}
}

func exists(file string) bool {
	_, err := os.Lstat(file)
	return err == nil
}

// wasShown is true of every mask where the session can keep no notes.
func wasShown(folder session.Folder, mask string) bool {
	return exists(folder.File(shownFact, mask)) || folder.Save(folder.File(shownFact), true) != nil
}

// Refusal holds a call that would write one of the session's masks into a file. With the zero
// folder, every mask counts as the session's.
func Refusal(call event.Call, report *intel.Report, folder session.Folder) (event.Verdict, bool) {
	if call.Type != event.PreAction {
		return event.Verdict{}, false
	}
	for _, mask := range written(call.Tool, report) {
		if wasShown(folder, mask) {
			subject := cmp.Or(call.Tool.Command, strings.TrimSpace(call.Tool.Name+" "+strings.Join(call.Tool.Paths, " ")))
			subject, _, _ = strings.Cut(subject, "\n")
			return hold(subject, mask), true
		}
	}
	return event.Verdict{}, false
}

// written gives the masks that a call would put into a file. Where a program's use of its
// arguments is not known, it is taken to write them.
func written(tool event.Tool, report *intel.Report) []string {
	var masks []string
	for _, e := range report.Effects {
		if e.Kind == effect.Write && tool.Kind != event.Edit && tool.Kind != event.Patch && isFile(e.Path) {
			masks = append(masks, masksIn(e.Content)...)
		}
	}
	switch tool.Kind {
	case event.Write, event.Edit:
		masks = append(masks, masksIn(tool.Content)...)
		for _, edit := range tool.Edits {
			masks = append(masks, masksIn(edit.New)...)
		}
	case event.Patch:
		for line := range strings.Lines(tool.Content) {
			if strings.HasPrefix(line, "+") {
				masks = append(masks, masksIn(line)...)
			}
		}
	case event.Shell, event.PowerShell:
		if inCommand := masksIn(tool.Command); len(inCommand) > 0 && mayWriteItsText(len(inCommand), report) {
			masks = append(masks, inCommand...)
		}
	case event.Code:
		masks = append(masks, masksIn(tool.Content)...)
	case event.MCP, event.Other:
		if bytes.Contains(tool.Input, []byte(marker)) {
			masks = append(masks, writtenByTool(tool, report)...)
		}
	}
	slices.Sort(masks)
	return slices.Compact(masks)
}

// marker is what is left of a mask's opening however it is quoted.
const marker = "belay-masked"

// masksIn finds masks, also where a shell's quotes or escapes, or a line end, have got into them.
func masksIn(text string) (masks []string) {
	for {
		var found bool
		if _, text, found = strings.Cut(text, marker); !found {
			return masks
		}
		if label, _, closed := strings.Cut(text[:min(len(text), longestLabel)], "]"); closed {
			label = strings.NewReplacer(`\`, "", `"`, "", "'", "").Replace(label)
			masks = append(masks, opening+strings.Join(strings.Fields(label), " ")+"]")
		}
	}
}

// searchOf gives what a script such as s/this/that/ or /this/d looks for, so that a mask can be taken out of a file.
func searchOf(script string) string {
	script = strings.TrimPrefix(script, "s")
	if script == "" || !strings.ContainsAny(script[:1], "/|#") {
		return ""
	}
	search, _, _ := strings.Cut(strings.ReplaceAll(script[1:], `\`+script[:1], "_"), script[:1])
	return search
}

func isFile(path string) bool {
	path = filepath.ToSlash(path)
	return !strings.HasPrefix(path, "/dev/") || strings.HasPrefix(path, "/dev/shm/")
}

// mayWriteItsText is for a command with a mask in its text. That is harmless only if each mask is
// seen to go to a program that searches for it, or if no part of the command could store it.
func mayWriteItsText(masks int, report *intel.Report) bool {
	stores := false
	for _, c := range report.Commands {
		program := strings.ToLower(c.Name)
		if program == "git" && len(c.Args) > 0 {
			program += "-" + c.Args[0]
		}
		if c.Parent > 0 && words.Has(searchers, report.Commands[c.Parent-1].Name) {
			continue // a search that is restated as another counts once
		}
		if words.Has(searchers, program) {
			masks -= len(masksIn(strings.Join(c.Args, " ")))
		} else if !words.Has(lookers, program) {
			stores = true
		}
		if words.Has("sed gsed perl", program) {
			for _, script := range c.Args {
				masks -= len(masksIn(searchOf(script)))
			}
		}
	}
	return masks > 0 && (stores || slices.ContainsFunc(report.Effects, func(e effect.Effect) bool {
		return e.Kind == effect.Unknown || e.Kind == effect.Write && e.Op != effect.MakeDir && isFile(e.Path) && !e.Whole
	}))
}

// writtenByTool judges a tool that Belay does not know by its name, and by whether it is given a file.
func writtenByTool(tool event.Tool, report *intel.Report) (masks []string) {
	says := func(name, list string) bool {
		return slices.ContainsFunc(words.Split(name), func(word string) bool { return words.Fits(list, word) })
	}
	writes := says(tool.Method, writingTools) && !says(tool.Method, talkingTools) ||
		slices.ContainsFunc(report.Effects, func(e effect.Effect) bool { return e.Kind == effect.Write })
	for field := range dialect.Strings(tool.Input) {
		writes = writes || says(field.Name, "*path file filename") && !says(tool.Method, talkingTools)
		if !says(field.Name, searchFields) || field.Name == "query" && says(tool.Method, writingTools) {
			masks = append(masks, masksIn(field.Text)...)
		}
	}
	if !writes {
		return nil
	}
	return masks
}

func hold(subject, mask string) event.Verdict {
	return event.Verdict{
		Decision: event.Deny, Rule: Rule, Subject: subject,
		Reason: "would write " + mask + " into a file. That text is only a mask that Belay showed you in place of a secret, " +
			"so the real value would be lost",
		Instead: "change only the lines around the secret, with an edit whose old and new text leave the mask out; " +
			"to add a line, append it; where the value is needed, refer to its variable or copy it from its file without printing it",
	}
}
