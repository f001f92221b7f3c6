package powershell

import (
	"slices"
	"strings"

	"github.com/belay-hooks/belay/intel/internal/proc"
	"github.com/belay-hooks/belay/intel/internal/value"
)

var pathCmdlets = []cmdlet{
	{names: "set-location push-location", params: pathParams + "passthru? stackname", run: setLocation},
	{names: "pop-location", params: "passthru? stackname", run: popLocation},
	{names: "get-location", run: func(c *call) objects { return objects{{kind: folder, text: c.st.dir}} }},
	{names: "test-path", params: pathParams + "filter include exclude pathtype|type isvalid? olderthan newerthan", run: testPath},
	{names: "resolve-path convert-path", params: pathParams + "force?", run: getItem},
	{names: "join-path", params: "path|pspath# childpath# additionalchildpath# resolve?", run: joinPath},
	{
		names: "split-path", run: splitPath,
		params: pathParams + "qualifier? noqualifier? parent? leaf? leafbase? extension? resolve? isabsolute?",
	},
	{names: "new-psdrive", params: "name# psprovider# root# description scope persist? credential" + whatIf, run: newDrive},
}

var sessionCmdlets = []cmdlet{
	{
		names:  "set-variable new-variable",
		params: "name# value# description option force? visibility passthru? scope" + whatIf, run: setVariable,
	},
	{names: "remove-variable clear-variable", params: "name# force? scope" + whatIf, run: setVariable},
	{names: "get-variable", params: "name# valueonly? scope", run: getVariable},
	{names: "set-alias new-alias", params: "name# value# description option passthru? scope force?" + whatIf, run: setAlias},
	{names: "get-command", params: "name#", run: getCommand},
	{names: "import-module", params: "name# global? prefix force? argumentlist|args scope", run: importModule},
	{names: "new-object", params: "typename# comobject argumentlist|args# property strict?", run: newObject},
	{names: "new-guid", run: func(c *call) objects { return c.freshName() }},
	{names: "get-random", params: "maximum# minimum inputobject count", run: getRandom},
	{names: "get-date", run: func(*call) objects { return str(value.Number) }},
	{names: "start-sleep wait-process wait-job read-host", run: pause},
}

// testedPath is the field in which the result of Test-Path keeps its path.
const testedPath = "tested path"

func testPath(c *call) objects {
	v := truthValue(unsure())
	if targets := c.targets(); len(targets) == 1 {
		v[0] = v[0].with(testedPath, str(targets[0]))
	}
	return v
}

// setLocation goes on in the old folder too, unless the new one is known to exist or a failure ends the script.
func setLocation(c *call) objects {
	if c.name == "push-location" {
		c.st.pushed = &location{dir: c.st.dir, below: c.st.pushed}
	}
	targets := c.targets()
	if len(targets) == 0 && c.name == "set-location" { // $null, like no argument, leads home in PowerShell 7
		targets = []string{c.p.Getenv("HOME")}
	}
	var dirs []string
	sure := true
	for _, target := range targets {
		if drive, rest := c.drive(target); drive != "" {
			c.st.drive = drive + ":/" + rest
			return nil
		}
		c.st.drive = ""
		c.each(nil, func(p *proc.Proc, _ []string) {
			if target == "-" || target == "+" {
				target = value.Unknown
			}
			dirs, sure = append(dirs, absolute(p, target)), sure && (p.IsDir(target) || target == c.st.tested)
		})
	}
	switch to := c.p.Either(dirs...); {
	case dirs == nil:
	case sure || c.stops():
		c.st.dir = to
	default:
		c.st.lastMove, c.st.dir = &move{from: c.st.dir, to: to}, c.p.Either(c.st.dir, to)
	}
	return nil
}

func popLocation(c *call) objects {
	if top := c.st.pushed; top != nil {
		c.st.dir, c.st.drive, c.st.pushed = top.dir, "", top.below
	}
	return nil
}

// joinPath fails for a parent that is empty.
func joinPath(c *call) (v objects) {
	children := c.texts(slices.Concat(c.named["childpath"], c.named["additionalchildpath"], c.rest))
	for _, parent := range c.texts(c.subject("path")) {
		v = append(v, object{text: c.joinTexts(append([]string{strings.TrimRight(c.nonEmpty(parent), `\/`)}, children...), "/")})
	}
	return v
}

func splitPath(c *call) (v objects) {
	part := "parent"
	switch {
	case c.on("leaf"):
		part = "name"
	case c.on("leafbase"):
		part = "basename"
	case c.on("extension"):
		part = "extension"
	case c.on("qualifier"):
		part = "root"
	case c.on("isabsolute"), c.on("noqualifier"):
		return unknown()
	}
	for _, text := range c.texts(append(c.subject("path"), c.named["literalpath"]...)) {
		v = append(v, object{text: c.pathPart(text, part)})
	}
	return v
}

func newDrive(c *call) objects {
	root := c.providerPath(c.arg("root"))
	if strings.EqualFold(c.arg("psprovider"), "registry") && !strings.Contains(root, ":") {
		root = "Registry:" + root
	}
	c.bind(c.scope, "drive:"+strings.ToLower(c.arg("name")), str(root))
	return nil
}

func setVariable(c *call) objects {
	for _, name := range c.texts(c.named["name"]) {
		if where := strings.ToLower(c.arg("scope")); where == "global" || where == "script" {
			name = where + ":" + name
		}
		c.set(name, c.subject("value"))
	}
	return nil
}

func getVariable(c *call) objects {
	name := c.arg("name")
	if name == "" {
		return unknown()
	}
	if c.on("valueonly") {
		return c.get(name)
	}
	return objects{object{kind: table}.with("Name", str(name)).with("Value", c.get(name))}
}

func setAlias(c *call) objects {
	c.set("alias:"+c.arg("name"), str(c.arg("value")))
	return nil
}

// getCommand gives the name itself, which runs the same command. It may be found or not.
func getCommand(c *call) objects {
	pattern := strings.ToLower(c.arg("name"))
	if !strings.ContainsAny(pattern, "*?") {
		source := str(c.getenv("ProgramFiles") + "/" + value.Unknown + "/" + c.arg("name"))
		return objects{object{text: c.arg("name"), inList: true}.with("Source", source).with("Path", source).with("Name", c.named["name"])}
	}
	for _, row := range slices.Concat(c.cmdlets...) {
		for name := range strings.FieldsSeq(row.names) {
			if c.step(len(pattern)) && value.Match(value.Wild(pattern), name) {
				return str(name).asList()
			}
		}
	}
	return unknown().asList()
}

func importModule(c *call) objects {
	c.importModules(c.subject("name"))
	return nil
}

func newObject(c *call) objects {
	switch {
	case c.has("comobject"):
		return str(c.comObject())
	case c.has("property"):
		return c.named["property"]
	}
	var args []objects
	for _, o := range c.named["argumentlist"] {
		args = append(args, o.alone())
	}
	return c.construct(shortType(c.arg("typename")), args)
}

func getRandom(c *call) objects {
	if choices := c.subject("inputobject"); choices != nil {
		return c.someOf(choices)
	}
	return someNumber()
}

func pause(c *call) objects {
	c.note(func(f *frame) { f.pauses = true })
	if c.name == "read-host" {
		return unknown()
	}
	return nil
}
