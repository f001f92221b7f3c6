package powershell

import (
	"path"
	"slices"
	"strings"

	"github.com/belay-hooks/belay/intel/effect"
	"github.com/belay-hooks/belay/intel/internal/cmdexe"
	"github.com/belay-hooks/belay/intel/internal/proc"
	"github.com/belay-hooks/belay/intel/internal/value"
	"github.com/belay-hooks/belay/internal/base/powershell/syntax"
	"github.com/belay-hooks/belay/internal/base/words"
)

// invocation is what a command is called with.
type invocation struct {
	args   []argument
	input  objects
	piped  bool
	dotted bool // it runs in its caller's scope
}

// argument is a value, a -name, or both.
type argument struct {
	name   string
	value  objects
	valued bool // for a name: it is -name:value
	style  style
}

// style is how an argument was written, which matters only to a native program.
type style int

const (
	quoted   style = iota
	bare           // ~ and wildcards count
	commas         // a list that is passed as one word
	verbatim       // the text after --%
)

func positional(v objects) (args []argument) {
	for _, o := range v {
		args = append(args, argument{value: o.alone()})
	}
	return args
}

func (in *interpreter) pipeline(n *syntax.Pipeline) {
	if n.Background {
		in.note(func(f *frame) { f.spawns = true })
		defer func(dir string) { in.st.dir = dir }(in.st.dir)
	}
	var passed objects
	for i, stage := range n.Stages {
		run := func() {
			if c, ok := stage.Node.(*syntax.Command); ok {
				in.command(c, invocation{input: passed, piped: i > 0})
			} else {
				in.emit(in.value(stage.Node))
			}
		}
		if i == len(n.Stages)-1 && !slices.ContainsFunc(stage.Redirects, takesOutput) {
			run()
			in.redirect(stage.Redirects, nil)
		} else {
			passed = in.redirect(stage.Redirects, in.capture(run))
		}
	}
}

// note tells the loops around the present command about it.
func (in *interpreter) note(change func(*frame)) {
	for f := in.frame; f != nil; f = f.outer {
		change(f)
	}
}

func takesOutput(r syntax.Redirect) bool {
	return r.Target != nil && (r.Stream == '1' || r.Stream == '*')
}

// redirect writes to the files that a stage names, and gives the output that is left.
func (in *interpreter) redirect(redirects []syntax.Redirect, out objects) objects {
	for _, r := range redirects {
		content, op := value.Unknown, effect.Overwrite
		if takesOutput(r) {
			content, out = in.lines(out), nil
		}
		if r.Append {
			op = effect.Append
		}
		in.write(in.paths(in.value(r.Target), true), op, content)
	}
	return out
}

func (in *interpreter) arguments(nodes []syntax.Node) (args []argument) {
	for _, n := range nodes {
		switch n := n.(type) {
		case *syntax.Parameter:
			args = append(args, argument{name: n.Name, value: in.value(n.Value), valued: n.Value != nil})
			continue
		case *syntax.Verbatim:
			args = append(args, argument{value: str(n.Text), style: verbatim})
			continue
		case *syntax.Variable:
			if n.Splat {
				args = append(args, splat(in.value(n))...)
				continue
			}
		}
		args = append(args, argument{value: in.value(n), style: styleOf(n)})
	}
	return args
}

func styleOf(n syntax.Node) style {
	switch n := n.(type) {
	case *syntax.Array:
		return commas
	case *syntax.String:
		if n.Bare {
			return bare
		}
	}
	return quoted
}

// splat turns a table into named arguments, and a list into the arguments that it was made of.
func splat(v objects) (args []argument) {
	for _, o := range v {
		switch {
		case o.kind == table:
			for _, f := range o.fields {
				args = append(args, argument{name: f.name, value: f.value, valued: true})
			}
		case o.kind == plain && len(o.text) > 1 && o.text[0] == '-':
			args = append(args, argument{name: o.text[1:]})
		default:
			args = append(args, argument{value: o.alone()})
		}
	}
	return args
}

func (in *interpreter) command(c *syntax.Command, call invocation) {
	name := in.value(c.Name)
	call.args, call.dotted = in.arguments(c.Args), c.Operator == '.'
	in.st.lastMove = nil
	if in.st.dead {
		return
	}
	if len(name) > 0 && name[0].kind == block {
		in.invokeAny(name, call)
		return
	}
	readings, _ := in.p.Readings([]string{in.text(name)})
	ways := make([]func(), len(readings))
	for i, reading := range readings {
		ways[i] = func() { in.dispatch(reading[0], call) }
	}
	in.branches(ways...)
}

// dispatch follows an alias, a function, a cmdlet, a script or a program, in PowerShell's order.
func (in *interpreter) dispatch(written string, call invocation) {
	if slices.ContainsFunc(call.args, func(a argument) bool { return a.name == "?" }) {
		return
	}
	if alias, found := in.st.vars.find(in.scope, "alias:"+strings.ToLower(written)); found && alias != nil {
		written = alias[0].text
	}
	name := strings.ToLower(written)
	if module, rest, ok := strings.Cut(name, `\`); ok && strings.HasPrefix(module, "microsoft.powershell.") {
		name = rest
	}
	cmdletName := expandAlias(name)
	if f, _ := in.st.vars.find(in.scope, "function:"+cmdletName); len(f) > 0 && f[0].kind == block {
		in.invokeAny(f, call)
		return
	}
	if target, ok := shorthandTarget(name); ok {
		cmdletName, call.args = "set-location", positional(str(target))
	}
	c, known := in.findCmdlet(cmdletName)
	switch argv := append([]string{written}, in.words(call.args)...); {
	case known && meansCmd(name, call.args):
		in.emit(in.native(append([]string{"cmd", "/c"}, argv...), nil))
	case known && !meansProgram(name, c, call.args), isCmdletName(cmdletName) && !known:
		in.runCmdlet(cmdletName, c, call)
	case !in.runScriptNamed(written, call):
		if call.piped {
			call.input = call.input.asList()
		}
		in.emit(in.native(argv, call.input))
		if !words.Fits("*pwsh* *powershell* ssh*", name) { // which get a block as text
			in.followBlocks(call.args, call.input)
		}
	}
}

// shorthandTarget gives the folder that one of the functions cd.., cd\, cd~ and C: to Z: goes to.
func shorthandTarget(name string) (string, bool) {
	if len(name) == len("c:") && name[1] == ':' {
		return name + "/", true
	}
	return strings.TrimPrefix(name, "cd"), words.Has(`cd.. cd\ cd~`, name)
}

// meansCmd reports whether a command is written for cmd, as rd /s /q is. PowerShell would refuse
// most of these, but a refusal is not worth counting on.
func meansCmd(name string, args []argument) bool {
	return words.Has("rd rmdir del erase copy move", name) && slices.ContainsFunc(args, func(a argument) bool {
		return a.style == bare && len(a.value[0].text) == len("/s") && a.value[0].text[0] == '/'
	})
}

// meansProgram reports whether a name that is an alias on some systems has the options of the program that it is on others.
func meansProgram(name string, c cmdlet, args []argument) bool {
	if !words.Has(programsToo, name) {
		return false
	}
	params := parseParams(c.params)
	if name == "sc" {
		return len(args) > 0 && words.Fits("query* qc stop start delete config create pause sdset failure", strings.ToLower(plainText(args[0])))
	}
	cmdletOptions := 0
	for _, a := range args {
		if _, ok := findParam(params, a.name); a.name != "" && !ok || a.style == bare && strings.HasPrefix(plainText(a), "--") {
			return true
		} else if len(a.name) > 2 {
			cmdletOptions++
		}
	}
	return cmdletOptions == 0 && (name == "curl" || name == "wget")
}

func plainText(a argument) string {
	if a.value.is(plain) {
		return a.value[0].text
	}
	return ""
}

// words gives the arguments as a native program gets them.
func (in *interpreter) words(args []argument) (argv []string) {
	for _, a := range args {
		texts := in.nativeTexts(a.value)
		switch {
		case a.valued:
			argv = append(argv, "-"+a.name+":"+in.joinTexts(texts, ","))
		case a.name != "":
			argv = append(argv, "-"+a.name)
		case a.value.is(block) && len(argv) > 0 && strings.HasSuffix(argv[len(argv)-1], "@"):
			argv[len(argv)-1] += texts[0] // PowerShell garbles stash@{0}, but that is not worth counting on
		case a.style == commas:
			argv = append(argv, in.joinTexts(texts, ","))
		case a.style == verbatim:
			argv = append(argv, cmdexe.Split(cmdexe.Expand(in.process(in.st.dir), texts[0]))...)
		case a.style == bare:
			argv = append(argv, value.Wild(in.expandHome(texts[0])))
		default:
			argv = append(argv, texts...)
		}
	}
	return argv
}

// nativeTexts is texts, but a script block is its code in braces, for a nested PowerShell, and the id of a process is its name.
func (in *interpreter) nativeTexts(v objects) []string {
	texts := in.texts(v)
	for i, o := range v {
		if o.kind == block {
			texts[i] = "{" + texts[i] + "}"
		} else if o.kind == process && o.text != "" {
			texts[i] = cmdexe.ProcessIDs(in.p, o.text)
		}
	}
	return texts
}

// native follows a program, and gives the lines that it prints. It has no input if input is nil.
func (in *interpreter) native(argv []string, input objects) objects {
	if program := strings.ToLower(path.Base(slashes(argv[0]))); words.Has("sleep timeout ping", program) {
		in.note(func(f *frame) { f.pauses = true })
	}
	var outs []string
	stdin := in.lines(input)
	in.each(argv, func(p *proc.Proc, argv []string) {
		p.Stdin, p.Piped = stdin, input != nil
		program := in.expandHome(slashes(argv[0]))
		cmdexe.NoteUnpacked(p, program)
		outs = append(outs, p.Run(append([]string{program}, argv[1:]...)...))
	})
	return in.splitLines(in.p.Either(outs...))
}

// startCommandLine follows a program that is given as one line, as Windows starts it.
func (in *interpreter) startCommandLine(line string) objects {
	var outs []string
	in.each([]string{line}, func(p *proc.Proc, words []string) { outs = append(outs, cmdexe.Start(p, words[0])) })
	return in.splitLines(in.p.Either(outs...))
}
