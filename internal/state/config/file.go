package config

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/BurntSushi/toml"

	"github.com/belay-hooks/belay/internal/base/files"
	"github.com/belay-hooks/belay/internal/base/words"
)

const maxFileSize = 1 << 20

// parse gives the values in a settings file, and takes in its rules.
func (l *loader) parse(data []byte, origin Origin) []given {
	source := string(files.TrimBOM(data))
	if !utf8.ValidString(source) || strings.Contains(source, "\x00") {
		before, _, _ := strings.Cut(strings.ToValidUTF8(source, "\x00"), "\x00")
		l.fail(fmt.Errorf("%s:%d: this is not UTF-8 text: save the file as UTF-8", origin.Name, strings.Count(before, "\n")+1))
		return nil
	}
	origin.doc = &document{source: source}
	if values, ok := untouched(source, origin); ok {
		return values
	}
	var tree map[string]any
	statements := withoutComments(source)
	if words.Depth(statements) > words.MaxDepth {
		l.fail(fmt.Errorf("%s: brackets or dotted names are nested more than %d deep", origin.Name, words.MaxDepth))
		return nil
	}
	if _, err := toml.Decode(statements, &tree); err != nil {
		l.fail(l.syntaxError(origin.Name, err))
		return nil
	}
	var included []given
	if names, ok := tree["include"]; ok {
		delete(tree, "include")
		included = l.include(names, origin.at("include"))
	}
	return append(included, l.walk(tree, origin)...)
}

// tables names the tables of a settings file. One that is missing here only costs time.
const tables = "[ahp] [checkpoint] [dashclaw] [export] [masking] [network] [notify] [snapshot]"

// untouched gives the values of a file that has only comments, empty tables and the two lines that
// the installer writes when all is at its default. That is the usual file, and it needs no decoder.
func untouched(source string, origin Origin) (values []given, ok bool) {
	inTable := false
	for line := range strings.Lines(source) {
		switch line = strings.Trim(line, " \t\r\n"); {
		case line == "", line[0] == '#' && !strings.Contains(line, "\r"):
		case words.Has(tables, line):
			inTable = true
		case line == "version = 1" && !inTable:
		case line == `guard = "local"` && !inTable:
			values = []given{{"guard", "local", origin.at("guard")}}
		default:
			return nil, false
		}
	}
	return values, true
}

// withoutComments empties the lines that hold only a comment. They are most of an installed file,
// and the decoder would spend more on them than the rest of a call takes to judge.
func withoutComments(source string) string {
	if strings.Contains(source, `"""`) || strings.Contains(source, "'''") {
		return source // such a line may be part of a string
	}
	var kept strings.Builder
	for line := range strings.Lines(source) {
		if line[0] == '#' && !strings.Contains(strings.TrimRight(line, "\r\n"), "\r") {
			line = "\n"
		}
		kept.WriteString(line)
	}
	return kept.String()
}

func (l *loader) syntaxError(file string, err error) error {
	var syntax toml.ParseError
	if !errors.As(err, &syntax) {
		return Origin{Name: file}.Errorf("%v", err)
	}
	// The parser quotes what it found, which here would be a part of the secret.
	if k, _ := l.key(syntax.LastKey); k.credential {
		syntax.Message = k.name + " must be text in quotes"
	}
	if strings.Contains(syntax.Message, `'\`) {
		syntax.Message += "; text with backslashes, such as a Windows path, goes in 'single quotes'"
	}
	return Origin{Name: fmt.Sprintf("%s:%d", file, max(syntax.Position.Line, 1))}.Errorf("invalid TOML: %s", syntax.Message)
}

func (l *loader) walk(table map[string]any, parent Origin) []given {
	var values []given
	for _, name := range slices.Sorted(maps.Keys(table)) {
		raw, origin := table[name], parent.at(name)
		inner, isTable := raw.(map[string]any)
		_, known := l.key(origin.path)
		switch {
		case known:
			values = append(values, given{origin.path, raw, origin})
		case origin.path == "version":
			if raw != int64(1) {
				l.fail(origin.Errorf("this Belay reads settings of version 1, not %v: upgrade it", raw))
			}
		case origin.path == "rule":
			l.takeRules(raw, origin)
		case isTable && slices.ContainsFunc(l.table(), func(k key) bool { return strings.HasPrefix(k.name, origin.path+".") }):
			values = append(values, l.walk(inner, origin)...)
		case l.err == nil:
			l.fail(origin.Errorf("unknown key %q%s", origin.path, l.hint(name, origin.path)))
		}
	}
	return values
}

// hint suggests what an unknown key, with this name and full path, was meant to be.
func (l *loader) hint(name, path string) string {
	if _, known := l.key(name); known || name == "include" {
		return ": move it above the first line in [brackets]"
	}
	names := []string{"rule", "version", "include"}
	for _, k := range l.table() {
		table, _, _ := strings.Cut(k.name, ".")
		names = append(names, k.name, table)
	}
	return words.Hint(path, names)
}

// document is a file that is valid TOML. The decoder keeps no positions, so they are worked out
// when a message needs one.
type document struct {
	source string
	once   sync.Once
	lines  map[string]int // by dotted path, in which the tables of an array are numbered from 0
}

// line gives the line of the value at path or else of what encloses it, or 0.
func (d *document) line(path string) int {
	d.once.Do(d.index)
	for d.lines[path] == 0 && path != "" {
		path = path[:max(strings.LastIndexByte(path, '.'), 0)]
	}
	return d.lines[path]
}

// index cuts the source into statements, each the fewest lines that parse by themselves.
func (d *document) index() {
	const maxStatement = 1000 // lines; the cost grows with the square of this
	d.lines = map[string]int{}
	lines, table, count := strings.SplitAfter(d.source, "\n"), "", map[string]int{}
	for start, end := 0, 1; end <= len(lines) && end-start < maxStatement; end++ {
		if end-start > 1 && !strings.ContainsAny(lines[end-1], `]}"'`) {
			continue
		}
		statement := strings.TrimSpace(strings.Join(lines[start:end], ""))
		meta, err := toml.Decode(statement, &struct{}{})
		if err != nil {
			continue
		}
		for _, k := range meta.Keys() {
			path := strings.Join(k, ".")
			switch {
			case strings.HasPrefix(statement, "[["):
				count[path]++
				path = fmt.Sprintf("%s.%d", path, count[path]-1)
				table = path + "."
			case statement[0] == '[':
				table = path + "."
			default:
				path = table + path
			}
			d.mark(path, start+1)
		}
		start = end
	}
}

// mark notes the line of path, and of the tables that it is the first to mention.
func (d *document) mark(path string, line int) {
	for ; path != "" && d.lines[path] == 0; path = path[:max(strings.LastIndexByte(path, '.'), 0)] {
		d.lines[path] = line
	}
}
