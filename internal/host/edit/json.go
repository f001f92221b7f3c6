package edit

import (
	"encoding/json"
	"errors"
	"strings"

	"github.com/tailscale/hujson"
)

// HasComments reports whether a JSON document has comments, which not every reader accepts.
func (d *Doc) HasComments() bool {
	_, isJSON := d.format.(JSON)
	return isJSON && strings.TrimSpace(d.src) != "" && !json.Valid([]byte(d.src))
}

func jsonFlow() flow {
	return flow{key: func(key string) string { return quote(key) + ": " }, comment: "//", unit: "  "}
}

func jsonBlank(src string) bool {
	return jsonFlow().skip(src, 0) == len(src) && strings.Count(src, "/*") <= strings.Count(src, "*/")
}

func parseJSON(src string) (hujson.Value, error) {
	if strings.Contains(src[lineStart(src, len(src)):], "//") {
		src += "\n" // which the parser wants after a comment
	}
	tree, err := hujson.Parse([]byte(src))
	if err != nil {
		return tree, errors.New(strings.TrimPrefix(err.Error(), "hujson: "))
	}
	return tree, nil
}

func (JSON) decode(src string) (data any, err error) {
	if jsonBlank(src) {
		return nil, nil
	}
	tree, err := parseJSON(src)
	if err != nil {
		return nil, err
	}
	for v := range tree.All() {
		if items := jsonItems(v); len(items) > 0 {
			if at, ok := jsonFlow().comma(src, items[len(items)-1].EndOffset); ok {
				return nil, lineError(src, at, "trailing comma")
			}
		}
	}
	if tree.Value.Kind() != '{' {
		return nil, lineError(src, tree.StartOffset, "expected a JSON object")
	}
	tree.Standardize()
	err = json.Unmarshal(tree.Pack(), &data)
	return data, err
}

func jsonItems(v *hujson.Value) (items []hujson.Value) {
	switch v := v.Value.(type) {
	case *hujson.Array:
		return v.Elements
	case *hujson.Object:
		for _, member := range v.Members {
			items = append(items, member.Value)
		}
	}
	return items
}

func jsonNode(v hujson.Value) node {
	n := node{start: v.StartOffset, end: v.EndOffset}
	for i, child := range jsonItems(&v) {
		it := item{Path{i}, child.StartOffset, jsonNode(child)}
		if object, ok := v.Value.(*hujson.Object); ok {
			name := object.Members[i].Name
			it.path, it.start = Path{name.Value.(hujson.Literal).String()}, name.StartOffset
		}
		n.items = append(n.items, it)
	}
	return n
}

func (JSON) put(src string, path Path, value any) (string, error) {
	if jsonBlank(src) {
		src = insertLines(src, len(src), "{}\n")
	}
	tree, err := parseJSON(src)
	if err != nil {
		return "", err
	}
	root, f := jsonNode(tree), jsonFlow()
	if len(root.items) > 0 && indentAt(src, root.items[0].start) != "" {
		f.unit = indentAt(src, root.items[0].start)
	}
	return f.put(src, root, path, value), nil
}

func (JSON) remove(src string, path Path) (string, error) {
	tree, err := parseJSON(src)
	if err != nil {
		return "", err
	}
	return jsonFlow().remove(src, jsonNode(tree), path), nil
}
