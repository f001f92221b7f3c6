package setup

import (
	"fmt"
	"maps"
	"math"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/belay-hooks/belay/internal/host/edit"
)

// Entry is one hook in a settings file, Belay's or anyone's. Its values are as they were written,
// of whatever type.
type Entry struct {
	Host    *Host
	File    string
	Path    edit.Path
	Event   string
	Matcher any
	Fields  map[string]any
	Scope   Scope // set only in a [View]
}

// Entries lists the hooks in a file, those of one event in their order.
func (h *Host) Entries(f *File) (entries []Entry) {
	add := func(at edit.Path, event string, matcher any, fields map[string]any) {
		entries = append(entries, Entry{Host: h, File: f.Path, Path: at, Event: event, Matcher: matcher, Fields: fields})
	}
	each := func(list edit.Path, visit func(edit.Path, map[string]any)) {
		members, _ := f.Get(list...).([]any)
		for i, member := range members {
			if fields, ok := member.(map[string]any); ok {
				visit(list.Join(i), fields)
			}
		}
	}
	if h.layout == flat {
		each(edit.Path{"hooks"}, func(at edit.Path, fields map[string]any) {
			event, _ := fields["event"].(string)
			add(at, event, fields["matcher"], fields)
		})
		return entries
	}
	events, _ := f.Get("hooks").(map[string]any)
	for _, event := range slices.Sorted(maps.Keys(events)) {
		each(edit.Path{"hooks", event}, func(at edit.Path, outer map[string]any) {
			if h.layout == byEvent {
				add(at, event, outer["matcher"], outer)
				return
			}
			each(at.Join("hooks"), func(at edit.Path, fields map[string]any) {
				add(at, event, outer["matcher"], fields)
			})
		})
	}
	return entries
}

// Add appends a hook for every call at an event. Only the one before a tool runs fails closed:
// elsewhere that would drop prompts, or keep the agent from ever stopping.
func (h *Host) Add(f *File, event string, argv []string, timeout time.Duration) error {
	var fields edit.Table
	switch {
	case h.layout == grouped || h.typed:
		fields = fields.With("type", "command")
	case h.layout == flat:
		fields = fields.With("event", event)
	}
	if h.named {
		fields = fields.With("name", "belay-"+programName(argv[0]))
	}
	fields = append(fields, h.starting(argv, event == h.PreTool())...)
	fields = fields.With(keysOr(h.timeoutKeys, "timeout")[0], int((timeout+h.Unit-1)/h.Unit))
	if event == h.PreTool() && h.FailClosed.Key != "" {
		fields = append(fields, h.FailClosed)
	}

	switch h.layout {
	case flat:
		return f.Append(edit.Path{"hooks"}, fields)
	case grouped: // elsewhere "*" is a broken pattern, and no matcher matches all
		var group edit.Table
		if strings.Contains(event, "Tool") || event == "PermissionRequest" {
			group = group.With("matcher", "*")
		}
		fields = group.With("hooks", []any{fields})
	}
	return f.Append(edit.Path{"hooks", event}, fields)
}

// starting gives the fields of an entry that say what to start.
func (h *Host) starting(argv []string, guards bool) (fields edit.Table) {
	key := keysOr(h.commandKeys, "command")[0]
	if !h.ExecForm || h.quotesInShell && NeedsQuotes(argv[0]) {
		return fields.With(key, h.shell().join(argv, guards))
	}
	fields = fields.With(key, argv[0]).With("args", argv[1:])
	for _, b := range h.borrowers {
		if NeedsQuotes(argv[0]) {
			fields = fields.With(b.lineKey(), b.shell().join(argv, guards))
		}
	}
	return fields
}

func keysOr(keys []string, usual string) []string {
	if keys == nil {
		return []string{usual}
	}
	return keys
}

// first gives the value of the first of the keys that the entry has.
func (e Entry) first(keys []string) any {
	for _, key := range keys {
		if value := e.Fields[key]; value != nil {
			return value
		}
	}
	return nil
}

// Remove deletes an entry, with its group if nobody else is in it, and the lists that this leaves
// empty other than those in keep. It moves the entries after it.
func (e Entry) Remove(f *File, keep []edit.Path) error {
	at := e.Path
	if group, _ := f.Get(at[:len(at)-1]...).([]any); e.Host.layout == grouped && len(group) == 1 {
		at = at[:len(at)-2]
	}
	if err := f.Delete(at); err != nil {
		return err
	}
	return f.Prune(at[:len(at)-1], keep...)
}

// Command is the entry's command field.
func (e Entry) Command() string {
	command, _ := e.first(keysOr(e.Host.commandKeys, "command")).(string)
	return command
}

// IsExec reports whether the host starts the command itself, with the entry's args.
func (e Entry) IsExec() bool {
	return e.Host.ExecForm && e.Fields["args"] != nil && e.Fields[keysOr(e.Host.commandKeys, "command")[0]] != nil
}

// Line is the entry as a POSIX shell would be given it.
func (e Entry) Line() string {
	if !e.IsExec() {
		return e.Host.shell().asPOSIX(e.Command())
	}
	argv := []string{e.Command()}
	args, _ := e.Fields["args"].([]any)
	for _, arg := range args {
		argv = append(argv, fmt.Sprint(arg))
	}
	return Join(argv)
}

// Program names the program of Belay's that the entry runs, or is empty for someone else's entry.
func (e Entry) Program() string {
	words := Split(e.Line(), nil).Words
	if len(words) == 0 {
		return ""
	}
	dir := strings.TrimSuffix(path.Dir(filepath.ToSlash(words[0])), "/"+e.Host.ExecOnly)
	if name := programName(words[0]); strings.HasSuffix(dir, "/belay/bin") && slices.Contains(HookPrograms(), name) {
		return name
	}
	return ""
}

// FailsClosed reports whether the host refuses a call when this hook fails.
func (e Entry) FailsClosed() bool {
	on := e.Host.FailClosed
	return e.Host.AlwaysFailsClosed || on.Key != "" && e.first([]string{on.Key, e.Host.FailClosedAlias}) == on.Value
}

// WrittenTimeout is the entry's timeout field.
func (e Entry) WrittenTimeout() any { return e.first(keysOr(e.Host.timeoutKeys, "timeout")) }

// Timeout is how long the host waits for this hook.
func (e Entry) Timeout() time.Duration {
	written, ok := e.WrittenTimeout().(float64)
	if !ok {
		return e.Host.DefaultTimeout
	}
	return time.Duration(min(written, math.MaxInt32) * float64(e.Host.Unit))
}
