package dialect

import (
	"bytes"
	"encoding/json"
	"iter"
	"slices"
	"strings"

	"github.com/belay-hooks/belay/internal/base/fields"
	"github.com/belay-hooks/belay/internal/base/words"
)

// JSONString is a string value in a JSON text.
type JSONString struct {
	Name string // of the member that came last before it
	Text string

	start, end int
	isName     bool
}

// Strings gives the string values of JSON at any depth, in order. It takes broken JSON too.
func Strings(data []byte) iter.Seq[JSONString] {
	return func(yield func(JSONString) bool) {
		for s := range namesAndStrings(data) {
			if !s.isName && !yield(s) {
				return
			}
		}
	}
}

func namesAndStrings(data []byte) iter.Seq[JSONString] {
	return func(yield func(JSONString) bool) {
		whole := upToLastQuote(data)
		for s := (JSONString{}); ; {
			quote := bytes.IndexByte(whole[s.end:], '"')
			if s.start = s.end + quote; quote < 0 || s.start == len(whole)-1 {
				return
			}
			s.end = fields.ClosingQuote(whole, s.start) + 1
			s.Text = fields.Unquote(whole[s.start:s.end])
			if s.isName = bytes.HasPrefix(bytes.TrimLeft(data[s.end:], " \t\r\n"), []byte(":")); s.isName {
				s.Name = s.Text
			}
			if !yield(s) {
				return
			}
		}
	}
}

// AllText gives the string values of JSON, one after another on lines of their own.
func AllText(data json.RawMessage) string {
	var texts []string
	for s := range Strings(data) {
		if s.isText() {
			texts = append(texts, s.Text)
		}
	}
	return strings.Join(texts, "\n")
}

// isText is false for what a host reads itself: the tag of a block, and an image or a document in base64.
func (s JSONString) isText() bool {
	const shortestImage = 64
	binary := (s.Name == "base64" || s.Name == "data") && len(s.Text) > shortestImage &&
		slices.ContainsFunc([]string{"iVBORw0K", "/9j/", "R0lGOD", "UklGR", "JVBERi"}, func(magic string) bool {
			return strings.HasPrefix(s.Text, magic)
		})
	return !binary && (s.Name != "type" || !words.Has("text image notebook pdf resource", s.Text))
}

// ReplaceStrings gives valid JSON with each string value, and each name with a digit, passed through
// replace. All else, and every string that replace leaves as it is, keeps its bytes.
func ReplaceStrings(valid json.RawMessage, replace func(string) string) json.RawMessage {
	out, done := make([]byte, 0, len(valid)), 0
	for s := range namesAndStrings(valid) {
		// A name of letters alone may be one by which the host knows the shape.
		if !s.isText() || s.isName && !strings.ContainsAny(s.Text, "0123456789") {
			continue
		}
		if replaced := replace(s.Text); replaced != s.Text {
			out, done = append(append(out, valid[done:s.start]...), fields.Requote(valid[s.start:s.end], replaced)...), s.end
		}
	}
	return append(out, valid[done:]...)
}

// upToLastQuote drops the end of JSON that may be cut short, so that each string in it is closed.
func upToLastQuote(data []byte) []byte {
	for {
		last := bytes.LastIndexByte(data, '"')
		if last < 0 || (last-len(bytes.TrimRight(data[:last], `\`)))%2 == 0 {
			return data[:last+1]
		}
		data = data[:last]
	}
}

// ResultText is [Text] for a tool's result, of which the model reads more than one field: the
// structured content beside the blocks, or the whole of an object that has no blocks.
func ResultText(in fields.Object, name string) string {
	object := in.Lenient().Object(name)
	switch text := Text(in, name); {
	case object.Has("structuredContent"):
		if object.Has("content") {
			return strings.TrimPrefix(text+"\n", "\n") + string(object.Raw("structuredContent"))
		}
		return string(object.Raw("structuredContent"))
	case !in.IsObject(name) || object.IsList("content") || AllText(in.Raw(name)) == text:
		return text
	}
	return string(in.Raw(name))
}
