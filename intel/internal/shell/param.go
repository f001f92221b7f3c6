package shell

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/belay-hooks/belay/intel/internal/value"
	"github.com/belay-hooks/belay/internal/base/words"
)

// param expands a parameter to its values.
func (sh *shell) param(pe *syntax.ParamExp, st *state, quoted bool) []string {
	if pe.Param == nil || pe.Names != 0 || pe.Flags != nil || len(pe.Modifiers) > 0 {
		if pe.NestedParam != nil {
			sh.word(&syntax.Word{Parts: []syntax.WordPart{pe.NestedParam}}, st)
		}
		return []string{value.Unknown}
	}
	name := pe.Param.Value
	values, list := sh.lookup(name, pe.Index, st)
	if !sh.p.Steps(len(values) / 8) {
		return nil
	}
	if pe.Excl {
		if name = item(values, 0); !syntax.ValidName(name) || list {
			return []string{value.Unknown}
		}
		values, _ = sh.lookup(name, nil, st)
	}
	switch {
	case pe.Length && list && value.Known(strings.Join(values, "")):
		return []string{strconv.Itoa(len(values))}
	case pe.Length:
		return []string{value.Number}
	case pe.Exp != nil:
		values = sh.operate(pe.Exp, name, values, st)
	case pe.Repl != nil:
		old, replacement := sh.pattern(pe.Repl.Orig, st), sh.word(pe.Repl.With, st)
		values = sh.mapValues(values, func(text string) string { return sh.replace(text, old, replacement, pe.Repl.All) })
	case pe.Slice != nil:
		values = sh.slice(pe.Slice, values, list, name == "@" || name == "*", st)
	case st.nounset:
		values = sh.mapValues(values, sh.surelySet)
	}
	if quoted && (!list || name == "*") {
		return []string{strings.Join(values, " ")}
	}
	return values
}

// lookup gives a parameter's values, and whether they are a list. An unset one has none.
func (sh *shell) lookup(name string, index syntax.ArithmExpr, st *state) (values []string, list bool) {
	params := sh.values(st, "@")
	switch n, err := strconv.Atoi(name); {
	case name == "@" || name == "*":
		return params, true
	case name == "#" && value.Known(strings.Join(params, "")):
		return []string{strconv.Itoa(len(params))}, false
	case words.Has("# ? $ ! RANDOM SECONDS LINENO PPID BASHPID UID EUID EPOCHSECONDS", name):
		return []string{value.Number}, false
	case name == "PWD":
		return []string{st.dir}, false
	case err == nil && n > 0:
		return params[min(n-1, len(params)):min(n, len(params))], false
	}
	values = sh.values(st, name)
	if index == nil {
		return values[:min(1, len(values))], false
	}
	at := sh.arithmetic(index, st)
	if at == "@" || at == "*" {
		return values, true
	}
	if n, err := strconv.Atoi(at); err == nil && n >= 0 {
		return values[min(n, len(values)):min(n+1, len(values))], false
	}
	sh.p.Steps(len(values) / 8)
	return []string{sh.p.Either(values...)}, false
}

// arithmetic gives an expression that is one word, or else some number.
func (sh *shell) arithmetic(expr syntax.ArithmExpr, st *state) string {
	if word, ok := expr.(*syntax.Word); ok {
		return sh.word(word, st)
	}
	if expr != nil {
		sh.scan(expr, st)
	}
	return value.Number
}

func (sh *shell) mapValues(values []string, change func(string) string) []string {
	changed := make([]string, len(values))
	for i, text := range values {
		if sh.p.Step(len(text)) {
			changed[i] = sh.p.Map(text, change)
		}
	}
	return changed
}

// surelySet drops the possibility that text's variables are empty.
func (sh *shell) surelySet(text string) string {
	return sh.p.Replace(text, func(mark string, h value.Hole) string {
		if !h.Unset {
			return mark
		}
		h.Unset = false
		return sh.p.New(h)
	})
}

func (sh *shell) operate(exp *syntax.Expansion, name string, values []string, st *state) []string {
	op := exp.Op.String()
	switch op {
	case "#", "##", "%", "%%":
		pattern := sh.pattern(exp.Word, st)
		return sh.mapValues(values, func(text string) string { return sh.trim(text, pattern, op) })
	case "^^":
		return sh.mapValues(values, strings.ToUpper)
	case ",,":
		return sh.mapValues(values, strings.ToLower)
	}
	kind := op[len(op)-1]
	if !strings.ContainsAny(op, "-=+?") {
		return []string{sh.p.Derive(values...)}
	}
	other := sh.word(exp.Word, st)
	if len(values) > 1 && kind != '+' {
		return values
	}
	// outcome picks by whether the variable counts as set.
	outcome := func(text string, set bool) string {
		switch {
		case kind == '?' && !set: // the shell stops here
			return cmp.Or(sh.surelySet(text), value.Unknown)
		case set == (kind == '+'):
			return other
		case set:
			return sh.surelySet(text)
		}
		return ""
	}
	text := sh.p.Map(item(values, 0), func(text string) string {
		if sh.surelySet(text) != text && len(text) == len(value.Unknown) {
			return sh.p.Either(outcome(text, true), outcome(text, false))
		}
		return outcome(text, text != "" || op[0] != ':' && len(values) > 0)
	})
	if kind == '=' {
		sh.set(st, name, text)
	}
	return []string{text}
}

// trim removes the shortest or longest prefix or suffix that fits pattern.
func (sh *shell) trim(text, pattern, op string) string {
	const longest = 1024
	if len(text) > longest || !value.OnlyWildcards(pattern) {
		return sh.p.Derive(text)
	}
	var cuts []int
	for at := range text {
		cuts = append(cuts, at)
	}
	cuts = append(cuts, len(text))
	if op == "##" || op == "%" {
		slices.Reverse(cuts)
	}
	for _, at := range cuts {
		if !sh.p.Search(len(text) + len(pattern)) {
			break
		}
		if op[0] == '#' && value.Match(pattern, text[:at]) {
			return text[at:]
		}
		if op[0] == '%' && value.Match(pattern, text[at:]) {
			return text[:at]
		}
	}
	return text
}

func (sh *shell) replace(text, old, replacement string, all bool) string {
	switch rest, anchored := strings.CutPrefix(old, "#"); {
	case !value.Known(old) || strings.HasPrefix(old, "%") || len(text)*len(replacement) > 1<<24:
		return sh.p.Derive(text)
	case anchored && strings.HasPrefix(text, rest):
		return replacement + text[len(rest):]
	case anchored || old == "":
		return text
	case all:
		return strings.ReplaceAll(text, old, replacement)
	}
	return strings.Replace(text, old, replacement, 1)
}

func (sh *shell) slice(s *syntax.Slice, values []string, list, params bool, st *state) []string {
	from, fromErr := strconv.Atoi(sh.arithmetic(s.Offset, st))
	length, lengthErr := strconv.Atoi(sh.arithmetic(s.Length, st))
	if s.Length == nil {
		length, lengthErr = 1<<30, nil
	}
	text := item(values, 0)
	const hint = 10 // a secret's first few characters give nothing away
	switch {
	case fromErr != nil || lengthErr != nil || from < 0 || length < 0 || from > 1<<30 || length > 1<<30:
	case list:
		if params {
			from = max(from-1, 0)
		}
		return values[min(from, len(values)):min(from+length, len(values))]
	case value.Known(text) && sh.p.Charge(4*len(text)):
		runes := []rune(text)
		return []string{string(runes[min(from, len(runes)):min(from+length, len(runes))])}
	case from == 0 && length <= hint:
		return []string{value.Unknown}
	}
	return []string{sh.p.Derive(values...)}
}
