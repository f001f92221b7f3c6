package cmdexe

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/belay-hooks/belay/intel/internal/proc"
	"github.com/belay-hooks/belay/intel/internal/value"
	"github.com/belay-hooks/belay/internal/base/words"
)

// maxVisits is how often a label is followed in one call. A loop made with goto ends there.
const maxVisits = 4

// batch is one call of a batch file, or of a label in it.
type batch struct {
	*script
	pending map[int]state // the paths that wait at each offset
	exited  state
}

type script struct {
	text, file string
	lines      []int          // where each starts
	labels     map[string]int // where each stands
	isLabel    map[int]bool
}

func (s *script) lineAt(offset int) int {
	line, _ := slices.BinarySearch(s.lines, offset+1)
	return line
}

func newScript(text, file string) *script {
	s := &script{text: text, file: file, labels: map[string]int{}, isLabel: map[int]bool{}}
	at := 0
	for line := range strings.Lines(text) {
		if rest, ok := strings.CutPrefix(strings.TrimLeft(line, " \t@"), ":"); ok {
			if _, seen := s.labels[labelIn(rest)]; !seen {
				s.labels[labelIn(rest)], s.isLabel[at] = at, true
			}
		}
		s.lines, at = append(s.lines, at), at+len(line)
	}
	return s
}

func labelIn(text string) string {
	text = strings.TrimLeft(text, " \t:")
	return strings.ToLower(text[:strings.IndexAny(text+" ", " \t\r\n:")])
}

// callFile follows the batch file at name. What it sets stays set.
func (sh *shell) callFile(name string, arguments []string, st state) state {
	p := sh.p.Child()
	p.Dir = st.dir
	text, inside := p.Open(name)
	if !sh.admits(text) {
		return st
	}
	outer := sh.p
	sh.p = inside
	st = sh.call(newScript(text, p.Abs(name)), 0, append([]string{name}, arguments...), st)
	sh.p = outer
	return st
}

// call follows a script from an offset. Paths wait at labels, so that those which meet there go on as one.
func (sh *shell) call(s *script, from int, arguments []string, st state) state {
	if sh.calls >= maxCalls {
		sh.p.Stop("its batch files and labels call one another too deeply")
		return st
	}
	outer, loops := sh.batch, sh.loops
	outerArguments, _ := st.vars.Find(parameters)
	st.vars = st.vars.With(parameters, proc.Var{Values: arguments})
	b := &batch{script: s, pending: map[int]state{from: st}, exited: st.ended()}
	sh.batch, sh.loops = b, nil
	sh.calls++
	for visits := map[int]int{}; len(b.pending) > 0 && sh.p.Step(1024*len(b.pending)); {
		at := slices.Min(slices.Collect(maps.Keys(b.pending)))
		st = b.pending[at]
		delete(b.pending, at)
		if visits[at]++; visits[at] <= maxVisits {
			sh.runFrom(at, st)
		}
	}
	sh.batch, sh.loops = outer, loops
	sh.calls--
	if b.exited.dead { // a loop that was cut short
		b.exited = st
	}
	b.exited.vars = b.exited.vars.With(parameters, outerArguments)
	return b.exited
}

// runFrom follows commands up to the next label.
func (sh *shell) runFrom(at int, st state) {
	for p := (&parser{text: sh.batch.text, at: at}); !st.dead; {
		var more bool
		if st, more = sh.next(p, st); !more {
			sh.exit(st)
			return
		}
		if sh.batch.isLabel[p.at] {
			st = sh.jump(p.at, st)
		}
	}
}

func (sh *shell) jump(to int, st state) state {
	if waiting, ok := sh.batch.pending[to]; ok {
		sh.batch.pending[to] = sh.join(waiting, st)
	} else if !st.dead {
		sh.batch.pending[to] = st
	}
	return st.ended()
}

func (sh *shell) exit(st state) state {
	if sh.batch != nil {
		sh.batch.exited = sh.join(sh.batch.exited, st)
	}
	return st.ended()
}

// goTo takes a label that is not known for any label.
func (sh *shell) goTo(target string, st state) state {
	if sh.batch == nil {
		return st
	}
	label := labelIn(target)
	if at, found := sh.batch.labels[label]; found && label != "eof" {
		return sh.jump(at, st)
	}
	if !value.Known(label) && sh.p.Step(64*len(sh.batch.labels)) {
		for name, at := range sh.batch.labels {
			if value.Match(label, name) {
				sh.jump(at, st)
			}
		}
	}
	return sh.exit(st)
}

func (sh *shell) ifCommand(c *condition, st state) result {
	left, right := sh.substitute(c.left, st), sh.substitute(c.right, st)
	yes, no := st, st
	switch {
	case c.op == "exist":
		yes.tested = strings.TrimRight(pathOf(left), "/")
	case c.op == "defined":
		if v, assigned := st.vars.Find(strings.ToUpper(left)); assigned && value.Known(strings.Join(v.Values, "")) {
			no.dead = strings.Join(v.Values, "") != ""
			yes.dead = !no.dead
		}
	case (c.op == "equ" || c.op == "neq") && value.Known(left+right):
		equal := left == right || c.anyCase && strings.EqualFold(left, right)
		no.dead = equal == (c.op == "equ")
		yes.dead = !no.dead
	}
	if c.negated {
		yes, no = no, yes
	}
	return mayFail(sh.join(sh.either(sh.steps(c.then, yes)), sh.either(sh.steps(c.otherwise, no))))
}

type loopVariable struct {
	name  byte
	value string
}

func (sh *shell) loopValue(name byte) *string {
	for i := len(sh.loops) - 1; i >= 0; i-- {
		if sh.loops[i].name == name {
			return &sh.loops[i].value
		}
	}
	return nil
}

func (sh *shell) forCommand(l *loop, st state) state {
	outer := sh.loops
	for _, fields := range sh.rounds(l, st) {
		sh.loops = slices.Clone(outer)
		for i, field := range fields {
			sh.loops = append(sh.loops, loopVariable{l.variable + byte(i), field})
		}
		if after := sh.either(sh.steps(l.body, st)); value.Known(fields[0]) {
			st = after
		} else { // it may stand for no round at all
			st = sh.join(st, after)
		}
	}
	sh.loops = outer
	return st
}

// rounds gives the values of a loop's variables in each round.
func (sh *shell) rounds(l *loop, st state) (rounds [][]string) {
	set, switches, operand := sh.substitute(l.set, st), "", ""
	for _, option := range l.options {
		if strings.HasPrefix(option, "/") && len(option) <= len("/d/r") {
			switches += strings.ToLower(option)
		} else {
			operand += sh.substitute(option, st)
		}
	}
	switch {
	case strings.Contains(switches, "/l"):
		return [][]string{{value.Number}}
	case strings.Contains(switches, "/f"):
		return sh.fields(sh.linesOf(set, strings.ToLower(operand), st), unquote(strings.ToLower(operand)))
	}
	for _, item := range splitWords(set) {
		if strings.ContainsAny(item, "*?") {
			item = wildPath(item)
		}
		if strings.Contains(switches, "/r") {
			item = cmp.Or(pathOf(operand), ".") + anyDepth + pathOf(item)
		}
		rounds = append(rounds, []string{item})
	}
	return rounds
}

// linesOf gives the text that for /f reads: a command's output, a string or files.
func (sh *shell) linesOf(set, options string, st state) (text string) {
	commandQuote, stringQuote := "'", `"`
	if strings.Contains(options, "usebackq") {
		commandQuote, stringQuote = "`", "'"
	}
	switch {
	case strings.HasPrefix(set, commandQuote):
		sh.each(st, strings.Trim(set, commandQuote), func(p *proc.Proc, command string) { text += p.Run("cmd", "/s", "/c", `"`+command+`"`) })
	case strings.HasPrefix(set, stringQuote):
		return strings.Trim(set, stringQuote)
	default:
		sh.each(st, set, func(p *proc.Proc, set string) { text += p.Peek(p.ReadAll(wildPaths(splitWords(set)))) })
	}
	return text
}

// fields cuts each line as for /f does. Which tokens are chosen is not followed: a choice gives unknown text.
func (sh *shell) fields(text, options string) (rounds [][]string) {
	const mostLines, mostTokens = 64, 4
	separators := " \t"
	if _, given, ok := strings.Cut(options, "delims="); ok {
		separators, _, _ = strings.Cut(given, " tokens")
	}
	whole := separators == "" || strings.Contains(options, "tokens=*")
	for _, line := range strings.SplitN(strings.TrimSpace(text), "\n", mostLines) {
		fields := slices.Repeat([]string{PartOf(sh.p, line)}, mostTokens)
		switch first := strings.IndexAny(line+" ", separators); {
		case line == "":
			continue
		case whole, !strings.Contains(options, "tokens=") && !value.Known(line):
			fields = []string{line}
		case words.Mentions(options, "tokens=1") && separators == "=" && sh.p.Taint(line).Secret != "":
			fields[0] = value.Unknown // the name in NAME=value
		case !strings.Contains(options, "tokens=") && first >= 0:
			fields = []string{line[:first]}
		}
		rounds = append(rounds, fields)
	}
	return rounds
}
