// Package powershell walks PowerShell code as a cautious interpreter would. It follows every
// branch that may be taken, and runs nothing. It does no arithmetic, so it unrolls no counted loop.
package powershell

import (
	"errors"
	"regexp"

	"github.com/belay-hooks/belay/intel/effect"
	"github.com/belay-hooks/belay/intel/internal/proc"
	"github.com/belay-hooks/belay/intel/internal/value"
	"github.com/belay-hooks/belay/internal/base/powershell/syntax"
)

// maxNesting bounds statements, expressions and calls inside one another.
const maxNesting = 1000

// interpreter is one PowerShell process.
type interpreter struct {
	p      *proc.Proc // its Dir stays the folder in which the process started, as .NET sees it
	st     state
	scope  *scope
	using  *scope // in a job, the scope that started it
	source *source
	frame  *frame

	shown   bool // output goes straight to the transcript
	nesting int
	// filtering is set while a filter is tried on one object. No command is followed then.
	filtering bool
	// listings, if not nil, gathers the variables read that stand for the files of a listing.
	listings *[]string
	// overProcesses is set in a loop over processes, and pickedBy is the test that has picked some of them.
	overProcesses bool
	pickedBy      string

	cmdlets  [][]cmdlet // a field, since the table's functions lead back to the look-up
	patterns map[string]*regexp.Regexp
}

// source is the text that nodes were parsed from.
type source struct {
	text, file string
	lineStarts []int
}

// Call follows the command of a tool call, whose output reaches the transcript.
func Call(p *proc.Proc, code string) {
	in := start(p)
	in.shown = true
	in.within(&frame{kind: scriptFrame}, func() { in.evaluate(code) })
}

// session follows body in a new PowerShell process, whose output becomes p's.
func session(p *proc.Proc, body func(*interpreter)) {
	if child, ok := p.Deeper(); ok {
		in := start(child)
		out := in.capture(func() { in.within(&frame{kind: scriptFrame}, func() { body(in) }) })
		p.Print(in.lines(out))
	}
}

func start(p *proc.Proc) *interpreter {
	in := &interpreter{
		p: p.Child(), st: state{dir: p.Dir, env: p.Vars.Inherited()}, scope: &scope{script: true}, source: &source{},
		cmdlets: allCmdlets(), patterns: map[string]*regexp.Regexp{},
	}
	in.p.Windows = true
	if p.Piped {
		in.set("input", in.splitLines(p.Stdin))
	}
	return in
}

// evaluate follows text as code in the present scope.
func (in *interpreter) evaluate(text string) {
	in.invokeAny(in.compile(text, in.source.file), invocation{dotted: true})
}

// compile gives a script block for each reading of text that parses. file is where it stands, if anywhere.
func (in *interpreter) compile(text, file string) (blocks objects) {
	readings, _ := in.p.Readings([]string{text})
	for _, reading := range readings {
		text := in.p.Load(reading[0])
		if in.p.Source == "" {
			in.p.Source = text
		}
		if !in.p.Parse(text) {
			break
		}
		taint := in.p.Taint(text)
		if taint.Download != "" || taint.Decoded {
			in.p.Opaque(text)
		}
		switch script, err := syntax.Parse(text); {
		case errors.Is(err, syntax.ErrTooDeep), errors.Is(err, syntax.ErrTooLarge):
			in.p.Stop("its PowerShell is " + err.Error())
		case err == nil:
			blocks = append(blocks, object{kind: block, code: &code{Script: script, source: &source{text: text, file: file}}})
		case taint.Download == "" && (!in.p.Lenient || value.Known(text)):
			in.p.Does(effect.Unknown, effect.Unparsed, "it is not valid PowerShell: "+err.Error())
		}
	}
	return blocks
}

// step charges the budget, and reports whether the analysis goes on.
func (in *interpreter) step(size int) bool {
	if in.filtering { // filters also run after the analysis, once for each file that the policy looks at
		return size < maxFilterText
	}
	return in.p.Step(size)
}

// charge is step for work that is only text.
func (in *interpreter) charge(size int) bool {
	if in.filtering {
		return size < maxFilterText
	}
	return in.p.Charge(size)
}

// process gives a process with the present variables of the environment, in dir.
func (in *interpreter) process(dir string) *proc.Proc {
	p := in.p.Child()
	p.Dir, p.Vars = dir, in.st.env
	return p
}

// each calls do for every reading of words and the working folder, with a process set up there.
func (in *interpreter) each(words []string, do func(p *proc.Proc, words []string)) {
	if in.filtering || in.st.dead {
		return
	}
	readings, _ := in.p.Readings(append([]string{in.st.dir}, words...))
	for _, reading := range readings {
		if in.step(0) {
			do(in.process(reading[0]), reading[1:])
		}
	}
}
