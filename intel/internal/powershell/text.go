package powershell

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/belay-hooks/belay/intel/internal/cmdexe"
	"github.com/belay-hooks/belay/intel/internal/value"
	"github.com/belay-hooks/belay/internal/base/words"
)

// transform applies change to each text of v that is known. Of the others only the taint is left.
func (in *interpreter) transform(v objects, change func(string) string) objects {
	changed := slices.Clone(v)
	for i, o := range v {
		changed[i] = object{inList: o.inList, text: in.p.Map(in.textOf(o), func(text string) string {
			if value.Known(text) && in.charge(len(text)) {
				return change(text)
			}
			return in.p.Derive(text)
		})}
	}
	return changed
}

// replace is the operator -replace, whose operands are the pattern and what takes its place.
func (in *interpreter) replace(v objects, operands []string, exact bool) objects {
	expr, replacement := operands[0], operands[1]
	if in.isStore(in.text(v)) && hidesValue(expr, replacement) {
		return unknown()
	}
	if onlySlashes := strings.Trim(expr+replacement, `\/[]`) == ""; onlySlashes && !value.Known(in.text(v)) {
		return v
	}
	re := in.pattern(expr, exact)
	if re == nil {
		return in.derive(v, str(replacement))
	}
	return in.transform(v, func(text string) string {
		// Each $ in the replacement may repeat what was matched.
		if !in.charge(len(re.FindAllStringIndex(text, -1))*len(replacement) + strings.Count(replacement, "$")*len(text)) {
			return value.Unknown
		}
		return re.ReplaceAllString(text, replacement)
	})
}

// hidesValue reports whether a replacement takes away what follows the = in NAME=value.
func hidesValue(expr, replacement string) bool {
	name, rest, _ := strings.Cut(strings.ReplaceAll(expr, "^=", "^"), "=")
	kept := "$" + strconv.Itoa(strings.Count(name, "(")+1)
	return words.Mentions(rest, ".* .+") && !words.Mentions(replacement, kept+" $& $0 $_")
}

func (in *interpreter) split(v objects, expr string, exact bool) objects {
	text, re := in.text(v), in.pattern(expr, exact)
	switch {
	case in.isStore(text) && strings.Contains(expr, "="):
		return strs([]string{value.Unknown, in.p.Derive(text)})
	case re == nil || !value.Known(text):
		if words.Mentions(expr, "\n \\n") || strings.Contains(expr, "\n") { // its lines are what they were
			return v.asList()
		}
		return str(cmdexe.PartOf(in.p, text)).asList()
	}
	parts := objects{}
	for _, o := range v {
		if in.step(len(o.text)) {
			parts = append(parts, strs(re.Split(in.textOf(o), maxLines))...)
		}
	}
	return parts
}

// format is the operator -f.
func (in *interpreter) format(layout string, values []string) objects {
	var parts []string
	for {
		before, after, _ := strings.Cut(layout, "{")
		inside, rest, closed := strings.Cut(after, "}")
		if !closed {
			return str(in.joinTexts(append(parts, layout), ""))
		}
		position := inside[:len(inside)-len(strings.TrimLeft(inside, "0123456789"))]
		if i, err := strconv.Atoi(position); err == nil && i < len(values) {
			parts = append(parts, before, values[i])
		} else {
			parts = append(parts, before, value.Unknown)
		}
		layout = rest
	}
}

// textMethod follows the methods of a string, and reports whether name is one.
func (in *interpreter) textMethod(v objects, name string, args []string) (objects, bool) {
	first, second := append(args, "")[0], append(args, "", "")[1]
	inPlace := func(change func(string) string) objects {
		changed := strs(in.texts(v))
		for i := range changed {
			changed[i].text, changed[i].inList = change(changed[i].text), v[i].inList
		}
		return changed
	}
	cutset := strings.Join(args, "")
	if cutset == "" {
		cutset = " \t\r\n"
	}
	switch name {
	case "tostring", "normalize", "clone", "toarray", "getenumerator":
		return v, true
	case "getstring", "getbytes": // of an encoding: bytes are kept as their text
		return str(first), true
	case "trim":
		return inPlace(func(s string) string { return strings.Trim(s, cutset) }), true
	case "trimend":
		return inPlace(func(s string) string { return strings.TrimRight(s, cutset) }), true
	case "trimstart":
		return inPlace(func(s string) string { return strings.TrimLeft(s, cutset) }), true
	case "tolower", "tolowerinvariant":
		return inPlace(strings.ToLower), true
	case "toupper", "toupperinvariant":
		return inPlace(strings.ToUpper), true
	case "replace":
		return in.replace(v, []string{regexp.QuoteMeta(first), strings.ReplaceAll(second, "$", "$$")}, true), true
	case "split":
		return in.split(v, regexp.QuoteMeta(first), true), true
	case "startswith", "endswith", "contains", "equals":
		return truthValue(in.hasPart(v, name, args)), true
	case "indexof", "lastindexof", "compareto", "gethashcode":
		return someNumber(), true
	case "substring":
		return in.substring(v, first, second), true
	}
	return nil, false
}

func (in *interpreter) hasPart(v objects, method string, args []string) maybe {
	text := in.text(v)
	if len(args) != 1 || v.isList() || !value.Known(text+args[0]) {
		return unsure()
	}
	switch method {
	case "startswith":
		return surely(strings.HasPrefix(text, args[0]))
	case "endswith":
		return surely(strings.HasSuffix(text, args[0]))
	case "contains":
		return surely(strings.Contains(text, args[0]))
	}
	return surely(text == args[0])
}

func (in *interpreter) substring(v objects, start, length string) objects {
	const tooShort = 10 // to give a secret away
	from, fromErr := strconv.Atoi(start)
	size, sizeErr := strconv.Atoi(length)
	if !value.Known(in.text(v)) && (sizeErr == nil && size <= tooShort || start == "0" && length == value.Number) {
		return unknown()
	}
	return in.transform(v, func(text string) string {
		runes, size := []rune(text), size
		if length == "" {
			size = len(runes) - from
		}
		if fromErr != nil || length != "" && sizeErr != nil || from < 0 || size < 0 || size > len(runes)-from {
			return value.Unknown
		}
		return string(runes[from : from+size])
	})
}
