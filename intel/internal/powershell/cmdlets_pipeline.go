package powershell

import (
	"slices"
	"strings"

	"github.com/belay-hooks/belay/intel/internal/value"
	"github.com/belay-hooks/belay/internal/base/powershell/syntax"
	"github.com/belay-hooks/belay/internal/base/words"
)

var pipelineCmdlets = []cmdlet{
	{
		names: "foreach-object", run: forEachObject,
		params: "process# begin end membername argumentlist|args parallel throttlelimit timeoutseconds asjob? inputobject",
	},
	{names: "where-object", params: "filterscript# property inputobject", run: whereObject},
	{
		names: "select-object", run: selectObject,
		params: "property# excludeproperty expandproperty unique? last first skip skiplast wait? index inputobject",
	},
	{names: "format-table format-list format-wide format-custom", params: "property# inputobject", run: selectObject},
	{names: "sort-object", params: "property# inputobject", run: sortObject},
	{names: "get-unique out-string receive-job", run: func(c *call) objects { return c.input }},
	{
		names:  "write-output",
		params: "inputobject# noenumerate?", run: func(c *call) objects { return append(c.subject("inputobject"), c.rest...) },
	},
	{names: "write-host", params: "object|msg|message# nonewline? separator foregroundcolor backgroundcolor", run: show},
	{names: "write-warning write-error write-verbose write-debug write-information out-host out-default", run: show},
	{names: "group-object", params: "property# noelement? ashashtable|aht? inputobject", run: groupObject},
	{names: "compare-object", params: "referenceobject# differenceobject# property passthru?", run: compareObject},
	{names: "add-member", params: "inputobject", run: func(c *call) objects { return c.subject("inputobject") }},
	{names: "set-clipboard get-clipboard", params: "value# raw?", run: clipboard},
	{names: "out-null set-strictmode write-progress", run: func(*call) objects { return nil }},
	{names: "measure-object get-member get-acl", run: func(*call) objects { return unknown() }},
	{
		names:  "convertto-json",
		params: "inputobject# depth compress?", run: func(c *call) objects { return str(c.json(c.subject("inputobject"))) },
	},
	{names: "convertfrom-json", params: "inputobject# depth", run: fromJSON},
	{names: "convertfrom-csv", params: "inputobject# delimiter# header", run: fromCSV},
	{
		names: "convertfrom-stringdata convertto-csv convertto-html convertto-xml join-string",
		run:   func(c *call) objects { return c.derive(c.input, c.rest).asList() },
	},
}

func show(c *call) objects {
	c.p.Display(c.lines(slices.Concat(c.input, c.named["object"], c.rest)))
	return nil
}

func forEachObject(c *call) objects {
	input := c.subject("inputobject")
	if c.has("parallel") {
		c.apart(func() { c.forEachObject(input, c.named["parallel"]) })
		return nil
	}
	blocks := slices.Concat(c.named["process"], c.named["membername"], c.rest)
	if len(blocks) > 0 && blocks[0].kind != block {
		var args []objects
		for _, o := range append(blocks[1:], c.named["argumentlist"]...) {
			args = append(args, o.alone())
		}
		return c.memberOfEach(input, blocks[0].text, args)
	}
	begin := c.named["begin"]
	if len(blocks) > 1 && begin == nil {
		begin, blocks = blocks[:1], blocks[1:]
	}
	c.invokeAny(begin, invocation{dotted: true})
	for i := range blocks {
		c.forEachObject(input, blocks[i:i+1])
	}
	c.invokeAny(c.named["end"], invocation{dotted: true})
	return nil
}

func (in *interpreter) forEachObject(items, blocks objects) {
	outer := in.get("_")
	in.forAll(items, func(item objects) {
		in.set("_", item)
		in.invokeAny(blocks, invocation{dotted: true})
	})
	in.set("_", outer)
}

// memberOfEach follows "ForEach-Object Name", where the name may be a property's or a method's.
func (in *interpreter) memberOfEach(items objects, name string, args []objects) objects {
	if name = strings.ToLower(name); args != nil || words.Has("delete kill trim tostring tolower toupper", name) {
		return in.method(items, name, args)
	}
	return in.property(items, name)
}

func whereObject(c *call) objects {
	if f := c.named["filterscript"]; f.is(block) {
		return c.where(c.subject("inputobject"), f[0])
	}
	// The short form: Where-Object Name -like pattern.
	var op string
	var operands []objects
	for _, a := range c.args {
		if name, _ := syntax.Comparison(strings.ToLower(a.name)); name != "" || strings.EqualFold(a.name, "not") {
			op = "-" + strings.ToLower(a.name)
		} else if a.name == "" {
			operands = append(operands, a.value)
		}
	}
	if len(operands) == 0 {
		return c.someOf(c.input)
	}
	property, wanted := c.text(operands[0]), append(operands, nil)[1]
	return c.keep(c.input, func(trial *interpreter, o objects) maybe {
		switch v := trial.property(o, property); op {
		case "":
			return truth(v)
		case "-not":
			return truth(v).not()
		default:
			return truth(trial.comparison(op, v, wanted))
		}
	}, c.text(wanted))
}

// where follows the filter once for its effects, and then tries it on each object.
func (in *interpreter) where(items objects, b object) objects {
	before := in.st
	in.capture(func() { in.forEachObject(items, objects{b}) })
	in.st = in.join(before, in.st)
	return in.keep(items, blockFilter(b), in.textOf(b))
}

func selectObject(c *call) objects {
	v := c.subject("inputobject")
	if c.has("first") || c.has("last") || c.has("skip") || c.has("skiplast") || c.has("index") {
		v = c.someOf(v)
	}
	if c.has("expandproperty") {
		v = c.property(v, c.arg("expandproperty"))
	} else if properties := c.named["property"]; properties != nil && !strings.Contains(c.text(properties), "*") {
		v = c.project(v, properties)
	}
	if (c.arg("first") == "1" || c.arg("last") == "1") && c.listingIn(v) == nil {
		return c.anyOf(v)
	}
	return v
}

// project gives tables that hold only some properties of items.
func (in *interpreter) project(items, properties objects) (v objects) {
	for _, item := range items {
		o := object{kind: table, inList: item.inList}
		for _, property := range properties {
			if !in.step(0) {
				return nil
			}
			if formula := formulaIn(property); formula != nil {
				o.fields = append(o.fields, field{value.Unknown, in.capture(func() { in.forEachObject(item.alone(), formula) })})
			} else {
				o.fields = append(o.fields, field{property.text, in.property(item.alone(), property.text)})
			}
		}
		v = append(v, o)
	}
	return v
}

// formulaIn gives the script block of a calculated property, or nil.
func formulaIn(property object) objects {
	for _, f := range property.fields {
		if f.value.is(block) {
			return f.value
		}
	}
	if property.kind == block {
		return objects{property}
	}
	return nil
}

func sortObject(c *call) objects {
	v := c.subject("inputobject")
	c.project(v, c.named["property"]) // for the effects of its script blocks
	return c.someOf(v)
}

// groupObject gives one group that stands for all.
func groupObject(c *call) objects {
	v := c.subject("inputobject")
	group := object{kind: table, inList: true}.with("Name", c.derive(c.project(v, c.named["property"])))
	if c.named["property"] == nil {
		group = group.with("Name", c.derive(v))
	}
	return objects{group.with("Group", c.someOf(v).asList())}
}

func compareObject(c *call) objects {
	v := c.someOf(slices.Concat(c.named["referenceobject"], c.subject("differenceobject"))).asList()
	if c.on("passthru") {
		return v
	}
	return objects{object{kind: table, inList: true}.with("InputObject", v)}
}

func clipboard(c *call) objects {
	const name = "clipboard:" // no variable can have it
	if c.name == "set-clipboard" {
		c.bind(c.scopeNamed("global"), name, c.subject("value"))
		return nil
	}
	copied, _ := c.st.vars.find(c.scope, name)
	return c.derive(copied)
}
