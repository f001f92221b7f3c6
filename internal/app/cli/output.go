package cli

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"golang.org/x/term"

	"github.com/belay-hooks/belay/internal/base/words"
)

func isTerminal(f *os.File) bool { return term.IsTerminal(int(f.Fd())) }

func wantsColour(f *os.File) bool {
	return isTerminal(f) && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
}

// styled is text with a colour. Whatever else is printed has its control characters spelled out.
type styled struct{ code, text string }

func bold(text string) styled { return styled{"1", text} }
func dim(text string) styled  { return styled{"2", text} }

// tinted colours a verdict's name.
func tinted(verdict string) styled {
	switch strings.TrimSuffix(verdict, observedMark) {
	case "deny":
		return styled{"31", verdict}
	case "ask":
		return styled{"33", verdict}
	case "warn":
		return styled{"36", verdict}
	}
	return styled{"32", verdict}
}

// render gives a value as safe text, and the columns that it takes.
func (a *app) render(value any) (text string, width int) {
	s, isStyled := value.(styled)
	if !isStyled {
		s.text = fmt.Sprint(value)
	}
	text = words.Plain(s.text)
	width = utf8.RuneCountInString(text)
	if isStyled && a.colour && text != "" {
		text = "\x1b[" + s.code + "m" + text + "\x1b[0m"
	}
	return text, width
}

// say prints one line. Every verb in the format is %s.
func (a *app) say(format string, values ...any) {
	safe := make([]any, len(values))
	for i, v := range values {
		safe[i], _ = a.render(v)
	}
	fmt.Fprintf(a.stdout, format+"\n", safe...)
}

// remark prints one line that is no part of the command's result.
func (a *app) remark(format string, values ...any) {
	fmt.Fprintln(a.stderr, "belay: "+words.Plain(fmt.Sprintf(format, values...)))
}

// list prints each text on a line of its own, after a label.
func (a *app) list(label string, texts []string) {
	for _, text := range texts {
		a.say("%s %s", bold(label), text)
	}
}

// row is one line of a table.
type row []any

// table prints rows in aligned columns.
func (a *app) table(indent string, rows []row) {
	var widths []int
	for _, r := range rows {
		for i, cell := range r {
			if i == len(widths) {
				widths = append(widths, 0)
			}
			const widest = 48 // one long cell should not push every row aside
			_, width := a.render(cell)
			widths[i] = max(widths[i], min(width, widest))
		}
	}
	for _, r := range rows {
		a.row(indent, widths, r)
	}
}

func (a *app) row(indent string, widths []int, r row) {
	line := indent
	for i, cell := range r {
		text, width := a.render(cell)
		line += text + strings.Repeat(" ", max(widths[i]-width, 0)+2)
	}
	fmt.Fprintln(a.stdout, strings.TrimRight(line, " "))
}

func heading(names ...string) row {
	r := make(row, len(names))
	for i, name := range names {
		r[i] = bold(name)
	}
	return r
}

// details prints pairs of a label and a value, leaving out the empty ones.
func (a *app) details(indent string, pairs ...any) {
	var rows []row
	for i := 0; i < len(pairs); i += 2 {
		label := dim(fmt.Sprint(pairs[i], ":"))
		if text, ok := pairs[i+1].(string); ok {
			for line := range strings.Lines(text) {
				rows = append(rows, row{label, strings.TrimSuffix(line, "\n")})
				label = dim("")
			}
		} else {
			rows = append(rows, row{label, pairs[i+1]})
		}
	}
	a.table(indent, rows)
}

// printJSON prints one indented value.
func (a *app) printJSON(value any) error { return a.encode(value, "  ") }

func (a *app) encode(value any, indent string) error {
	text, err := safeJSON(value, "", indent)
	if err == nil {
		_, err = a.stdout.Write(append(text, '\n'))
	}
	return err
}

// safeJSON also escapes the controls that JSON may leave bare, and that a terminal would obey.
func safeJSON(value any, prefix, indent string) ([]byte, error) {
	var raw bytes.Buffer
	encoder := json.NewEncoder(&raw)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent(prefix, indent)
	if err := encoder.Encode(value); err != nil {
		return nil, err
	}
	text := bytes.TrimSuffix(raw.Bytes(), []byte("\n"))
	if !slices.ContainsFunc(text, func(b byte) bool { return b > '~' }) {
		return text, nil
	}
	safe := make([]byte, 0, len(text))
	for _, r := range string(text) {
		if r == '\n' || unicode.IsGraphic(r) {
			safe = utf8.AppendRune(safe, r)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			safe = fmt.Appendf(safe, `\u%04x`, unit)
		}
	}
	return safe, nil
}

// listOf makes an empty list print as [] in JSON.
func listOf[T any](items []T) []T { return append([]T{}, items...) }

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}

func clock(t time.Time) string { return t.Local().Format(time.DateTime) }

// brief fits text into a table's last column.
func brief(text string) string {
	return words.Cut(strings.Join(strings.Fields(words.Cut(text, 1000)), " "), 100)
}
