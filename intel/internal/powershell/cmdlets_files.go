package powershell

import (
	"path"
	"slices"
	"strings"

	"github.com/belay-hooks/belay/intel/effect"
	"github.com/belay-hooks/belay/intel/internal/proc"
	"github.com/belay-hooks/belay/intel/internal/value"
	"github.com/belay-hooks/belay/internal/base/words"
)

// Parameters that many cmdlets share.
const (
	pathParams   = "path# literalpath|pspath|lp "
	filterParams = " filter include exclude force? credential "
	whatIf       = " whatif|wi? confirm|cf? "
)

var itemCmdlets = []cmdlet{
	{names: "remove-item remove-itemsafely", params: pathParams + "recurse?" + filterParams + whatIf, run: removeItem},
	{
		names: "get-childitem", run: getChildItem,
		params: pathParams + "filter# include exclude recurse|s|r? depth force? name? attributes followsymlink? directory|ad? file|af? " +
			"hidden|ah|h? readonly|ar? system|as?",
	},
	{names: "get-item", params: pathParams + filterParams, run: getItem},
	{names: "new-item", params: "path# name itemtype|type value|target force? credential" + whatIf, run: newItem},
	{names: "mkdir", params: "path# name value force? credential" + whatIf, run: newItem},
	{names: "new-temporaryfile", params: whatIf, run: func(c *call) objects { return c.temporaryFile() }},
	{
		names: "copy-item", run: transferItem,
		params: pathParams + "destination# container? recurse? passthru? fromsession tosession" + filterParams + whatIf,
	},
	{names: "move-item", params: pathParams + "destination# passthru?" + filterParams + whatIf, run: transferItem},
	{names: "rename-item", params: pathParams + "newname# force? passthru? credential" + whatIf, run: renameItem},
	{names: "set-item", params: pathParams + "value# passthru?" + filterParams + whatIf, run: setItem},
	{names: "clear-item", params: pathParams + filterParams + whatIf, run: setItem},
	{
		names: "set-itemproperty new-itemproperty remove-itemproperty clear-itemproperty " +
			"rename-itemproperty move-itemproperty copy-itemproperty",
		params: pathParams + "name force?" + whatIf, run: setItem,
	},
	{names: "get-itemproperty get-itempropertyvalue", params: pathParams + "name#", run: getProperties},
	{names: "set-acl", params: pathParams + "aclobject# passthru?" + whatIf, run: setACL},
	{
		names:  "compress-archive",
		params: "path# literalpath|pspath destinationpath# compressionlevel update? force? passthru?" + whatIf, run: compress,
	},
	{names: "expand-archive", params: "path# literalpath|pspath destinationpath# force? passthru?" + whatIf, run: expand},
}

var contentCmdlets = []cmdlet{
	{
		names: "get-content", run: getContent,
		params: pathParams + "readcount totalcount|first|head tail|last delimiter wait? raw? encoding asbytestream?" + filterParams,
	},
	{names: "import-csv", params: pathParams + "delimiter# header encoding", run: fromCSV},
	{
		names: "import-clixml import-powershelldatafile format-hex", params: pathParams,
		run: func(c *call) objects { return c.derive(c.read(c.targets()), c.input).asList() },
	},
	{
		names: "set-content add-content", run: writeContent,
		params: pathParams + "value# passthru? nonewline? encoding asbytestream?" + filterParams + whatIf,
	},
	{names: "clear-content", params: pathParams + filterParams + whatIf, run: writeContent},
	{
		names: "out-file", run: writeContent,
		params: "filepath|path# literalpath|pspath|lp encoding# append? force? noclobber|nooverwrite? width nonewline? inputobject" + whatIf,
	},
	{names: "tee-object", params: "filepath|path# literalpath|pspath|lp append? encoding variable inputobject", run: writeContent},
	{names: "export-csv", params: pathParams + "append? noclobber|nooverwrite? force? encoding inputobject" + whatIf, run: writeContent},
	{names: "start-transcript", params: "path# literalpath|pspath|lp append? noclobber|nooverwrite? force?" + whatIf, run: writeContent},
	{names: "get-filehash", params: pathParams + "algorithm# inputstream", run: getFileHash},
	{names: "export-clixml", params: pathParams + "noclobber|nooverwrite? force? encoding inputobject" + whatIf, run: writeContent},
	{
		names: "select-string", run: selectString,
		params: "pattern# path# literalpath|pspath|lp inputobject culture raw? simplematch? casesensitive? quiet? list? " +
			"noemphasis? include exclude notmatch? allmatches? encoding context",
	},
}

func (c *call) listing() listing {
	l := listing{
		filters: c.patterns("filter"), includes: c.patterns("include"), excludes: c.patterns("exclude"),
		recurse: c.on("recurse") || c.has("depth"), files: c.surelyOn("file"), folders: c.surelyOn("directory"), names: c.on("name"),
	}
	if c.has("literalpath") { // with which Windows PowerShell takes no notice of -Include
		l.includes = nil
	}
	return l
}

func (c *call) patterns(name string) []string {
	if len(c.named[name]) == 0 {
		return nil
	}
	return c.texts(c.named[name])
}

// selected is targets, narrowed by -Filter, -Include and -Exclude.
func (c *call) selected() []string {
	l := c.listing()
	if l.filters == nil && l.includes == nil && l.excludes == nil || c.piped {
		return c.targets()
	}
	l.recurse = l.recurse && (l.filters != nil || l.includes != nil)
	return c.paths(c.list(c.targets(), l), false)
}

func removeItem(c *call) objects {
	// PowerShell refuses "Remove-Item a b", but a refusal is not worth counting on.
	more := slices.DeleteFunc(c.paths(c.rest, true), func(path string) bool { return strings.HasPrefix(path, "-") })
	recursive := c.on("recurse") || slices.ContainsFunc(c.rest, func(o object) bool { return words.Has("-rf -fr", o.text) })
	for _, path := range append(c.selected(), more...) {
		// For a folder PowerShell asks whether to recurse, and the answer that it offers is yes.
		c.remove([]string{path}, recursive || value.Known(path) && c.process(c.st.dir).IsDir(path))
	}
	return nil
}

// getItem may give $null for a path that is not there, and "$null\*" is all of the drive.
func getItem(c *call) objects {
	targets := c.targets()
	v := c.items(targets)
	if len(targets) != 1 || !v.is(file) || c.stops() || targets[0] == c.st.tested {
		return v
	}
	if path := v[0].text; value.Known(path) && !c.p.Exists(path) {
		v[0].text = c.p.Either(path, "")
	}
	return v
}

func getChildItem(c *call) objects {
	targets := c.targets()
	if given := c.arg("path"); len(targets) == 0 && !c.piped || c.nonEmpty(given) != given { // $null lists the working folder
		targets = append(targets, ".")
	}
	v := c.list(targets, c.listing())
	if c.on("name") && len(v) > 0 && v[0].kind == table {
		return c.property(v, "name")
	}
	return v
}

func newItem(c *call) objects {
	targets, what := c.paths(c.named["path"], false), strings.ToLower(c.arg("itemtype"))
	if c.name == "mkdir" {
		targets, what = append(targets, c.paths(c.rest, false)...), "directory"
	}
	if name := slashes(c.arg("name")); name != "" {
		if targets == nil {
			targets = []string{"."}
		}
		for i := range targets {
			targets[i] += "/" + name
		}
	}
	mayFail := len(targets) == 1 && !c.on("force") && !c.stops() && c.process(c.st.dir).Exists(targets[0])
	switch content := c.subject("value"); {
	case strings.HasPrefix(what, "d"):
		c.write(targets, effect.MakeDir, "")
	case strings.HasPrefix(what, "s"), strings.HasPrefix(what, "j"), strings.HasPrefix(what, "h"): // links
		for _, target := range c.paths(content, false) {
			c.onFiles(targets, func(p *proc.Proc, path string) { p.Link(p.Abs(target), path, c.on("force")) })
		}
	case c.on("force"):
		c.overwrite(targets, c.text(content))
	default:
		c.write(targets, effect.Create, c.text(content))
	}
	made := c.items(targets)
	if mayFail && len(made) == 1 {
		made[0].text = c.p.Either(made[0].text, "")
	}
	return made
}

// computed gives an argument that may be a script block, which makes the value of each piped object.
func (c *call) computed(name string) objects {
	v := c.named[name]
	if !v.is(block) {
		return v
	}
	return c.capture(func() { c.forEachObject(c.input, v) })
}

func transferItem(c *call) objects {
	to := c.paths(c.computed("destination"), false)
	if !c.has("destination") {
		to = []string{"."}
	}
	if c.has("tosession") {
		c.p.Send(value.Unknown, c.lines(c.read(c.targets())))
		return nil
	}
	move := c.name == "move-item"
	c.transfer(move, c.selected(), to, !move || c.on("force"))
	return nil
}

func renameItem(c *call) objects {
	c.changeOther(c.targets(), nil)
	for _, name := range c.paths(c.computed("newname"), false) {
		c.onFiles(c.targets(), func(p *proc.Proc, from string) {
			p.Move(from, c.pathPart(p.Abs(from), "parent")+"/"+path.Base(name), effect.Create)
		})
	}
	return nil
}

// setItem leaves files alone, whose properties are their times and attributes.
func setItem(c *call) objects {
	c.changeOther(c.targets(), c.named["value"])
	return nil
}

func setACL(c *call) objects {
	c.changeOther(c.targets(), nil)
	c.onFiles(c.targets(), func(p *proc.Proc, path string) { p.ChangeMode(path, "", true) })
	return nil
}

func compress(c *call) objects {
	op := effect.Create
	if c.on("force") || c.on("update") {
		op = effect.Overwrite
	}
	c.archive(c.targets(), c.paths(c.named["destinationpath"], false), op)
	return nil
}

func expand(c *call) objects {
	into := c.paths(c.named["destinationpath"], false)
	if into == nil {
		into = []string{strings.TrimSuffix(path.Base(slashes(c.arg("path"))), ".zip")}
	}
	c.unpack(c.targets(), into, c.on("force"))
	return nil
}

func getContent(c *call) objects {
	lines := c.read(c.selected())
	if c.has("totalcount") || c.has("tail") {
		return c.someOf(lines)
	}
	return c.anyLine(lines, !c.on("raw"))
}

func getFileHash(c *call) (v objects) {
	for _, item := range c.items(c.targets()) {
		v = append(v, object{kind: table, inList: item.inList}.with("Path", item.alone()))
	}
	if v == nil {
		return unknown()
	}
	return v
}

// writeContent follows the cmdlets that put their input into a file.
func writeContent(c *call) objects {
	v, op := slices.Concat(c.named["value"], c.named["inputobject"]), effect.Overwrite
	targets := c.targets()
	if c.has("path") || c.has("literalpath") || c.has("filepath") || c.name == "tee-object" {
		v = append(v, c.input...)
	}
	if c.has("variable") {
		c.set(c.arg("variable"), v)
		return v
	}
	switch {
	case c.name == "add-content" || c.surelyOn("append"):
		op = effect.Append
	case c.surelyOn("noclobber"):
		op = effect.Create
	}
	content := c.lines(v)
	if strings.HasPrefix(c.name, "export") {
		content = c.p.Derive(content)
	}
	if c.write(targets, op, content); c.name == "tee-object" || c.on("passthru") {
		return v
	}
	return nil
}

// selectString hands the search to its row among the programs, with the options of grep.
func selectString(c *call) objects {
	argv, files := []string{"select-string", "-i"}, []string(nil)
	if c.has("path") || c.has("literalpath") {
		files = c.targets()
	}
	for _, pattern := range c.texts(c.named["pattern"]) {
		argv = append(argv, "-e", pattern)
	}
	if c.on("notmatch") {
		argv = append(argv, "-v")
	}
	lines := objects{}
	for _, o := range c.subject("inputobject") {
		if o.isItem() {
			files = append(files, c.paths(objects{o}, false)...)
		} else {
			lines = append(lines, o)
		}
	}
	found := c.native(slices.Concat(argv, []string{"--"}, files), lines)
	if c.surelyOn("quiet") {
		return truthValue(unsure())
	}
	if len(files) == 0 && !c.isStore(c.text(found)) {
		return found.asList()
	}
	hit := object{text: c.text(found), inList: true}.with("Matches", c.match(c.text(found), c.arg("pattern")).asList())
	return objects{hit.with("Path", c.someOf(c.items(files))).with("Filename", unknown()).with("LineNumber", someNumber())}
}
