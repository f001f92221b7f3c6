package powershell

import (
	"slices"
	"strings"

	"github.com/belay-hooks/belay/intel/effect"
	"github.com/belay-hooks/belay/intel/internal/cmdexe"
	"github.com/belay-hooks/belay/intel/internal/value"
	"github.com/belay-hooks/belay/intel/internal/web"
	"github.com/belay-hooks/belay/internal/base/places"
	"github.com/belay-hooks/belay/internal/base/words"
)

// runCmdlets start code or programs.
var runCmdlets = []cmdlet{
	{names: "invoke-expression", params: "command#", run: invokeExpression},
	{
		names: "invoke-command", run: invokeCommand,
		params: "computername|cn# scriptblock|command# filepath|pspath session hostname vmname containerid argumentlist|args credential " +
			"nonewscope? asjob? inputobject",
	},
	{names: "start-job", params: "scriptblock|command# filepath name argumentlist|args inputobject", run: invokeCommand},
	{names: "start-threadjob", params: "scriptblock# filepath name argumentlist inputobject", run: invokeCommand},
	{names: "measure-command", params: "expression# inputobject", run: measureCommand},
	{
		names: "start-process", run: startProcess,
		params: "filepath|pspath|path# argumentlist|args# workingdirectory credential|runas nonewwindow|nnw? passthru? verb windowstyle wait? " +
			"redirectstandarderror|rse redirectstandardinput|rsi redirectstandardoutput|rso environment" + whatIf,
	},
	{names: "add-type", params: "typedefinition# memberdefinition path literalpath|pspath|lp assemblyname|an", run: addType},
	{names: "invoke-item", params: pathParams + whatIf, run: invokeItem},
}

// systemCmdlets are those whose arguments need binding. The others are rows among the programs.
var systemCmdlets = []cmdlet{
	{names: "get-process", params: "name|processname# id|pid includeusername?", run: getProcess},
	{names: "stop-process", params: "id# name|processname inputobject passthru? force?" + whatIf, run: stopProcess},
	{names: "get-ciminstance get-wmiobject", params: "classname# filter query namespace computername property", run: getManaged},
	{names: "remove-ciminstance remove-wmiobject", params: "inputobject#" + whatIf, run: removeManaged},
	{
		names: "invoke-cimmethod invoke-wmimethod", run: invokeManaged,
		params: "classname|class# inputobject methodname|name arguments|argumentlist" + whatIf,
	},
	{names: "get-service", run: func(*call) objects { return objects{{kind: managed, text: "a service", inList: true}} }},
	{names: "get-psreadlineoption", run: historyOptions},
	{names: "convertfrom-securestring", params: "securestring# asplaintext?", run: fromSecureString},
	{names: "set-executionpolicy", params: "executionpolicy# scope# force?" + whatIf, run: setExecutionPolicy},
}

func invokeExpression(c *call) objects {
	c.evaluate(c.lines(c.subject("command")))
	return nil
}

// invokeCommand also follows jobs, whose output is taken to be received.
func invokeCommand(c *call) objects {
	blocks, machine := c.named["scriptblock"], c.text(slices.Concat(c.named["computername"], c.named["hostname"], c.named["vmname"]))
	if c.named["computername"].is(block) {
		blocks, machine = c.named["computername"], ""
	}
	if c.has("session") || c.has("containerid") {
		machine = "the remote session"
	}
	if c.has("filepath") {
		blocks = c.compile(c.lines(c.read(c.targets())), "")
	} else if len(blocks) > 0 && blocks[0].kind != block {
		c.p.Opaque(c.text(blocks))
	}
	before, outer := c.st, c.p
	if machine != "" && machine != "." && !places.IsLoopback(web.Host(machine)) {
		if given := c.text(slices.Concat(c.named["argumentlist"], c.input)); c.isStore(given) {
			outer.Send(machine, given)
		}
		c.p = outer.Elsewhere(outer.Show(machine))
		c.p.Windows, c.st.dir, c.st.env = true, c.p.Dir, nil
	}
	c.note(func(f *frame) { f.spawns = f.spawns || c.name != "invoke-command" })
	run := func() {
		c.within(&frame{kind: scriptFrame}, func() {
			c.invokeAny(blocks, invocation{args: positional(c.named["argumentlist"]), input: c.input, piped: c.piped})
		})
	}
	if c.p == outer && c.name == "invoke-command" {
		run()
		return nil
	}
	c.apart(run)
	c.p, c.st.dir, c.st.env = outer, before.dir, before.env
	return nil
}

func addType(c *call) objects {
	c.load(slices.Concat(c.named["typedefinition"], c.named["memberdefinition"], c.read(c.targets())))
	return nil
}

// load takes in C# or an assembly, which cannot be read. Only where it came from is known.
func (in *interpreter) load(code objects) {
	if text := in.text(code); in.p.Taint(text).Download != "" {
		in.p.Opaque(text)
	}
}

func fromSecureString(c *call) objects {
	if c.on("asplaintext") {
		return c.storedSecret()
	}
	return unknown()
}

func measureCommand(c *call) objects {
	c.capture(func() { c.invokeAny(c.named["expression"], invocation{dotted: true}) })
	return unknown()
}

// startProcess joins the arguments with spaces and adds no quotes, as PowerShell does.
func startProcess(c *call) objects {
	c.note(func(f *frame) { f.spawns, f.pauses = true, f.pauses || c.on("wait") })
	dir := c.st.dir
	if c.has("workingdirectory") {
		c.st.dir = c.p.Either(c.texts(c.items(c.paths(c.named["workingdirectory"], false)))...)
	}
	arguments := c.joinTexts(c.nativeTexts(append(c.named["argumentlist"], c.rest...)), " ")
	out := c.startCommandLine(cmdexe.Quote(c.expandHome(c.arg("filepath"))) + " " + arguments)
	c.st.dir = dir
	c.overwrite(c.paths(c.named["redirectstandarderror"], false), value.Unknown)
	if c.has("redirectstandardoutput") {
		c.overwrite(c.paths(c.named["redirectstandardoutput"], false), c.lines(out))
	} else if c.on("nonewwindow") {
		c.p.Display(c.lines(out))
	}
	if c.on("passthru") {
		return objects{{kind: process}}
	}
	return nil
}

func invokeItem(c *call) objects {
	for _, target := range c.targets() {
		c.startCommandLine(cmdexe.Quote(target))
	}
	return nil
}

func getManaged(c *call) objects {
	query := strings.ToLower(c.arg("classname") + " " + c.arg("query") + " " + c.arg("filter"))
	if !words.Has(query, "win32_process") {
		return objects{{kind: managed, text: c.arg("classname"), inList: true}}
	}
	return objects{{kind: process, text: cmdexe.QueriedProcesses(query), inList: true}}
}

func removeManaged(c *call) objects {
	if v := c.subject("inputobject"); len(v) > 0 && v[0].kind == process {
		c.endProcesses(v)
	} else {
		c.p.Does(effect.System, effect.Setup, "remove something of the machine's through WMI")
	}
	return nil
}

func invokeManaged(c *call) objects {
	v := slices.Concat(c.subject("inputobject"), c.named["classname"])
	method, arguments := strings.ToLower(c.arg("methodname")), c.named["arguments"]
	if v.is(plain) {
		v = objects{{kind: managed, text: v[0].text}}
	}
	if arguments.is(table) {
		arguments = c.property(arguments, "commandline")
	}
	return c.derive(c.method(v, method, []objects{arguments}))
}

func setExecutionPolicy(c *call) objects {
	policy, where := strings.ToLower(c.arg("executionpolicy")), strings.ToLower(c.arg("scope"))
	if where != "process" && (where != "currentuser" || !words.Has("remotesigned allsigned restricted", policy)) {
		c.p.Does(effect.System, effect.Setup, "change which scripts the machine runs")
	}
	return nil
}
