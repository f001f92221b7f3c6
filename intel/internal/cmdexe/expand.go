package cmdexe

import (
	"path"
	"strconv"
	"strings"

	"github.com/belay-hooks/belay/intel/internal/proc"
	"github.com/belay-hooks/belay/intel/internal/value"
)

// parameters is the variable that holds a batch file's %0, %1 and so on. No name that cmd can set is like it.
const parameters = "="

// Expand puts p's variables in place of %NAME%.
func Expand(p *proc.Proc, text string) string {
	return (&shell{p: p}).expand(text, state{dir: p.Dir, vars: p.Vars})
}

// expand is what cmd does to a line before it parses it.
func (sh *shell) expand(line string, st state) string {
	return sh.replaceAfter("%", line, func(rest string) (string, string) { return sh.percent(rest, st) })
}

// percent gives the text for what follows a %, and the rest of the line.
func (sh *shell) percent(rest string, st state) (text, after string) {
	if sh.batch != nil && rest != "" {
		given, _ := st.vars.Find(parameters)
		switch modifiers, name, after := cutReference(rest, isDigit); {
		case rest[0] == '%':
			return "%", rest[1:]
		case rest[0] == '*':
			return strings.Join(given.Values[min(1, len(given.Values)):], " "), rest[1:]
		case name == '0' && modifiers != "":
			return sh.modify(sh.batch.file, modifiers, st), after
		case name != 0 && int(name-'0') < len(given.Values):
			return sh.modify(given.Values[name-'0'], modifiers, st), after
		case name != 0:
			return "", after
		}
	}
	if reference, after, closed := strings.Cut(rest, "%"); closed && isReference(reference) {
		return sh.variable(reference, st), after
	}
	return "%", rest
}

// isReference tells NAME and NAME:edit from the text between two of a loop's variables.
func isReference(text string) bool {
	name, _, _ := strings.Cut(text, ":")
	return name != "" && !strings.ContainsAny(name, ` "\/~&|<>=,`) && strings.Count(name, "(") == strings.Count(name, ")")
}

// cutReference reads x or ~dpx, where x is a name that fits. If there is none, name is 0.
func cutReference(text string, fits func(byte) bool) (modifiers string, name byte, after string) {
	end := 0
	if strings.HasPrefix(text, "~") {
		end = len(text) - len(strings.TrimLeft(text[1:], "fdpnxsatzFDPNXSATZ"))
	}
	for ; end >= 0; end-- {
		if end < len(text) && fits(text[end]) {
			return strings.ToLower(text[:end]), text[end], text[end+1:]
		}
	}
	return "", 0, text
}

// modify applies modifiers such as ~dp to a parameter.
func (sh *shell) modify(text, modifiers string, st state) string {
	if modifiers == "" {
		return text
	}
	if text = unquote(text); modifiers == "~" {
		return text
	}
	p := sh.p.Child()
	p.Dir = st.dir
	abs := strings.ReplaceAll(text, `\`, "/")
	if strings.ContainsAny(modifiers, "fdps") {
		abs = p.Abs(abs)
	}
	dir, name := path.Split(abs)
	parts := ""
	for _, part := range []struct{ letter, text string }{{"p", dir}, {"n", strings.TrimSuffix(name, path.Ext(name))}, {"x", path.Ext(name)}} {
		if strings.Contains(modifiers, part.letter) {
			parts += part.text
		}
	}
	switch {
	case strings.ContainsAny(modifiers, "atz"):
		return value.Number
	case modifiers == "~d":
		return p.Getenv("SYSTEMDRIVE")
	case !strings.ContainsAny(modifiers, "pnx"):
		return abs
	}
	return parts
}

// variable gives the text for NAME, NAME:old=new or NAME:~start,length.
func (sh *shell) variable(reference string, st state) string {
	name, edit, _ := strings.Cut(reference, ":")
	name = strings.ToUpper(name)
	v, known := sh.p.Lookup(st.vars, name)
	text := strings.Join(v.Values, " ")
	switch {
	case known:
	case name == "CD":
		text = st.dir
	case name == "RANDOM" || name == "ERRORLEVEL" || name == "DATE" || name == "TIME":
		return value.Number
	}
	old, replacement, replaces := strings.Cut(edit, "=")
	switch {
	case edit == "":
		return text
	case !value.Known(text):
		return sh.p.Derive(text)
	case replaces && old != "" && sh.p.Charge(strings.Count(text, old)*len(replacement)):
		return strings.ReplaceAll(text, old, replacement)
	}
	return substring([]rune(text), strings.TrimPrefix(edit, "~"))
}

func substring(text []rune, bounds string) string {
	start, length, limited := strings.Cut(bounds, ",")
	from, err := strconv.ParseInt(start, 10, 32)
	count, _ := strconv.ParseInt(length, 10, 32)
	size := int64(len(text))
	if err != nil {
		return value.Unknown
	}
	if from < 0 {
		from += size
	}
	from = min(max(from, 0), size)
	to := size
	if count < 0 {
		to += count
	} else if limited {
		to = from + count
	}
	return string(text[from:min(max(to, from), size)])
}

// substitute is what cmd does to a command just before it runs it: it puts in loops' variables, and then !NAME!.
func (sh *shell) substitute(text string, st state) string {
	if len(sh.loops) > 0 {
		text = sh.replaceAfter("%", text, func(rest string) (string, string) {
			modifiers, name, after := cutReference(rest, func(c byte) bool { return sh.loopValue(c) != nil })
			if name == 0 {
				return "%", rest
			}
			return sh.modify(*sh.loopValue(name), modifiers, st), after
		})
	}
	if !sh.delayed {
		return text
	}
	return sh.replaceAfter("!", text, func(rest string) (string, string) {
		if reference, after, closed := strings.Cut(rest, "!"); closed && isReference(reference) {
			return sh.variable(reference, st), after
		}
		return "", rest
	})
}

// replaceAfter calls read with what follows each mark in text. That gives the replacement, and what is left.
func (sh *shell) replaceAfter(mark, text string, read func(rest string) (replacement, after string)) string {
	const perMark = 64
	var b strings.Builder
	for {
		before, rest, found := strings.Cut(text, mark)
		if b.WriteString(before); !found {
			return b.String()
		}
		var replacement string
		if replacement, text = read(rest); !sh.p.Charge(len(replacement) + perMark) {
			return ""
		}
		b.WriteString(replacement)
	}
}

func unquote(text string) string { return strings.ReplaceAll(text, `"`, "") }
