package edit

import (
	"errors"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"gopkg.in/yaml.v3"
)

var errYAMLForm = errors.New("it is written with YAML anchors, tags or folded lines; spell it out plainly")

func yamlFlow() flow {
	return flow{key: func(key string) string { return yamlKey(key) + ": " }, comment: "#"}
}

func yamlKey(key string) string {
	if out, err := yaml.Marshal(key); err == nil && bare(key) {
		return strings.TrimSpace(string(out)) // quoted if it would read as a number or a truth value
	}
	return quote(key)
}

func (YAML) decode(src string) (data any, err error) {
	decoder := yaml.NewDecoder(strings.NewReader(src))
	var second yaml.Node
	if err = decoder.Decode(&data); err == nil {
		if err = decoder.Decode(&second); err == nil {
			return nil, lineError(src, yamlOffset(src, &second), "a second YAML document")
		}
	}
	if errors.Is(err, io.EOF) {
		return data, nil
	}
	return nil, errors.New(strings.Join(strings.Fields(strings.TrimPrefix(err.Error(), "yaml: ")), " "))
}

// yamlRoot gives the top mapping, or nil for a file without one.
func yamlRoot(src string) (*yaml.Node, error) {
	// The parser counts these as line breaks, which would put every position after them off.
	if strings.ContainsAny(strings.ReplaceAll(src, "\r\n", ""), "\r\u0085\u2028\u2029\ufeff") {
		return nil, errors.New("the file has line breaks other than LF and CRLF")
	}
	var doc yaml.Node
	if err := yaml.Unmarshal([]byte(src), &doc); err != nil || len(doc.Content) == 0 || doc.Content[0].Kind != yaml.MappingNode {
		return nil, err
	}
	return doc.Content[0], nil
}

func yamlOffset(src string, n *yaml.Node) int {
	at := 0
	for range n.Line - 1 {
		at = nextLine(src, at)
	}
	for range n.Column - 1 {
		_, size := utf8.DecodeRuneInString(src[at:])
		at += size
	}
	return at
}

// yamlNode works out the range of a plain value or of one in flow style.
func yamlNode(src string, n *yaml.Node) (node, error) {
	out := node{start: yamlOffset(src, n)}
	rest := src[out.start:]
	switch {
	case n.Anchor != "" || n.Kind == yaml.AliasNode || n.Style&^(yaml.FlowStyle|yaml.SingleQuotedStyle|yaml.DoubleQuotedStyle) != 0:
		return out, errYAMLForm
	case n.Kind == yaml.ScalarNode && n.Style != 0:
		out.end = out.start + quotedLength(rest)
		return out, nil
	case n.Kind == yaml.ScalarNode && n.Value != "" && strings.HasPrefix(rest, n.Value):
		out.end = out.start + len(n.Value)
		return out, nil
	case !strings.HasPrefix(rest, "[") && !strings.HasPrefix(rest, "{"):
		return out, errYAMLForm
	}
	at := yamlFlow().skip(src, out.start+1)
	for _, e := range yamlEntries(n) {
		value, err := yamlNode(src, e.value)
		if err != nil {
			return out, err
		}
		out.items, at = append(out.items, item{Path{e.step}, at, value}), yamlFlow().next(src, value.end)
	}
	if out.end = at + 1; at == len(src) || !strings.ContainsAny(src[at:out.end], "]}") {
		return out, errYAMLForm
	}
	return out, nil
}

func quotedLength(text string) int {
	for i := 1; i < len(text); i++ {
		switch {
		case text[0] == '"' && text[i] == '\\', text[0] == '\'' && strings.HasPrefix(text[i:], "''"):
			i++
		case text[i] == text[0]:
			return i + 1
		}
	}
	return len(text)
}

// yamlEntry is a member of a mapping or a sequence. In a sequence it has no key.
type yamlEntry struct {
	step       any
	key, value *yaml.Node
}

func yamlEntries(n *yaml.Node) (entries []yamlEntry) {
	for i, child := range n.Content {
		if n.Kind == yaml.SequenceNode {
			entries = append(entries, yamlEntry{i, nil, child})
		} else if i%2 == 1 {
			entries = append(entries, yamlEntry{n.Content[i-1].Value, n.Content[i-1], child})
		}
	}
	return entries
}

func isBlock(n *yaml.Node) bool { return len(n.Content) > 0 && n.Style&yaml.FlowStyle == 0 }

// lines gives the whole lines of an entry in block style, and the column of its key or dash.
// Comments after its last line are not part of it.
func (e yamlEntry) lines(src string) (start, end, column int) {
	if e.key != nil {
		start, column = lineStart(src, yamlOffset(src, e.key)), e.key.Column-1
	} else {
		at := yamlOffset(src, e.value)
		start = lineStart(src, at)
		for line := src[start:at]; start > 0 && !strings.HasPrefix(strings.TrimSpace(line), "-"); line = src[start:at] {
			start = lineStart(src, start-1)
		}
		column = len(indentAt(src, start))
	}
	_, isText := lastLeaf(e.value) // in which # starts no comment
	end = nextLine(src, start)
	for at := end; at < len(src); at = nextLine(src, at) {
		line, depth := strings.TrimSpace(src[at:nextLine(src, at)]), len(indentAt(src, at))
		isItem := e.key != nil && (line == "-" || strings.HasPrefix(line, "- "))
		switch {
		case line == "" || line[0] == '#' && (!isText || depth <= column):
		case depth > column, depth == column && (isItem || line[0] == ']' || line[0] == '}'):
			end = nextLine(src, at)
		default:
			return start, end, column
		}
	}
	return start, end, column
}

// lastLeaf gives the last value in a node, and whether it is a block of text.
func lastLeaf(n *yaml.Node) (leaf *yaml.Node, isText bool) {
	for len(n.Content) > 0 {
		n = n.Content[len(n.Content)-1]
	}
	return n, n.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0
}

// closeText readies a file that ends in a block of text, with no final newline, for more lines.
// The line break before them would become part of the text, so the block is told to strip it.
func closeText(src string, last *yaml.Node) string {
	leaf, isText := lastLeaf(last)
	if !isText || leaf.Value == "" || strings.HasSuffix(leaf.Value, "\n") {
		return src
	}
	start := yamlOffset(src, leaf)
	start += strings.IndexAny(src[start:], "|>") + 1
	end := len(src) - len(strings.TrimLeft(src[start:], "0123456789+-"))
	if strings.Contains(src[start:end], "-") {
		return src
	}
	return src[:start] + strings.Trim(src[start:end], "+") + "-" + src[end:]
}

// yamlBlock writes a table or a list in block style.
func yamlBlock(value any, indent string) string {
	var b strings.Builder
	table, _ := value.(Table)
	for _, field := range table {
		if isScalar(field.Value) {
			b.WriteString(indent + yamlFlow().key(field.Key) + yamlFlow().format(field.Value, "") + "\n")
		} else {
			b.WriteString(indent + yamlKey(field.Key) + ":\n" + yamlBlock(field.Value, indent+"  "))
		}
	}
	list, _ := elements(value)
	for _, member := range list {
		if isScalar(member) {
			b.WriteString(indent + "- " + yamlFlow().format(member, "") + "\n")
		} else {
			b.WriteString(indent + "- " + strings.TrimLeft(yamlBlock(member, indent+"  "), " "))
		}
	}
	return b.String()
}

func isScalar(value any) bool {
	table, _ := value.(Table)
	list, _ := elements(value)
	return len(table)+len(list) == 0
}

// descend follows path through block style. It gives the last entry on the way, and what is left
// of the path. If found is false, the rest belongs after that entry, not in it.
func descend(n *yaml.Node, path Path) (e yamlEntry, rest Path, found bool) {
	entries := yamlEntries(n)
	i := slices.IndexFunc(entries, func(e yamlEntry) bool { return e.step == path[0] })
	switch {
	case i < 0:
		return entries[len(entries)-1], path, false
	case len(path) > 1 && isBlock(entries[i].value):
		return descend(entries[i].value, path[1:])
	}
	return entries[i], path[1:], true
}

func (YAML) put(src string, path Path, value any) (string, error) {
	n, err := yamlRoot(src)
	if err != nil {
		return "", err
	}
	if n == nil {
		return insertLines(src, len(src), yamlBlock(nest(path, value), "")), nil
	}
	if isBlock(n) {
		e, rest, found := descend(n, path)
		_, end, column := e.lines(src)
		indent := strings.Repeat(" ", column)
		if end == len(src) {
			src = closeText(src, e.value)
			end = len(src)
		}
		if !found {
			return insertLines(src, end, yamlBlock(nest(rest, value), indent)), nil
		}
		n, path = e.value, rest
		// Nothing there yet, spelled as no value, null, [] or {}: go on in block style.
		if len(path) > 0 && len(n.Content) == 0 && n.Kind != yaml.AliasNode {
			src = insertLines(src, end, yamlBlock(nest(path, value), indent+"  "))
			if n.Kind == yaml.ScalarNode && n.Value == "" {
				return src, nil
			}
			old, err := yamlNode(src, n)
			return strings.TrimRight(src[:old.start], " ") + src[old.end:], err
		}
	}
	inline, err := yamlNode(src, n)
	if err != nil {
		return "", err
	}
	return yamlFlow().put(src, inline, path, value), nil
}

func (YAML) remove(src string, path Path) (string, error) {
	n, err := yamlRoot(src)
	if err != nil || n == nil {
		return "", errYAMLForm
	}
	if isBlock(n) {
		e, rest, found := descend(n, path)
		if !found {
			return "", errYAMLForm // it comes from a merge key
		}
		if len(rest) == 0 {
			start, end, _ := e.lines(src)
			return src[:start] + src[end:], nil
		}
		n, path = e.value, rest
	}
	inline, err := yamlNode(src, n)
	if err != nil {
		return "", err
	}
	return yamlFlow().remove(src, inline, path), nil
}
