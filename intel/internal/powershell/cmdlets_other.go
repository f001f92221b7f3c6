package powershell

import (
	"cmp"
	"slices"
	"strings"

	"github.com/belay-hooks/belay/intel/effect"
	"github.com/belay-hooks/belay/intel/internal/proc"
	"github.com/belay-hooks/belay/intel/internal/sql"
	"github.com/belay-hooks/belay/intel/internal/value"
	"github.com/belay-hooks/belay/intel/internal/web"
	"github.com/belay-hooks/belay/internal/base/words"
)

// Modules add cmdlets by the thousand, but keep to PowerShell's verbs and to the usual names of
// parameters. Those tell what a cmdlet without a row does.
const (
	cmdletVerbs = "get set new remove add clear stop restart disable enable format initialize register unregister publish unpublish " +
		"uninstall reset rename invoke convertto convertfrom out resize dismount restore suspend revoke grant import export select " +
		"update repair drop save start test write send move"
	otherParams = "path|filepath literalpath query|commandtext|sql inputfile|file|infile|localfile method uri|url body inputobject"
	// passingVerbs put out what they are given, in another form.
	passingVerbs  = "convertto convertfrom format out select write import"
	uploadedNouns = "s3object gcsobject azstorage*content azdatalake*item scp* sftp* ftp* winscp* pnpfile"
	// transientNouns are what a Remove- may take without a loss: parts of the session, and what is made again with one command.
	transientNouns = "module job *session event typedata ps* alias *context *cache *lock migration package *environment *default " +
		"*comment *label *reaction *tag *mapping *whitespace *diacritic* *character* *string* *duplicate* *empty* " +
		"*temp* *build* *artifact* *log* *container *image"
)

// isCmdletName recognises Verb-Noun.
func isCmdletName(name string) bool {
	verb, noun, _ := strings.Cut(name, "-")
	return words.Has(cmdletVerbs, verb) && noun != "" && !strings.ContainsAny(noun, `.-/\`)
}

// otherCmdlet follows a cmdlet that has no row here. It may have one among the programs.
func (in *interpreter) otherCmdlet(argv []string, given invocation) objects {
	verb, noun, _ := strings.Cut(argv[0], "-")
	effects, commands := len(in.p.Effects), len(in.p.Commands)
	out := in.native(argv, given.input)
	outer := in.p
	in.p = outer.Child()
	in.p.Latest(commands)
	defer func() { in.p = outer }()

	// A name that is cut short may be that of a parameter which is not listed.
	params := parseParams(otherParams)
	args := slices.Clone(given.args)
	for i, a := range args {
		if p, ok := findParam(params, a.name); ok && !slices.Contains(p.names, strings.ToLower(a.name)) {
			args[i].name = "?"
		}
	}
	c := &call{interpreter: in, invocation: given, bound: bindArguments(params, args, false), name: argv[0]}
	namesFile := c.has("path") || c.has("literalpath")
	c.followBlocks(given.args, given.input)
	switch {
	case len(in.p.Effects) > effects:
	case verb == "invoke" && c.has("method"):
		address := cmp.Or(c.arg("uri"), "https://"+noun+c.arg("path"))
		return str(c.request(web.Request{URL: address, Method: c.arg("method"), Body: c.pairs(c.named["body"], "=")}))
	case verb == "invoke" && (c.has("query") || words.Mentions(noun, "sql query")):
		c.runSQL(c.text(slices.Concat(c.named["query"], c.input, c.read(c.paths(c.named["inputfile"], false)))))
	case words.Has("set write add send new", verb) && words.Fits(uploadedNouns, noun):
		c.p.Send(value.Unknown, c.lines(c.read(append(c.targets(), c.paths(c.named["inputfile"], true)...))))
	case verb == "remove" && !words.Fits(transientNouns, noun):
		c.p.Does(effect.Destroy, effect.Resource, "remove what "+c.name+" is given")
	case namesFile && words.Has("export out", verb):
		c.overwrite(c.targets(), c.text(c.derive(c.input)))
	case namesFile && words.Has(passingVerbs, verb):
		return c.derive(c.read(c.targets()), out).asList()
	case words.Has(passingVerbs, verb) && noun != "securestring":
		return c.derive(c.input, c.named["inputobject"], c.rest, out).asList()
	}
	return out
}

// followBlocks follows the script blocks that are handed to code which is not known, and may run them.
func (in *interpreter) followBlocks(args []argument, input objects) {
	if input == nil {
		input = unknown()
	}
	for _, a := range args {
		for _, o := range a.value {
			if o.kind == block {
				in.perhaps(func() {
					in.within(&frame{kind: scriptFrame}, func() { in.forEachObject(input, o.alone()) })
				})
			}
		}
	}
}

func (in *interpreter) runSQL(query string) {
	in.each([]string{query}, func(p *proc.Proc, words []string) { sql.Run(p, words[0]) })
}
