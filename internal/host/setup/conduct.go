package setup

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/belay-hooks/belay/event"
	"github.com/belay-hooks/belay/internal/host/settings"
)

// Conduct is how a host treats its hook settings and a hook's answer. It is written from the
// host's side, and shares nothing with the adapter whose replies the probe judges by it.
type Conduct struct {
	// Discards says why the host would not use a file that parses. It may be nil.
	Discards func(*View, *File) string
	Brittle  bool // a file that it cannot use stops the host
	// IgnoresProject reports whether the project's files do not count. It may be nil.
	IgnoresProject func(*View) bool
	DropIns        bool // it also reads the .json files in NAME.d beside the administrator's NAME.json
	// Skips says why the host would not run an entry. It may be nil.
	Skips func(*View, Entry) *Flaw
	// Distrusts says what follows if the host does not trust the project yet. It may be nil.
	Distrusts func(*View) string
	Async     bool // it knows the async key
	Overflows bool // a timeout past 32 bits fires at once

	Tools   []string // those that a matcher must select
	Matches func(pattern, tool string) bool

	Interpreter string // of an entry's command; empty if the host splits it into words itself
	Write       func(path string) ToolCall
	Shell       func(command string) ToolCall
	// Payload is a call as the host would send it to a hook.
	Payload func(Trial) []byte
	// Refuses reads a hook's answer. failsClosed is the entry's switch.
	Refuses func(a Answer, failsClosed bool) bool

	// Tells gets a notice to the user where the adapter's reply would not, and gives what to print.
	// It may be nil.
	Tells func(call event.Call, notice string) (stdout string)
}

// Flaw is why a host does not run an entry.
type Flaw struct {
	Cause  string
	Remedy string // empty if installing again mends it
	// Symptom is set if a fault in the entry itself, where there is one, is the better explanation.
	Symptom bool
}

func entryFlaw(e Entry, format string, args ...any) *Flaw {
	return &Flaw{Cause: fmt.Sprintf("the entry in %s ", e.File) + fmt.Sprintf(format, args...)}
}

// switchedOff is the flaw of a setting that keeps hooks from running.
func switchedOff(setting, file string) *Flaw {
	return &Flaw{Cause: fmt.Sprintf("%s in %s switches the hook off", setting, file), Remedy: "remove that setting"}
}

// switchIn finds a setting in these files that switches hooks off, as the host reads them.
func (h *Host) switchIn(paths []string) *Flaw {
	for _, path := range paths {
		if key := (settings.File{Path: path, Host: h.Facts}).Switch(); key != "" {
			return switchedOff(key, path)
		}
	}
	return nil
}

// managedOnly is the flaw of a setting that lets only the administrator's hooks run.
func managedOnly(v *View, e Entry, key string) *Flaw {
	only, l := v.Setting(key)
	if only != true || l.Scope != Managed || e.Scope == Managed {
		return nil
	}
	flaw := switchedOff(key, l.Path)
	flaw.Remedy = "ask the administrator to run install-hooks --managed"
	return flaw
}

// View is a host's settings as that host sees them.
type View struct {
	Host    *Host
	Machine Machine
	Layers  []Layer // the one that loses first
	Entries []Entry // for pretool, before a tool runs
	Live    []Entry // those of them that the host runs, once that is known
}

// Layer is a settings file that the host uses.
type Layer struct {
	*File
	Scope Scope
}

// Setting gives the value that wins among the layers, and its file.
func (v *View) Setting(path ...any) (any, Layer) {
	for _, l := range slices.Backward(v.Layers) {
		if value := l.Get(path...); value != nil {
			return value, l
		}
	}
	return nil, Layer{}
}

// inProjectOrAbove reports whether a test holds for the project's folder or one above it.
func (v *View) inProjectOrAbove(test func(dir string) bool) bool {
	for dir := v.Machine.Project; ; dir = filepath.Dir(dir) {
		if test(dir) {
			return true
		}
		if filepath.Dir(dir) == dir {
			return false
		}
	}
}

// searches reports whether a regular expression is valid and found in a tool's name.
func searches(pattern, tool string) bool {
	found, _ := regexp.MatchString(pattern, tool)
	return found
}

// namesOrSearches takes a pattern of plain words for a list of exact names.
func namesOrSearches(pattern, tool, separators string) bool {
	if searches(`^[\w`+separators+`]+$`, pattern) {
		return slices.Contains(strings.FieldsFunc(pattern, func(r rune) bool { return strings.ContainsRune(separators, r) }), tool)
	}
	return pattern == "*" || searches(pattern, tool)
}

func oneOf(value any, allowed ...any) bool { return slices.Contains(allowed, value) }
