package adapter

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"

	"github.com/belay-hooks/belay/internal/base/files"
	"github.com/belay-hooks/belay/internal/base/words"
)

const maxMappingSize = 1 << 20

// node is a value in a TOML file that knows its line. A value that is absent or of the wrong
// type reads as zero, and the file keeps the first fault.
type node struct {
	file   *tomlFile
	parent *node
	key    toml.Key
	data   *toml.Primitive // nil if absent
}

type tomlFile struct {
	path  string
	meta  toml.MetaData
	fault error
}

func readTable(path string) (node, error) {
	data, err := files.Read(path, maxMappingSize)
	if pathErr := (*fs.PathError)(nil); errors.As(err, &pathErr) {
		return node{}, fmt.Errorf("cannot read the mapping file %s: %w", words.Plain(path), pathErr.Err)
	} else if err != nil {
		return node{}, err
	}
	root := node{file: &tomlFile{path: words.Plain(path)}, data: new(toml.Primitive)}
	root.file.meta, err = toml.Decode(string(files.TrimBOM(data)), root.data)
	if syntax := (toml.ParseError{}); errors.As(err, &syntax) {
		err = fmt.Errorf("%s:%d: invalid TOML: %s", root.file.path, max(syntax.Position.Line, 1), words.Plain(syntax.Message))
	}
	return root, err
}

func (n node) err() error { return n.file.fault }

func (n node) name() string { return n.key[len(n.key)-1] }

func (n node) present() bool { return n.data != nil }

func (n node) failf(format string, args ...any) {
	if n.file.fault != nil {
		return
	}
	cause := fmt.Sprintf(format, args...)
	if len(n.key) > 0 {
		cause = n.key.String() + ": " + cause
	}
	n.file.fault = fmt.Errorf("%s:%d: %s", n.file.path, n.line(), words.Plain(cause))
}

// refusal fails to decode anything, since only an error of the decoder tells a value's line.
type refusal struct{}

func (*refusal) UnmarshalTOML(any) error { return errors.ErrUnsupported }

// line is that of the value, of the first thing in a table that has no header, or of its parent.
func (n node) line() int {
	if !n.present() {
		return n.parent.line()
	}
	var at toml.ParseError
	if errors.As(n.file.meta.PrimitiveDecode(*n.data, &refusal{}), &at) && at.Position.Line > 0 {
		return at.Position.Line
	}
	if n.parent != nil && n.isTable() && len(n.entries()) > 0 {
		return n.entries()[0].line()
	}
	return 1
}

func (n node) value() (value any) {
	if n.present() {
		_ = n.file.meta.PrimitiveDecode(*n.data, &value) // anything decodes into any
	}
	return value
}

func as[T any](n node, want string) T {
	value, ok := n.value().(T)
	if !ok && n.present() {
		n.failf("must be %s", want)
	}
	return value
}

func (n node) string() string { return as[string](n, "text in quotes") }

func (n node) bool() bool { return as[bool](n, "true or false") }

func (n node) int() int { return int(as[int64](n, "a whole number")) }

func (n node) table() map[string]any { return as[map[string]any](n, "a table") }

func (n node) isTable() bool {
	_, ok := n.value().(map[string]any)
	return ok
}

// strings reads a list of strings, or one string as a list of one.
func (n node) strings() []string {
	if one, ok := n.value().(string); ok {
		return []string{one}
	}
	var list []string
	if n.file.meta.PrimitiveDecode(*n.data, &list) != nil || len(list) == 0 {
		n.failf("must be text in quotes, or a list of such")
	}
	return list
}

func (n node) children() (children map[string]toml.Primitive) {
	if n.table() != nil {
		_ = n.file.meta.PrimitiveDecode(*n.data, &children) // it is a table
	}
	return children
}

func (n node) get(name string) node {
	child := node{file: n.file, parent: &n, key: append(slices.Clip(n.key), name)}
	if data, ok := n.children()[name]; ok {
		child.data = &data
	}
	return child
}

func (n node) need(name string) node {
	child := n.get(name)
	if !child.present() {
		n.failf("%s is missing", name)
	}
	return child
}

// entries gives a table's values, sorted by name.
func (n node) entries() []node {
	children := n.children()
	var entries []node
	for _, name := range slices.Sorted(maps.Keys(children)) {
		data := children[name]
		entries = append(entries, node{n.file, &n, append(slices.Clip(n.key), name), &data})
	}
	return entries
}

// only refuses a table that has other keys than these.
func (n node) only(names ...string) {
	for _, entry := range n.entries() {
		if !slices.Contains(names, entry.name()) {
			entry.failf("unknown key%s; this table takes %s", words.Hint(entry.name(), names), strings.Join(names, ", "))
		}
	}
}

func oneOf[T ~string](n node, choices ...T) T {
	value := n.string()
	if !slices.Contains(choices, T(value)) {
		names := make([]string, len(choices))
		for i, choice := range choices {
			names[i] = string(choice)
		}
		n.failf("unknown value %q%s: use one of %s", value, words.Hint(value, names), strings.Join(names, ", "))
	}
	return T(value)
}
