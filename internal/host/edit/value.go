package edit

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"unicode"
)

// Path leads to a value: a string is a key, and an int a position in a list.
type Path []any

// Keys gives the path of a name such as "a.b".
func Keys(dotted string) Path { return anys(strings.Split(dotted, ".")) }

// Join gives a longer path, and leaves p as it is.
func (p Path) Join(steps ...any) Path { return slices.Concat(p, steps) }

func (p Path) String() string {
	var b strings.Builder
	for _, step := range p {
		if key, ok := step.(string); ok {
			b.WriteString("." + tomlKey(key))
		} else {
			fmt.Fprintf(&b, "[%v]", step)
		}
	}
	return strings.TrimPrefix(b.String(), ".")
}

func (p Path) under(prefix Path) bool {
	return len(p) >= len(prefix) && slices.Equal(p[:len(prefix)], prefix)
}

// Table is a value whose keys are written in order.
type Table []Field

// Field is one key of a [Table].
type Field struct {
	Key   string
	Value any
}

// With gives the table with one more key.
func (t Table) With(key string, value any) Table { return append(slices.Clip(t), Field{key, value}) }

// Empty reports whether a value from [Doc.Get] is absent, or a list or table with nothing in it.
func Empty(value any) bool {
	switch v := value.(type) {
	case map[string]any:
		return len(v) == 0
	case []any:
		return len(v) == 0
	}
	return value == nil
}

// elements gives the members of any kind of list.
func elements(value any) ([]any, bool) {
	switch v := value.(type) {
	case []string:
		return anys(v), true
	case []map[string]any:
		return anys(v), true
	}
	list, ok := value.([]any)
	return list, ok
}

func anys[T any](list []T) []any {
	out := make([]any, len(list))
	for i, v := range list {
		out[i] = v
	}
	return out
}

// generic copies a value into the types of [Doc.Get], whichever parser or caller made it.
func generic(value any) any {
	if list, ok := elements(value); ok {
		out := make([]any, len(list))
		for i, v := range list {
			out[i] = generic(v)
		}
		return out
	}
	table := map[string]any{}
	switch v := value.(type) {
	case nil, string, bool:
		return v
	case int:
		return float64(v)
	case int64:
		return float64(v)
	case float64:
		if math.IsNaN(v) { // which would equal nothing, not even itself
			return "NaN"
		}
		return v
	case Table:
		for _, f := range v {
			table[f.Key] = generic(f.Value)
		}
	case map[string]any:
		for key, member := range v {
			table[key] = generic(member)
		}
	case map[any]any:
		for key, member := range v {
			table[fmt.Sprint(key)] = generic(member)
		}
	default:
		return fmt.Sprint(v)
	}
	return table
}

func lookup(data any, path Path) (any, bool) {
	for _, step := range path {
		var ok bool
		switch step := step.(type) {
		case string:
			table, _ := data.(map[string]any)
			data, ok = table[step]
		case int:
			list, _ := data.([]any)
			if ok = step < len(list); ok {
				data = list[step]
			}
		}
		if !ok {
			return nil, false
		}
	}
	return data, true
}

// with gives a copy of data that has value at path.
func with(data any, path Path, value any) (any, error) {
	if len(path) == 0 {
		return value, nil
	}
	child, _ := lookup(data, path[:1])
	child, err := with(child, path[1:], value)
	if key, isKey := path[0].(string); isKey {
		table, ok := data.(map[string]any)
		if !ok && data != nil {
			return nil, fmt.Errorf("what should hold the key %q is not a table of keys and values", key)
		}
		out := map[string]any{}
		maps.Copy(out, table)
		out[key] = child
		return out, err
	}
	list, ok := data.([]any)
	i, _ := path[0].(int)
	if !ok && data != nil || i > len(list) {
		return nil, errors.New("what is there is not a list")
	}
	return slices.Concat(list[:i], []any{child}, list[min(i+1, len(list)):]), err
}

// without gives a copy of data that lacks path, which must exist.
func without(data any, path Path) any {
	above := path[:len(path)-1]
	parent, _ := lookup(data, above)
	switch step := path[len(above)].(type) {
	case string:
		table := maps.Clone(parent.(map[string]any))
		delete(table, step)
		parent = table
	case int:
		parent = slices.Delete(slices.Clone(parent.([]any)), step, step+1)
	}
	data, _ = with(data, above, parent)
	return data
}

// settled drops the empty keys above path: TOML and block YAML have no way to spell them.
func settled(data any, path Path) any {
	for n := len(path) - 1; n > 0; n-- {
		_, isKey := path[n-1].(string)
		if value, ok := lookup(data, path[:n]); ok && isKey && Empty(value) {
			data = without(data, path[:n])
		}
	}
	return data
}

// nest wraps value in the tables and lists that path names.
func nest(path Path, value any) any {
	for _, step := range slices.Backward(path) {
		if key, ok := step.(string); ok {
			value = Table{{key, value}}
		} else {
			value = []any{value}
		}
	}
	return value
}

// quote writes a string in the form that all three formats read alike.
func quote(text string) string {
	var b strings.Builder
	for _, r := range text {
		switch {
		case r == '"' || r == '\\':
			b.WriteString(`\` + string(r))
		case !unicode.IsPrint(r) && r <= 0xffff:
			fmt.Fprintf(&b, `\u%04x`, r)
		default:
			b.WriteRune(r)
		}
	}
	return `"` + b.String() + `"`
}
