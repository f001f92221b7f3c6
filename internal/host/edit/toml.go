package edit

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"
	"github.com/pelletier/go-toml/v2/unstable"
)

// statement is a table header, or a key and its value. Its range covers whole lines.
type statement struct {
	path       Path // from the top of the file, with the positions in arrays of tables
	table      Path // of the header that it stands under, or its own
	start, end int
	value      *node // nil for a header
}

func tomlFlow() flow {
	return flow{key: func(key string) string { return tomlKey(key) + " = " }, comment: "#"}
}

func bare(key string) bool {
	return key != "" && strings.Trim(strings.ToLower(key), "abcdefghijklmnopqrstuvwxyz0123456789_-") == "" &&
		!strings.ContainsFunc(key, func(r rune) bool { return r > '~' })
}

func tomlKey(key string) string {
	if bare(key) {
		return key
	}
	return quote(key)
}

// dotted writes the keys of a path, as a header has them.
func dotted(path Path) string { return slices.DeleteFunc(slices.Clone(path), isPosition).String() }

func isPosition(step any) bool {
	_, ok := step.(int)
	return ok
}

func (TOML) decode(src string) (any, error) {
	var data map[string]any
	_, err := toml.Decode(src, &data)
	if syntax, ok := errors.AsType[toml.ParseError](err); ok {
		err = fmt.Errorf("line %d: %s", syntax.Position.Line, syntax.Message)
	}
	return data, err
}

func statements(src string) ([]statement, error) {
	var (
		parser unstable.Parser
		list   []statement
		table  Path
		counts = map[string]int{} // the length of each array of tables so far
	)
	for parser.Reset([]byte(src)); parser.NextExpression(); {
		expr := parser.Expression()
		keys, start, end := tomlKeys(expr)
		var value *node
		path := table.Join(keys...)
		if expr.Kind == unstable.KeyValue {
			value = new(tomlItem(src, expr).value)
			end = value.end
		} else {
			table = nil
			for i, key := range keys {
				table = table.Join(key)
				if expr.Kind == unstable.ArrayTable && i == len(keys)-1 {
					counts[table.String()]++
				}
				if n := counts[table.String()]; n > 0 {
					table = table.Join(n - 1)
				}
			}
			path = table
		}
		list = append(list, statement{path, table, lineStart(src, start), nextLine(src, end), value})
	}
	return list, parser.Error()
}

func tomlKeys(expr *unstable.Node) (keys Path, start, end int) {
	for it := expr.Key(); it.Next(); {
		raw := it.Node().Raw
		if keys == nil {
			start = int(raw.Offset)
		}
		keys, end = append(keys, string(it.Node().Data)), int(raw.Offset+raw.Length)
	}
	return keys, start, end
}

func tomlItem(src string, pair *unstable.Node) item {
	keys, start, end := tomlKeys(pair)
	equals := tomlFlow().skip(src, end)
	return item{keys, start, tomlNode(src, tomlFlow().skip(src, equals+1), pair.Value())}
}

// tomlNode works out the range of a value, which the parser gives only for plain ones.
func tomlNode(src string, start int, value *unstable.Node) node {
	if value.Kind != unstable.Array && value.Kind != unstable.InlineTable {
		return node{start: start, end: start + int(value.Raw.Length)}
	}
	n, at := node{start: start}, tomlFlow().skip(src, start+1)
	for children := value.Children(); children.Next(); {
		var it item
		if value.Kind == unstable.Array {
			it = item{Path{len(n.items)}, at, tomlNode(src, at, children.Node())}
		} else {
			it = tomlItem(src, children.Node())
		}
		n.items, at = append(n.items, it), tomlFlow().next(src, it.value.end)
	}
	n.end = at + 1
	return n
}

func (TOML) put(src string, path Path, value any) (string, error) {
	list, err := statements(src)
	if err != nil {
		return "", err
	}
	_, isTable := value.(Table)
	for _, s := range list {
		if s.value == nil || !path.under(s.path) {
			continue
		}
		// Generated files spell "no entries" as "hooks = []", which rules out [[hooks]] for good.
		if isTable && len(path) == len(s.path)+1 && src[s.value.start:s.value.end] == "[]" {
			comment := src[s.value.end:s.end]
			if strings.TrimSpace(comment) == "" {
				comment = ""
			}
			return addSection(src[:s.start]+strings.TrimLeft(comment, " \t")+src[s.end:], path, value), nil
		}
		return tomlFlow().put(src, *s.value, path[len(s.path):], value), nil
	}
	if isTable {
		return addSection(src, path, value), nil
	}
	if last := len(path) - 1; isPosition(path[last]) {
		path, value = path[:last], []any{value}
	}
	return addKey(src, list, path, value), nil
}

func addKey(src string, list []statement, path Path, value any) string {
	parent := path[:len(path)-1]
	line := func(table Path) string {
		return dotted(path[len(table):]) + " = " + tomlFlow().format(value, "") + "\n"
	}
	if at := commentedOut(src, list, path); at > 0 {
		return insertLines(src, at, line(parent))
	}
	for _, s := range slices.Backward(list) {
		if s.path.under(parent) && parent.under(s.table) { // the table's own header, or a key in it
			return insertLines(src, s.end, indentAt(src, s.start)+line(s.table))
		}
	}
	switch {
	case len(parent) > 0:
		return addSection(src, parent, nest(path[len(parent):], value))
	case len(list) == 0:
		return insertLines(src, len(src), line(nil))
	}
	return insertLines(src, 0, line(nil))
}

// commentedOut gives the end of a line such as "# key = default" in the key's own table, or 0.
func commentedOut(src string, list []statement, path Path) int {
	parent, key := path[:len(path)-1], dotted(path[len(path)-1:])
	var above statement
	for _, below := range append(slices.Clip(list), statement{start: len(src)}) {
		if i := strings.Index("\n"+src[above.end:below.start], "\n# "+key+" = "); i >= 0 && slices.Equal(above.table, parent) {
			return nextLine(src, above.end+i)
		}
		above = below
	}
	return 0
}

func addSection(src string, path Path, value any) string {
	text := section(path, value.(Table))
	if src != "" {
		text = "\n" + text
	}
	return insertLines(src, len(src), text)
}

func section(path Path, table Table) string {
	text, below := "["+dotted(path)+"]\n", ""
	if isPosition(path[len(path)-1]) {
		text = "[[" + dotted(path) + "]]\n"
	}
	for _, field := range table {
		list, _ := field.Value.([]any)
		if len(list) == 0 || slices.ContainsFunc(list, func(v any) bool { _, ok := v.(Table); return !ok }) {
			text += tomlFlow().key(field.Key) + tomlFlow().format(field.Value, "") + "\n"
			continue
		}
		for i, member := range list {
			below += section(path.Join(field.Key, i), member.(Table))
		}
	}
	return text + below
}

func (TOML) remove(src string, path Path) (string, error) {
	list, err := statements(src)
	if err != nil {
		return "", err
	}
	for _, s := range slices.Backward(list) {
		switch {
		case s.path.under(path):
			start := s.start
			if above := lineStart(src, max(start-1, 0)); s.value == nil && strings.Trim(src[above:start], "\r\n") == "" {
				start = above // the blank line that sets a table off
			}
			src = src[:start] + src[s.end:]
		case s.value != nil && path.under(s.path):
			return tomlFlow().remove(src, *s.value, path[len(s.path):]), nil
		}
	}
	return src, nil
}
