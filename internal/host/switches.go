package host

import (
	"slices"
	"strings"

	"github.com/belay-hooks/belay/internal/base/fields"
	"github.com/belay-hooks/belay/internal/base/words"
)

// Settings is how a host reads its settings files, as far as hooks depend on it. A key is a path
// of exact names with dots between them.
type Settings struct {
	Comments bool // its JSON may have comments

	// AnyCase is set if it also reads its top keys in snake_case, PascalCase and the like.
	AnyCase bool

	// The keys that switch hooks off.
	OffIfTrue, OffIfFalse []string
	OffIfListed           []string // lists of the names of hooks
	OffIfNegated          []string // lists in which a minus and a pattern switch the plugins of that id off

	// OffIfHashed are lists of the hashes of hooks, of which any may be Belay's.
	OffIfHashed []string

	// Needs are the keys without which a file's hooks do not count.
	Needs []string

	// AddFolders are the lists of folders that count as workspace.
	AddFolders []string
	// Typed are keys that lose the whole file if their value has another type.
	Typed []Typed
	// Env is the table of variables that hooks are given, if there is one.
	Env string

	// ByPosition is set if it trusts a hook by its place in the list.
	ByPosition bool
	// Spoils reports whether somebody else's entry for an event makes it drop Belay's too.
	Spoils func(event string, entry fields.Object) bool
}

// Typed lists the keys whose values must be of one type.
type Typed struct {
	Type Type
	Keys []string
}

// Type is a type of JSON, in the words of a message.
type Type string

// The types.
const (
	Text    Type = "text"
	Boolean Type = "true or false"
	Number  Type = "a number"
	Object  Type = "an object"
	List    Type = "a list"
)

// Mistyped gives the first key whose value has the wrong type, and the type that it needs.
func (s Settings) Mistyped(file fields.Object) (key string, want Type) {
	for _, typed := range s.Typed {
		for _, key := range typed.Keys {
			table, name := Lookup(file.Lenient(), key)
			if raw, set := table.All()[name]; set && typeOf(raw[0]) != typed.Type {
				return key, typed.Type
			}
		}
	}
	return "", ""
}

// Lookup gives the table that holds the last name of a key, and that name.
func Lookup(table fields.Object, key string) (fields.Object, string) {
	for {
		name, rest, deeper := strings.Cut(key, ".")
		if !deeper {
			return table, name
		}
		table, key = table.Object(name), rest
	}
}

func typeOf(first byte) Type {
	switch first {
	case '"':
		return Text
	case 't', 'f':
		return Boolean
	case '{':
		return Object
	case '[':
		return List
	case 'n':
		return "null"
	}
	return Number
}

// Switches are the ways to start a host without its hooks, or to have it drop them.
type Switches struct {
	Flags []string
	// Commands are runs of words among its arguments, in which * stands for any text.
	Commands [][]string
	// Variables come beside those that move its folder.
	Variables []string
	// Options reports whether the values of its options do it. It may be nil.
	Options func(Launch) bool
}

// Launch is a command line that starts a host.
type Launch struct {
	Args []string
	// Sets reports whether the command gives the variable a value of its own.
	Sets func(variable string) bool
	// MovesHome is set if it gives the host another home folder than the user's.
	MovesHome bool
	// Read gives the text of a file that an argument names.
	Read func(path string) string
}

// IsProgram reports whether a program of this name starts a host.
func IsProgram(name string) bool {
	return slices.ContainsFunc(all[:], func(f *Facts) bool { return slices.Contains(f.Programs, name) })
}

// Unhooks reports whether a command line starts a host without its hooks, or switches them off.
func Unhooks(program string, l Launch) bool {
	if slices.Contains(l.Args, "--help") || slices.Contains(l.Args, "--version") {
		return false
	}
	return slices.ContainsFunc(all[:], func(f *Facts) bool { return slices.Contains(f.Programs, program) && f.unhooked(l) })
}

func (f *Facts) unhooked(l Launch) bool {
	s := f.Switches
	sets := func(variable string) bool { return variable != "" && l.Sets(variable) }
	movesFolder := l.MovesHome || sets(f.DirVar) || sets(f.ParentVar)
	byArguments := slices.ContainsFunc(s.Flags, l.has) || slices.ContainsFunc(s.Commands, l.says) || s.Options != nil && s.Options(l)
	return movesFolder || byArguments || slices.ContainsFunc(s.Variables, sets)
}

func (l Launch) has(flag string) bool {
	return slices.ContainsFunc(l.Args, func(arg string) bool { return arg == flag || strings.HasPrefix(arg, flag+"=") })
}

func (l Launch) says(command []string) bool {
	for i := 0; i+len(command) <= len(l.Args); i++ {
		if slices.EqualFunc(command, l.Args[i:i+len(command)], words.Glob) {
			return true
		}
	}
	return false
}

// values gives what follows each use of the options: in the next word, after "=", or joined to a short one.
func (l Launch) values(options ...string) (values []string) {
	for i, arg := range l.Args {
		for _, option := range options {
			switch rest, ok := strings.CutPrefix(arg, option); {
			case !ok:
			case rest == "" && i+1 < len(l.Args):
				values = append(values, l.Args[i+1])
			case strings.HasPrefix(rest, "="), rest != "" && !strings.HasPrefix(option, "--"):
				values = append(values, strings.TrimPrefix(rest, "="))
			}
		}
	}
	return values
}

// lacksCommand knows the entry that makes a host drop all hooks of the event before a tool runs.
func lacksCommand(event string, entry fields.Object) bool {
	runsNoCommand := slices.Contains([]string{"prompt", "agent", "http"}, entry.Lenient().String("type"))
	isGroup := entry.Has("hooks") || entry.Has("matcher")
	return event == "PreToolUse" && !isGroup && !entry.Has("command") && !runsNoCommand
}
