// Package fields reads JSON objects the way agent hosts do: names match exactly, and the last
// of two equal names wins. Decoding into a struct would not do, since it ignores case, and an
// agent could then show Belay a harmless "Command" beside the "command" that runs.
package fields

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"strconv"
	"strings"

	"github.com/belay-hooks/belay/internal/base/files"
)

// Object is a JSON object. A field that is absent or null reads as its zero value. So does one
// of the wrong type, which [Object.Err] then reports.
type Object struct {
	path   string
	fields map[string]json.RawMessage
	first  *error      // shared with the objects inside this one
	long   longStrings // and so are these
}

// Parse reads one JSON object. On bad input the object is empty and its Err says why.
func Parse(data []byte) Object {
	o := Object{first: new(error)}
	data = bytes.TrimSpace(files.TrimBOM(data))
	var valid bool
	switch o.long, valid = check(data); {
	case len(data) == 0:
		o.Fail(errors.New("the input is empty"))
	case !valid:
		o.Fail(fmt.Errorf("the input is not valid JSON: %w", json.Unmarshal(data, new(json.RawMessage))))
	case data[0] != '{':
		o.Fail(fmt.Errorf("the input is %s, not a JSON object", kind(data)))
	default:
		o.fields = o.long.members(data)
	}
	return o
}

// Err is the first fault found in this object, or in any that shares its document.
func (o Object) Err() error { return *o.first }

// Fail notes a fault, unless there is one already.
func (o Object) Fail(err error) {
	if *o.first == nil {
		*o.first = err
	}
}

// Lenient gives a view whose faults are dropped, for fields that no verdict depends on.
func (o Object) Lenient() Object {
	o.first = new(error)
	return o
}

// Raw gives a field as it was written, or nil if it is absent or null.
func (o Object) Raw(name string) json.RawMessage {
	if raw := o.fields[name]; string(raw) != "null" {
		return raw
	}
	return nil
}

// All gives a copy of the fields.
func (o Object) All() map[string]json.RawMessage {
	all := make(map[string]json.RawMessage, len(o.fields))
	maps.Copy(all, o.fields)
	return all
}

// Has reports whether a field is present and not null.
func (o Object) Has(name string) bool { return o.Raw(name) != nil }

// IsString reports whether a field holds a string.
func (o Object) IsString(name string) bool { return o.starts(name, '"') }

// IsList reports whether a field holds an array.
func (o Object) IsList(name string) bool { return o.starts(name, '[') }

// IsObject reports whether a field holds an object.
func (o Object) IsObject(name string) bool { return o.starts(name, '{') }

func (o Object) starts(name string, c byte) bool {
	raw := o.fields[name]
	return len(raw) > 0 && raw[0] == c
}

// First gives the first of the names that is present, or else the first name.
func (o Object) First(names ...string) string {
	for _, name := range names {
		if o.Has(name) {
			return name
		}
	}
	return names[0]
}

// String reads a string.
func (o Object) String(name string) string {
	if !o.IsString(name) {
		return get[string](o, name, "a string")
	}
	if read, isLong := o.long[&o.Raw(name)[0]]; isLong {
		return read.text
	}
	return Unquote(o.Raw(name))
}

// Need reads a string that must be present.
func (o Object) Need(name string) string {
	if !o.Has(name) {
		o.Fail(fmt.Errorf("%s%s is missing", o.path, name))
	}
	return o.String(name)
}

// Bool reads true or false.
func (o Object) Bool(name string) bool {
	raw := string(o.Raw(name))
	if raw != "" && raw != "true" && raw != "false" {
		o.mistyped(name, "true or false")
	}
	return raw == "true"
}

// Int reads a number and drops its fraction.
func (o Object) Int(name string) int64 { return int64(get[float64](o, name, "a number")) }

// Strings reads a list of strings, or one string as a list of one.
func (o Object) Strings(name string) []string {
	if o.IsString(name) {
		return []string{o.String(name)}
	}
	return get[[]string](o, name, "a list of strings")
}

// Object reads an object.
func (o Object) Object(name string) Object {
	inner := Object{path: o.path + name + ".", first: o.first, long: o.long}
	if raw := o.Raw(name); o.IsObject(name) {
		inner.fields = o.long.members(raw)
	} else if raw != nil {
		o.mistyped(name, "an object")
	}
	return inner
}

// List reads an array as an object whose names are "0", "1" and so on, and gives its length.
func (o Object) List(name string) (Object, int) {
	var items []json.RawMessage
	if raw := o.Raw(name); o.IsList(name) {
		o.long.split(raw, func(_, item []byte) { items = append(items, item) })
	} else if raw != nil {
		o.mistyped(name, "a list")
	}
	list := Object{o.path + name + ".", make(map[string]json.RawMessage, len(items)), o.first, o.long}
	for i, item := range items {
		list.fields[strconv.Itoa(i)] = item
	}
	return list, len(items)
}

// At follows a path such as "args.files.0" to the object that holds its last name. A path that
// leads through anything but objects and lists is absent.
func (o Object) At(path string) (Object, string) {
	for {
		name, rest, deeper := strings.Cut(path, ".")
		switch {
		case !deeper || o.Has(path): // a name may hold dots itself
			return o, path
		case o.IsList(name):
			o, _ = o.List(name)
		case o.IsObject(name):
			o = o.Object(name)
		default:
			return o.Empty(), rest
		}
		path = rest
	}
}

// Empty gives an object with no fields that shares this one's faults.
func (o Object) Empty() Object { return Object{first: o.first} }

// Objects reads a list of objects, or one object as a list of one.
func (o Object) Objects(name string) []Object {
	if o.IsObject(name) {
		return []Object{o.Object(name)}
	}
	list, n := o.List(name)
	objects := make([]Object, n)
	for i := range objects {
		objects[i] = list.Object(strconv.Itoa(i))
	}
	return objects
}

func get[T any](o Object, name, want string) T {
	var value, zero T
	if raw := o.Raw(name); raw != nil && json.Unmarshal(raw, &value) != nil {
		o.mistyped(name, want)
		return zero
	}
	return value
}

func (o Object) mistyped(name, want string) {
	o.Fail(fmt.Errorf("%s%s must be %s, not %s", o.path, name, want, kind(o.Raw(name))))
}

// kind names a value's type, since the value itself may be a secret.
func kind(raw []byte) string {
	switch raw[0] {
	case '"':
		return "a string"
	case '{':
		return "an object"
	case '[':
		return "a list"
	case 't', 'f':
		return "a boolean"
	case 'n':
		return "null"
	}
	return "a number"
}
