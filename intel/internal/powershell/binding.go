package powershell

import (
	"slices"
	"strings"

	"github.com/belay-hooks/belay/intel/internal/proc"
	"github.com/belay-hooks/belay/internal/base/words"
)

// cmdlet is one row of the tables of cmdlets.
type cmdlet struct {
	names string
	// params lists name|alias. A ? marks a switch, and a # one that may be given by position, in this order.
	params string
	run    func(*call) objects
}

func allCmdlets() [][]cmdlet {
	return [][]cmdlet{itemCmdlets, contentCmdlets, pathCmdlets, pipelineCmdlets, webCmdlets, runCmdlets, sessionCmdlets, systemCmdlets}
}

// commonParams are those that every cmdlet has.
const commonParams = "erroraction|ea warningaction|wa informationaction|infa progressaction|proga errorvariable|ev warningvariable|wv " +
	"informationvariable|iv outvariable|ov outbuffer|ob pipelinevariable|pv verbose|vb? debug|db?"

type param struct {
	names                []string
	isSwitch, positional bool
}

func parseParams(list string) (params []param) {
	for entry := range strings.FieldsSeq(list + " " + commonParams) {
		params = append(params, param{
			names:      strings.Split(strings.TrimRight(entry, "?#"), "|"),
			isSwitch:   strings.HasSuffix(entry, "?"),
			positional: strings.HasSuffix(entry, "#"),
		})
	}
	return params
}

// findParam looks up a name that may be cut short, and reports whether it fits just one parameter.
// If it fits several, it gives the first.
func findParam(params []param, name string) (found param, ok bool) {
	name = strings.ToLower(name)
	fits := 0
	for _, p := range params {
		if slices.Contains(p.names, name) {
			return p, true
		}
		if slices.ContainsFunc(p.names, func(full string) bool { return strings.HasPrefix(full, name) }) {
			// A cmdlet's own parameter wins over a common one.
			if fits == 0 {
				found, fits = p, 1
			} else if !strings.Contains(commonParams, p.names[0]+"|") {
				fits++
			}
		}
	}
	return found, fits == 1
}

// bound holds arguments by the first names of their parameters.
type bound struct {
	named map[string]objects
	rest  objects // what no parameter took
}

// bindArguments goes on where PowerShell would refuse a name that is unknown or ambiguous. If
// params are all that there are, as for a function, such a name takes the value after it along.
func bindArguments(params []param, args []argument, complete bool) bound {
	b := bound{named: map[string]objects{}}
	var unnamed []argument
	for i := 0; i < len(args); i++ {
		a := args[i]
		p, known := findParam(params, a.name)
		switch {
		case a.name == "":
			unnamed = append(unnamed, a)
		case a.name == "-":
		case !known:
			b.rest = append(append(b.rest, object{text: "-" + a.name}), a.value...)
			if complete && !a.valued && i+1 < len(args) && args[i+1].name == "" && !isCommonSwitch(a.name) {
				i++
				b.rest = append(b.rest, args[i].value...)
			}
		case a.valued:
			b.named[p.names[0]] = a.value
		case !p.isSwitch && i+1 < len(args) && args[i+1].name == "":
			i++
			b.named[p.names[0]] = args[i].value
		default:
			b.named[p.names[0]] = truthValue(surely(true))
		}
	}
	for _, p := range params {
		_, given := b.named[p.names[0]]
		_, literal := b.named["literalpath"]
		if p.positional && !given && len(unnamed) > 0 && (!literal || !strings.HasSuffix(p.names[0], "path") || p.names[0] == "destinationpath") {
			b.named[p.names[0]], unnamed = unnamed[0].value, unnamed[1:]
		}
	}
	b.rest = mergeRest(args, unnamed, b.rest)
	return b
}

func isCommonSwitch(name string) bool {
	p, _ := findParam(parseParams(whatIf), name)
	return p.isSwitch
}

// mergeRest gives what is left over. If no argument was taken, that is all of them in their order,
// so that a function can pass them on.
func mergeRest(args, unnamed []argument, names objects) (rest objects) {
	if len(unnamed)+len(names) < len(args) {
		args, rest = unnamed, names
	}
	for _, a := range args {
		if a.name != "" {
			rest = append(rest, object{text: "-" + a.name})
		}
		rest = append(rest, a.value...)
	}
	return rest
}

// call is one use of a cmdlet.
type call struct {
	*interpreter
	invocation
	bound
	name string
}

func (in *interpreter) findCmdlet(name string) (cmdlet, bool) {
	for _, domain := range in.cmdlets {
		for _, c := range domain {
			if words.Has(c.names, name) {
				return c, true
			}
		}
	}
	return cmdlet{}, false
}

func asksWhatIf(args []argument) bool {
	return slices.ContainsFunc(args, func(a argument) bool {
		return words.Has("wi wh wha what whati whatif", strings.ToLower(a.name)) && (!a.valued || !truth(a.value).no)
	})
}

// pretends reports whether a cmdlet would only say what it would do.
func (in *interpreter) pretends(c cmdlet, args []argument) bool {
	if c.run != nil && !strings.Contains(c.params, "whatif") {
		return false
	}
	overridden := slices.ContainsFunc(args, func(a argument) bool { return a.valued && strings.HasPrefix(strings.ToLower(a.name), "w") })
	return asksWhatIf(args) || !truth(in.get("whatifpreference")).no && !overridden
}

// runCmdlet follows a cmdlet, whose row c may be empty.
func (in *interpreter) runCmdlet(name string, c cmdlet, given invocation) {
	if in.pretends(c, given.args) {
		return
	}
	argv := append([]string{name}, in.words(given.args)...)
	if c.run == nil {
		in.emit(in.otherCmdlet(argv, given))
		return
	}
	outer := in.p
	listed, ok := outer.Enter(argv...)
	if !ok {
		return
	}
	in.p = outer.Child()
	in.p.Latest(len(listed.Commands) - 1)
	this := &call{interpreter: in, invocation: given, bound: bindArguments(parseParams(c.params), given.args, false), name: name}
	out := c.run(this)
	if variable := this.arg("outvariable"); variable != "" {
		in.set(strings.TrimPrefix(variable, "+"), out)
	}
	if variable := this.arg("pipelinevariable"); variable != "" {
		in.set(variable, in.anyOf(out))
	}
	in.emit(out)
	in.p = outer
}

// on reports whether a switch may be on.
func (c *call) on(name string) bool { return truth(c.named[name]).yes }

// surelyOn is on for a switch that makes a call safer.
func (c *call) surelyOn(name string) bool { return !truth(c.named[name]).no }

func (c *call) has(name string) bool {
	_, given := c.named[name]
	return given
}

func (c *call) arg(name string) string { return c.text(c.named[name]) }

// subject gives the objects that come through the pipeline, or else the argument name.
func (c *call) subject(name string) objects {
	if v, given := c.named[name]; given || !c.piped {
		return v
	}
	return c.input
}

// targets gives the paths that a cmdlet works on.
func (c *call) targets() []string {
	if c.has("literalpath") {
		return c.paths(c.named["literalpath"], false)
	}
	if c.has("filepath") {
		return c.paths(c.named["filepath"], true)
	}
	return c.paths(c.subject("path"), true)
}

// stops reports whether an error in the call ends the script.
func (c *call) stops() bool {
	action := c.named["erroraction"]
	if action == nil {
		action = c.get("erroractionpreference")
	}
	return words.Has("stop 1", strings.ToLower(c.text(action)))
}

// onFiles calls do for each of paths that is on a drive with files.
func (in *interpreter) onFiles(paths []string, do func(p *proc.Proc, path string)) {
	for _, path := range paths {
		if drive, _ := in.drive(path); drive == "" {
			in.each(nil, func(p *proc.Proc, _ []string) { do(p, path) })
		}
	}
}
