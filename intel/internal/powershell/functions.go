package powershell

import (
	"path"
	"slices"
	"strings"

	"github.com/belay-hooks/belay/intel/internal/cmdexe"
	"github.com/belay-hooks/belay/intel/internal/proc"
	"github.com/belay-hooks/belay/intel/internal/value"
	"github.com/belay-hooks/belay/internal/base/powershell/syntax"
	"github.com/belay-hooks/belay/internal/base/words"
)

// maxRecursion is how many calls of one function inside one another are followed.
const maxRecursion = 2

// invokeAny follows whichever of blocks it may be.
func (in *interpreter) invokeAny(blocks objects, call invocation) {
	var ways []func()
	for _, o := range blocks {
		if o.kind == block {
			ways = append(ways, func() { in.invoke(o.code, call, &scope{parent: in.scope}) })
		}
	}
	in.branches(ways...)
}

// invoke follows a script block in the scope own, unless it is dotted.
func (in *interpreter) invoke(c *code, call invocation, own *scope) {
	if c.active >= maxRecursion || in.filtering || !in.step(0) {
		in.emit(unknown())
		return
	}
	outerScope, outerSource := in.scope, in.source
	if in.source = c.source; !call.dotted {
		in.scope = own
	}
	c.active++
	fromPipeline := in.bindParams(c.Params, call)
	if asksWhatIf(call.args) && hasAttribute(c.Attributes, "cmdletbinding", "supportsshouldprocess") {
		in.set("whatifpreference", truthValue(surely(true))) // only such a function passes -WhatIf on to its cmdlets
	}
	run := func(body []syntax.Node) { in.within(&frame{kind: callFrame}, func() { in.statements(body) }) }
	run(c.Begin)
	switch {
	case !call.piped:
		run(c.Process)
	case c.Process != nil:
		in.forAll(call.input, func(item objects) {
			in.set("_", item)
			in.set(fromPipeline, item)
			run(c.Process)
		})
	default:
		in.set("input", call.input)
		in.set(fromPipeline, call.input)
	}
	run(c.Finish)
	c.active--
	in.scope, in.source = outerScope, outerSource
	slices.Sort(own.names)
	for _, name := range slices.Compact(own.names) {
		in.st.vars = in.st.vars.replace(own, name)
	}
}

// bindParams sets a script block's parameters, and names the one that takes the pipeline's objects.
func (in *interpreter) bindParams(declared []syntax.Param, call invocation) (fromPipeline string) {
	if call.dotted && declared == nil && call.args == nil {
		return "null"
	}
	params := make([]param, len(declared))
	for i, d := range declared {
		params[i] = param{names: []string{strings.ToLower(d.Name)}, isSwitch: hasAttribute(d.Attributes, "switch switchparameter", "")}
		params[i].positional = !params[i].isSwitch
		for _, a := range d.Attributes {
			if shortType(a.Name) == "alias" {
				params[i].names = append(params[i].names, strings.Fields(strings.ToLower(in.text(in.values(a.Args))))...)
			}
		}
	}
	if !in.charge(len(params) * len(call.args) * 16) {
		return "null"
	}
	b := bindArguments(params, call.args, true)
	fromPipeline = "null"
	given := object{kind: table}
	for i, d := range declared {
		v, bound := b.named[params[i].names[0]]
		switch {
		case bound:
			given.fields = append(given.fields, field{d.Name, v})
		case hasAttribute(d.Attributes, "parameter", "valuefromremainingarguments"):
			v = b.rest
		case hasAttribute(d.Attributes, "parameter", "mandatory") && d.Default == nil:
			v = unknown()
		default:
			v = in.value(d.Default)
		}
		if hasAttribute(d.Attributes, "parameter", "valuefrompipeline*") {
			fromPipeline = d.Name
		}
		in.set(d.Name, v)
	}
	in.set("args", b.rest.asList())
	in.set("psboundparameters", objects{given})
	return fromPipeline
}

// hasAttribute reports whether attributes hold one of types, with an argument that fits named if that is given.
func hasAttribute(attributes []*syntax.Type, types, named string) bool {
	return slices.ContainsFunc(attributes, func(t *syntax.Type) bool {
		return words.Has(types, shortType(t.Name)) && (named == "" || slices.ContainsFunc(t.Args, func(n syntax.Node) bool {
			arg, ok := n.(*syntax.Parameter)
			if !ok || !words.Fits(named, strings.ToLower(arg.Name)) {
				return false
			}
			v, ok := arg.Value.(*syntax.Variable)
			return !ok || !strings.EqualFold(v.Name, "false")
		}))
	})
}

// runScriptNamed follows the command name if it is a PowerShell file, and reports whether it is.
func (in *interpreter) runScriptNamed(name string, call invocation) bool {
	name = in.expandHome(slashes(name))
	ending := strings.ToLower(path.Ext(name))
	if ending == "" && strings.Contains(name, "/") && in.process(in.st.dir).Exists(name+".ps1") {
		name, ending = name+".ps1", ".ps1"
	}
	if ending == ".ps1" {
		in.runScript(name, call)
	}
	return ending == ".ps1"
}

// runScript follows the file at name.
func (in *interpreter) runScript(name string, call invocation) {
	var ways []func()
	in.each([]string{name}, func(p *proc.Proc, words []string) {
		ways = append(ways, func() { in.runScriptIn(p, words[0], call) })
	})
	in.branches(ways...)
}

func (in *interpreter) runScriptIn(p *proc.Proc, name string, call invocation) {
	cmdexe.NoteUnpacked(p, name)
	if cmdexe.IsStockScript(p, name) || !value.Known(name) && p.Taint(name).Download == "" && !p.Exists(name) {
		// Such as the shim that npm puts beside a program.
		in.emit(in.native(append([]string{strings.TrimSuffix(path.Base(name), path.Ext(name))}, in.words(call.args)...), call.input))
		return
	}
	p, ok := p.Enter(append([]string{name}, in.words(call.args)...)...)
	if !ok {
		return
	}
	text, inside := p.Open(name)
	outer := in.p
	inside.Dir, in.p = outer.Dir, inside
	for _, o := range in.compile(text, value.Clean(slashes(inside.Script))) {
		in.within(&frame{kind: scriptFrame}, func() { in.invoke(o.code, call, &scope{parent: in.scope, script: true}) })
	}
	in.p = outer
}

// importModules follows the modules that are named by a file. Their functions become the caller's.
func (in *interpreter) importModules(names objects) {
	for _, name := range in.paths(names, false) {
		switch ending := strings.ToLower(path.Ext(name)); {
		case ending == ".psd1":
			name = strings.TrimSuffix(name, path.Ext(name)) + ".psm1"
		case ending == "" && strings.Contains(name, "/"):
			name += "/" + path.Base(name) + ".psm1"
		case ending != ".psm1" && ending != ".ps1":
			continue
		}
		in.runScript(name, invocation{dotted: true})
	}
}
