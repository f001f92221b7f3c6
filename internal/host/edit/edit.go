// Package edit changes JSON, TOML and YAML settings and keeps every byte that it was not asked to
// change. Each edit is parsed again and compared with what was meant; one that differs is refused.
package edit

import (
	"bytes"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/belay-hooks/belay/internal/base/files"
)

// Format is a file's syntax. Each is a type, so that a program links only the parsers that it names.
type Format interface {
	decode(src string) (any, error)
	// put sets path, which is a key or the position just past the end of a list.
	put(src string, path Path, value any) (string, error)
	// remove deletes path, which exists.
	remove(src string, path Path) (string, error)
}

// JSON may have comments, but no trailing commas.
type JSON struct{}

// TOML may spell a list of tables with headers or inline.
type TOML struct{}

// YAML may be in block or flow style. Values behind anchors are not edited.
type YAML struct{}

// Doc is a settings file in memory. A failed edit leaves it as it was.
type Doc struct {
	format Format
	bom    string
	src    string
	data   any
}

// Parse reads a file's content, which may be empty. An error names the line.
func Parse(format Format, content []byte) (*Doc, error) {
	text := files.TrimBOM(content)
	if bytes.IndexByte(text, 0) >= 0 {
		return nil, errors.New("line 1: not UTF-8 text")
	}
	data, err := decode(format, string(text))
	if err != nil {
		return nil, err
	}
	return &Doc{format, string(content[:len(content)-len(text)]), string(text), data}, nil
}

func decode(format Format, src string) (any, error) {
	data, err := format.decode(src)
	if err != nil || data == nil {
		return map[string]any{}, err
	}
	if table, ok := generic(data).(map[string]any); ok {
		return table, nil
	}
	return nil, errors.New("line 1: expected keys and values at the top of the file")
}

// Bytes gives the file's content.
func (d *Doc) Bytes() []byte { return []byte(d.bom + d.src) }

// Get gives the value at a path as a map[string]any, []any, string, float64 or bool, or nil where
// there is none. The caller must not change it.
func (d *Doc) Get(path ...any) any {
	value, _ := lookup(d.data, path)
	return value
}

// Has reports whether there is a value at a path, be it null.
func (d *Doc) Has(path ...any) bool {
	_, ok := lookup(d.data, path)
	return ok
}

// Set gives a key a value, making the tables above it as needed. A value is a string, bool,
// int, []string, []any or [Table].
func (d *Doc) Set(path Path, value any) error {
	want, err := with(d.data, path, generic(value))
	if err != nil {
		return fmt.Errorf("cannot change %s: %w", path, err)
	}
	if reflect.DeepEqual(want, d.data) {
		return nil
	}
	src, err := d.format.put(d.src, path, value)
	return d.accept(src, err, path, want)
}

// Append adds a value to the end of a list, making the list as needed.
func (d *Doc) Append(path Path, value any) error {
	list, _ := d.Get(path...).([]any)
	return d.Set(path.Join(len(list)), value)
}

// Delete removes a key or an element of a list, if it is there.
func (d *Doc) Delete(path Path) error {
	if !d.Has(path...) {
		return nil
	}
	src, err := d.format.remove(d.src, path)
	return d.accept(src, err, path, without(d.data, path))
}

// Prune deletes the list or table at path if it is empty, and then each one above it likewise.
// It stops at any of the paths in keep.
func (d *Doc) Prune(path Path, keep ...Path) error {
	for ; len(path) > 0 && Empty(d.Get(path...)); path = path[:len(path)-1] {
		if slices.ContainsFunc(keep, func(p Path) bool { return slices.Equal(p, path) }) {
			break
		}
		if err := d.Delete(path); err != nil {
			return err
		}
	}
	return nil
}

func (d *Doc) accept(src string, err error, path Path, want any) error {
	if err != nil {
		return fmt.Errorf("cannot change %s: %w", path, err)
	}
	got, err := decode(d.format, src)
	if err != nil || !reflect.DeepEqual(settled(got, path), settled(want, path)) {
		return fmt.Errorf("cannot change %s safely: the way it is written, other settings would change too", path)
	}
	d.src, d.data = src, got
	return nil
}

// splice replaces src[from:to] with text, in the line ending that src uses.
func splice(src string, from, to int, text string) string {
	if i := strings.IndexByte(src, '\n'); i > 0 && src[i-1] == '\r' {
		text = strings.ReplaceAll(text, "\n", "\r\n")
	}
	return src[:from] + text + src[to:]
}

// insertLines puts whole lines at the start of a line, or at the end of src.
func insertLines(src string, at int, lines string) string {
	if at > 0 && src[at-1] != '\n' {
		lines = "\n" + lines
	}
	return splice(src, at, at, lines)
}

func lineStart(src string, at int) int { return strings.LastIndexByte(src[:at], '\n') + 1 }

func nextLine(src string, at int) int {
	if i := strings.IndexByte(src[at:], '\n'); i >= 0 {
		return at + i + 1
	}
	return len(src)
}

func indentAt(src string, at int) string {
	line := src[lineStart(src, at):]
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
}

func lineError(src string, at int, cause string) error {
	return fmt.Errorf("line %d: %s", strings.Count(src[:at], "\n")+1, cause)
}
