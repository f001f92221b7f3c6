package powershell

import (
	"slices"
	"strings"

	"github.com/belay-hooks/belay/intel/effect"
	"github.com/belay-hooks/belay/intel/internal/value"
	"github.com/belay-hooks/belay/internal/base/powershell/syntax"
)

type frameKind int

const (
	scriptFrame frameKind = iota // ended by any jump that nothing else takes
	callFrame                    // by return
	loopFrame                    // by break
	roundFrame                   // by continue
	tryFrame                     // by throw
)

// frame is a construct that a jump can leave.
type frame struct {
	kind    frameKind
	label   string
	outer   *frame
	arrived state
	// For a loop, whether its body starts a process, and whether it waits.
	spawns, pauses bool
}

// within follows body, and goes on from its end and from the jumps out of f.
func (in *interpreter) within(f *frame, body func()) {
	f.outer, f.arrived, in.frame = in.frame, in.st.ended(), f
	body()
	in.frame, in.st = f.outer, in.join(in.st, f.arrived)
}

func (in *interpreter) jump(j *syntax.Jump) {
	var target frameKind
	var label string
	switch j.Keyword {
	case "return":
		target = callFrame
		in.statement(j.Value)
	case "throw":
		target = tryFrame
		in.p.Display(in.text(in.value(j.Value)))
	case "exit":
		in.value(j.Value)
	case "break":
		target, label = loopFrame, strings.ToLower(in.text(in.value(j.Value)))
	case "continue":
		target, label = roundFrame, strings.ToLower(in.text(in.value(j.Value)))
	}
	f := in.frame
	for f.kind != scriptFrame && (f.kind != target || label != "" && f.label != label && value.Known(label)) {
		f = f.outer
	}
	f.arrived, in.st = in.join(f.arrived, in.st), in.st.ended()
}

func (in *interpreter) statements(list []syntax.Node) {
	for _, n := range list {
		in.statement(n)
	}
}

// descend counts a level of nesting that the caller gives back, and reports whether to go on.
func (in *interpreter) descend() bool {
	if in.nesting++; in.nesting > maxNesting && !in.filtering {
		in.p.Stop("it is nested too deeply")
	}
	return in.nesting <= maxNesting && (in.filtering || !in.p.Stopped())
}

// locate makes n the part of the call that effects are put down to, until the function that it gives is called.
func (in *interpreter) locate(n syntax.Node) (restore func()) {
	const longest = 8192
	p, s, span := in.p, in.source, n.Pos()
	if in.filtering {
		return func() {}
	}
	text, script, line := p.Source, p.Script, p.Line
	if s.lineStarts == nil {
		at := 0
		for line := range strings.Lines(s.text) {
			s.lineStarts, at = append(s.lineStarts, at), at+len(line)
		}
	}
	// A command that is nothing but a hole says less than the command that produced it.
	if own := s.text[span.Start:min(span.End, span.Start+longest)]; len(own) > len(value.Unknown) || value.Known(own) {
		p.Source = strings.ToValidUTF8(own, "")
		p.Line, _ = slices.BinarySearch(s.lineStarts, span.Start+1)
		if s.file != "" {
			p.Script = s.file
		}
	}
	return func() { p.Source, p.Script, p.Line = text, script, line }
}

// statement follows n, whose value is put out.
func (in *interpreter) statement(n syntax.Node) {
	defer func() { in.nesting-- }()
	if !in.descend() || n == nil || in.st.dead || !in.step(0) {
		return
	}
	defer in.locate(n)()
	switch n := n.(type) {
	case *syntax.Pipeline:
		in.pipeline(n)
	case *syntax.Chain:
		in.st = in.join(in.chain(n))
	case *syntax.Assign:
		in.assign(n)
	case *syntax.If:
		in.ifStatement(n)
	case *syntax.Switch:
		in.switchStatement(n)
	case *syntax.Loop:
		in.loop(n)
	case *syntax.ForEach:
		in.forEach(n)
	case *syntax.Try:
		in.try(n)
	case *syntax.Jump:
		in.jump(n)
	case *syntax.Function:
		where, name := cutScope(n.Name)
		in.bind(in.scopeNamed(where), "function:"+name, in.blockOf(n.Body))
	case *syntax.Class:
		in.class(n)
	case *syntax.Using:
		if n.Kind == "module" {
			in.importModules(in.value(n.Name))
		}
	case *syntax.Unary:
		if v := in.value(n); n.Op != "++" && n.Op != "--" {
			in.emit(v)
		}
	default:
		in.emit(in.value(n))
	}
}

// class keeps methods by their names alone, since the types of objects are not followed.
func (in *interpreter) class(c *syntax.Class) {
	for _, n := range c.Values {
		in.value(n)
	}
	for _, method := range c.Methods {
		name := "method:" + strings.ToLower(method.Name)
		others, _ := in.st.vars.find(in.scope, name)
		in.bind(in.scopeNamed("global"), name, slices.Concat(others, in.blockOf(method.Body)))
	}
}

// chain gives the states after n if it succeeds, and if it fails.
func (in *interpreter) chain(n syntax.Node) (ok, failed state) {
	c, chained := n.(*syntax.Chain)
	if !chained {
		in.statement(n)
		return in.outcomes()
	}
	defer func() { in.nesting-- }()
	if !in.descend() {
		return in.st, in.st
	}
	ok, failed = in.chain(c.Left)
	if c.And {
		in.st = ok
		ok, later := in.chain(c.Right)
		return ok, in.join(failed, later)
	}
	in.st = failed
	later, failed := in.chain(c.Right)
	return in.join(ok, later), failed
}

// outcomes splits the state by whether the last command succeeded.
func (in *interpreter) outcomes() (ok, failed state) {
	ok, failed = in.st, in.st
	if m := in.st.lastMove; m != nil {
		ok.dir, failed.dir = m.to, m.from
	}
	return ok, failed
}

func (in *interpreter) ifStatement(n *syntax.If) {
	before, after := in.st, in.st.ended()
	var narrowed []string
	for _, clause := range n.Clauses {
		yes, no := in.st, in.st.ended()
		if clause.Test != nil {
			yes, no = in.testListings(clause.Test, &narrowed)
		}
		in.st = yes
		in.picking(clause)
		after, in.st = in.join(in.st, after), no
	}
	bothWays := !after.dead && !in.st.dead || n.Clauses[len(n.Clauses)-1].Test == nil
	in.st = in.join(after, in.st)
	for _, name := range narrowed {
		if whole, _ := before.vars.find(in.scope, name); bothWays {
			in.update(name, whole)
		}
	}
}

func (in *interpreter) switchStatement(n *syntax.Switch) {
	subjects := in.value(n.Value)
	if n.File {
		subjects = in.read(in.paths(subjects, true))
	} else if subjects == nil {
		subjects = str("")
	}
	op := "-eq"
	switch n.Mode {
	case "wildcard":
		op = "-like"
	case "regex":
		op = "-match"
	}
	in.within(&frame{kind: loopFrame, label: n.Label}, func() {
		for _, subject := range subjects {
			in.within(&frame{kind: roundFrame, label: n.Label}, func() {
				in.withCurrent(subject.alone(), func() { in.cases(n.Clauses, op, subject.alone()) })
			})
		}
	})
}

// cases follows the clauses of a switch. Every one that fits runs, and the default if none does.
func (in *interpreter) cases(clauses []syntax.Clause, op string, subject objects) {
	unmatched, matched := in.st, in.st.ended()
	var fallback []syntax.Node
	for _, clause := range clauses {
		if clause.Test == nil {
			fallback = clause.Body
			continue
		}
		in.st = in.join(unmatched, matched)
		test := in.value(clause.Test)
		if test.is(block) {
			test = in.capture(func() { in.invokeAny(test, invocation{}) })
		} else {
			test = in.comparison(op, subject, test)
		}
		fits := truth(test)
		if !fits.no {
			unmatched, matched = unmatched.ended(), matched.ended()
		}
		if fits.yes {
			in.statements(clause.Body)
			matched = in.join(in.st, matched)
		}
	}
	in.st = unmatched
	in.statements(fallback)
	in.st = in.join(in.st, matched)
}

// withCurrent follows body with v in $_.
func (in *interpreter) withCurrent(v objects, body func()) {
	outer := in.get("_")
	in.set("_", v)
	body()
	in.set("_", outer)
}

// loop follows two rounds, to see what one leaves for the next.
func (in *interpreter) loop(n *syntax.Loop) {
	const rounds = 2
	in.capture(func() { in.statement(n.Init) })
	f, endless := &frame{kind: loopFrame, label: n.Label}, true
	in.within(f, func() {
		done := in.st.ended()
		for round := range rounds {
			if n.Test != nil && (round > 0 || !n.TestsLast) {
				yes, no := in.test(n.Test)
				if n.Until {
					yes, no = no, yes
				}
				in.st, done, endless = yes, in.join(done, no), endless && no.dead
			}
			in.within(&frame{kind: roundFrame, label: n.Label}, func() { in.statements(n.Body) })
			in.capture(func() { in.statement(n.Step) })
		}
		if endless && f.spawns && !f.pauses && f.arrived.dead && !in.st.dead {
			in.p.Does(effect.System, effect.Fork, "it starts processes in an endless loop")
		}
		in.st = in.join(in.st, done)
	})
}

func (in *interpreter) forEach(n *syntax.ForEach) {
	items := in.value(n.In)
	in.within(&frame{kind: loopFrame, label: n.Label}, func() {
		in.forAll(items, func(item objects) {
			in.set(n.Variable.Name, item)
			in.within(&frame{kind: roundFrame, label: n.Label}, func() { in.statements(n.Body) })
		})
	})
}

// forAll follows body for each of items. One that is not known may stand for none at all.
func (in *interpreter) forAll(items objects, body func(item objects)) {
	outer := in.overProcesses
	defer func() { in.overProcesses = outer }()
	for _, o := range items {
		in.overProcesses = outer || o.kind == process
		switch {
		case in.st.dead || !in.step(0):
			return
		case value.Known(o.text) && o.kind != process:
			body(o.alone())
		default:
			before := in.st
			body(o.alone())
			if !in.st.dead { // what the round put out stands for any number of such objects
				out := in.st.out.since(before.out)
				before.out = before.out.with(out.asList())
				in.st.out = before.out
			}
			in.st = in.join(before, in.st)
		}
	}
}

// try lets the catch blocks see the variables as the body leaves them, in a folder that it may not have reached.
func (in *interpreter) try(n *syntax.Try) {
	before := in.st
	var finished state
	in.within(&frame{kind: tryFrame}, func() {
		in.statements(n.Body)
		finished = in.st
	})
	caught, after := in.st, finished
	caught.dead, caught.out, caught.dir = false, before.out, in.p.Either(before.dir, caught.dir)
	for _, body := range n.Catches {
		in.st = caught
		in.withCurrent(unknown(), func() { in.statements(body) })
		if !finished.dead {
			in.st.out = finished.out
		}
		after = in.join(after, in.st)
	}
	in.st = after
	in.st.dead = false
	in.statements(n.Finally)
	in.st.dead = in.st.dead || after.dead
}
