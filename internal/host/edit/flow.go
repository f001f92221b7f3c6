package edit

import (
	"fmt"
	"slices"
	"strings"
)

// node is a value written with brackets and commas: all of JSON, TOML's inline values and YAML's
// flow style. Its range includes the brackets.
type node struct {
	start, end int
	items      []item
}

type item struct {
	path  Path // a key, a dotted key or a position
	start int  // of the key, if there is one
	value node
}

// flow is how one format spells such values.
type flow struct {
	key     func(string) string // a key and what follows it
	comment string              // starts a comment that runs to the end of its line
	unit    string              // one level of indentation; none keeps a value on one line
}

const space = " \t\r\n"

// skip passes over white space and comments.
func (f flow) skip(src string, at int) int {
	for {
		rest := strings.TrimLeft(src[at:], space)
		at = len(src) - len(rest)
		switch {
		case strings.HasPrefix(rest, f.comment):
			at = nextLine(src, at)
		case f.comment == "//" && strings.HasPrefix(rest, "/*"):
			_, rest, _ = strings.Cut(rest[2:], "*/")
			at = len(src) - len(rest)
		default:
			return at
		}
	}
}

// next gives the start of the item or closing bracket after the item that ends at end.
func (f flow) next(src string, end int) int {
	if comma, ok := f.comma(src, end); ok {
		end = comma + 1
	}
	return f.skip(src, end)
}

func (f flow) comma(src string, end int) (int, bool) {
	at := f.skip(src, end)
	return at, strings.HasPrefix(src[at:], ",")
}

// format writes a value that starts on a line with the given indentation.
func (f flow) format(value any, indent string) string {
	var parts []string
	brackets, oneLine := "[]", f.unit == ""
	if table, ok := value.(Table); ok {
		brackets = "{}"
		for _, field := range table {
			parts = append(parts, f.key(field.Key)+f.format(field.Value, indent+f.unit))
		}
	} else if list, ok := elements(value); ok {
		_, words := value.([]string)
		oneLine = oneLine || words
		for _, v := range list {
			parts = append(parts, f.format(v, indent+f.unit))
		}
	} else if text, ok := value.(string); ok {
		return quote(text)
	} else {
		return fmt.Sprint(value)
	}
	if oneLine || len(parts) == 0 {
		return brackets[:1] + strings.Join(parts, ", ") + brackets[1:]
	}
	line := "\n" + indent + f.unit
	return brackets[:1] + line + strings.Join(parts, ","+line) + "\n" + indent + brackets[1:]
}

func (f flow) put(src string, n node, path Path, value any) string {
	if len(path) == 0 || !strings.ContainsAny(src[n.start:n.start+1], "[{") {
		return splice(src, n.start, n.end, f.format(nest(path, value), indentAt(src, n.start)))
	}
	for _, it := range slices.Backward(n.items) { // of two equal keys in JSON, the last counts
		if path.under(it.path) {
			return f.put(src, it.value, path[len(it.path):], value)
		}
	}
	return f.insert(src, n, path, value)
}

// insert adds an item after the last one, laid out as that one is.
func (f flow) insert(src string, n node, path Path, value any) string {
	member := func(indent string) string {
		text := f.format(nest(path[1:], value), indent)
		if key, ok := path[0].(string); ok {
			return f.key(key) + text
		}
		return text
	}
	closer := n.end - 1
	at := len(strings.TrimRight(src[:closer], space)) // past a comment that belongs to the last item
	ownLine := strings.Contains(src[at:closer], "\n")
	outer := indentAt(src, n.start)
	if len(n.items) == 0 {
		if f.unit == "" && !ownLine {
			return splice(src, at, at, member(""))
		}
		indent := outer + f.unit
		return splice(src, at, closer, "\n"+indent+member(indent)+"\n"+outer)
	}
	last := n.items[len(n.items)-1]
	indent, lead := indentAt(src, last.start), " "
	if ownLine || lineStart(src, last.start)+len(indent) == last.start {
		lead = "\n" + indent
	} else {
		f.unit = ""
	}
	if _, trailing := f.comma(src, last.value.end); trailing {
		return splice(src, at, at, lead+member(indent)+",")
	}
	return splice(splice(src, at, at, lead+member(indent)), last.value.end, last.value.end, ",")
}

// remove undoes what insert does, for an item at any position.
func (f flow) remove(src string, n node, path Path) string {
	for i, it := range slices.Backward(n.items) {
		if it.path.under(path) {
			return f.cut(src, n, i)
		}
		if path.under(it.path) {
			return f.remove(src, it.value, path[len(it.path):])
		}
	}
	return src
}

func (f flow) cut(src string, n node, i int) string {
	it := n.items[i]
	from, to := len(strings.TrimRight(src[:it.start], space)), it.value.end
	comma, followed := f.comma(src, to)
	var between string // comments ahead of the comma
	if followed {
		between, to = src[to:comma], comma+1
	}
	rest := strings.TrimLeft(src[to:], " \t")
	if len(n.items) == 1 && from == n.start+1 && strings.TrimSpace(between+src[to:n.end-1]) == "" {
		return src[:from] + src[n.end-1:]
	}
	// The space ahead stays if another item takes this one's place, or if it ends a comment.
	endsComment := strings.Contains(src[lineStart(src, from):from], f.comment) && strings.Contains(src[from:it.start], "\n")
	if !strings.ContainsAny(rest[:1], "\r\n") && (i < len(n.items)-1 || endsComment) {
		from, to = it.start, len(src)-len(rest)
	}
	out := src[:from] + between + src[to:]
	if !followed && i > 0 {
		comma, _ = f.comma(src, n.items[i-1].value.end)
		out = out[:comma] + out[comma+1:]
	}
	return out
}
