package powershell

import (
	"path"
	"slices"
	"strings"

	"github.com/belay-hooks/belay/intel/internal/proc"
	"github.com/belay-hooks/belay/intel/internal/value"
	"github.com/belay-hooks/belay/internal/base/powershell/syntax"
	"github.com/belay-hooks/belay/internal/base/words"
)

func (in *interpreter) member(n *syntax.Member) objects {
	of, name := in.value(n.Of), strings.ToLower(in.text(in.value(n.Name)))
	if !n.Call {
		if n.Static {
			return in.staticProperty(in.text(of), name)
		}
		return in.property(of, name)
	}
	args := make([]objects, len(n.Args))
	for i, arg := range n.Args {
		args[i] = in.value(arg)
	}
	switch {
	case n.Static:
		return in.staticMethod(shortType(in.text(of)), name, args)
	case words.Has("add addrange append appendline push enqueue", name) && !of.is(managed):
		in.add(n.Of, of, args)
		return nil
	}
	return in.method(of, name, args)
}

// add puts something into the collection that holder names.
func (in *interpreter) add(holder syntax.Node, old objects, args []objects) {
	switch _, named := holder.(*syntax.Variable); {
	case !named && !old.isList():
	case old.is(table) && !old.isList() && len(args) == 2:
		in.storeIn(holder, in.text(args[0]), args[1])
	default:
		in.store(holder, in.arithmetic("+", old.asList(), slices.Concat(args...)), in.update)
	}
}

// property gives a property of v or, as PowerShell does for a list, that of each of its objects.
func (in *interpreter) property(v objects, name string) (all objects) {
	name = strings.ToLower(name)
	if name == "count" || name == "length" {
		return someNumber()
	}
	for _, o := range v {
		if found := in.propertyOf(o, name); in.charge(found.size()) {
			all = append(all, found...)
		}
	}
	if v.isList() {
		return all.asList()
	}
	return all
}

func (in *interpreter) propertyOf(o object, name string) objects {
	switch own, found := o.field(name); {
	case o.kind == table:
		return in.fieldOf(o, name)
	case found:
		return own
	case name == "environmentvariables" || name == "environment" && o.kind == process:
		return str(in.p.Secrets(proc.Environment))
	case o.kind == process:
		return in.processProperty(o, name)
	case o.isItem():
		return in.itemProperty(o, name)
	case words.Has("fullname path providerpath source", name) && in.p.Taint(o.text) == value.Taint{} && in.hole(o.text).File == "":
		return str(o.text)
	case name == "responsetext" || name == "responsebody":
		return str(in.p.Download(value.Unknown))
	case name == "recoverypassword":
		return in.storedSecret()
	case words.Fits("currentuser*host* allusers*host*", name): // of $PROFILE
		return str(o.text)
	case words.Has("keys statuscode linenumber filename path lines success", name) && in.p.Taint(o.text).Secret != "":
		return unknown()
	}
	return in.derive(objects{o})
}

func (in *interpreter) fieldOf(o object, name string) objects {
	if v, found := o.field(name); found && in.charge(len(o.fields)) {
		return v
	}
	var all objects
	for _, f := range o.fields {
		switch {
		case name == "keys":
			all = append(all, object{text: f.name, inList: true})
		case name == "values" || !value.Known(name) || !value.Known(f.name):
			all = append(all, f.value...)
		}
	}
	if name == "keys" || name == "values" {
		return all
	}
	if all == nil { // it may have been added in a way that is not followed
		return unknown()
	}
	return in.anyOf(all)
}

func (in *interpreter) itemProperty(o object, name string) objects {
	switch found := in.hole(o.text).Found; {
	case words.Has("fullname path providerpath pspath", name):
		return objects{o}
	case name == "psiscontainer" && in.filtering && value.Known(o.text):
		return truthValue(surely(o.kind == folder))
	case found != nil && name == "name":
		bare := *found
		bare.Shown = ""
		return str(in.p.New(value.Hole{Found: &bare}))
	case words.Has("parent directory directoryname psparentpath", name):
		return objects{{kind: folder, text: in.pathPart(o.text, "parent")}}
	case words.Has("name basename extension root", name):
		return str(in.pathPart(o.text, name))
	}
	return unknown()
}

// pathPart gives a path's parent, name, basename, extension or root.
func (in *interpreter) pathPart(text, part string) string {
	return in.p.Map(text, func(text string) string {
		text = strings.TrimRight(strings.ReplaceAll(text, `\`, "/"), "/")
		dir, name := path.Split(text)
		switch found := in.hole(name).Found; {
		case found != nil && part == "parent":
			return found.Root + "/" + value.Unknown
		case found != nil || dir == "" && !value.OnlyWildcards(name):
			return in.p.New(value.Hole{Taint: value.Taint{Download: in.p.Taint(text).Download}})
		case part == "parent" && strings.Count(dir, "/") == 1 && (dir == "/" || strings.HasSuffix(dir, ":/")):
			return dir
		case part == "parent":
			return strings.TrimSuffix(dir, "/")
		case part == "root":
			top, _, _ := strings.Cut(text, "/")
			return top + "/"
		case part == "basename":
			return strings.TrimSuffix(name, path.Ext(name))
		case part == "extension":
			return path.Ext(name)
		}
		return name
	})
}

// setProperty follows the assignments to properties that stand for an action.
func (in *interpreter) setProperty(name string, v objects) {
	if name == "commandtext" {
		in.runSQL(in.text(v))
	}
}

// method follows a call on objects, whose type is mostly not known: so it goes by the method's name.
func (in *interpreter) method(of objects, name string, args []objects) objects {
	texts := make([]string, len(args))
	for i, arg := range args {
		texts[i] = in.text(arg)
	}
	if name == "getenumerator" && of.is(table) {
		return entries(of[0])
	}
	if v, ok := in.textMethod(of, name, texts); ok {
		return v
	}
	if in.filtering {
		return unknown()
	}
	if v, ok := in.webMethod(name, append(texts, "", "")); ok {
		return v
	}
	first := append(args, nil)[0]
	switch {
	case name == "where" && first.is(block):
		return in.where(of, first[0])
	case name == "foreach" && first.is(block):
		return in.capture(func() { in.forEachObject(of, first) })
	case name == "foreach":
		return in.memberOfEach(of, in.text(first), args[min(1, len(args)):])
	case strings.HasPrefix(name, "invoke") && of.is(block):
		return in.capture(func() { in.invokeAny(of, invocation{args: positional(slices.Concat(args...))}) })
	case name == "getnewclosure", name == "getawaiter", name == "getresult":
		return of
	case name == "invokescript" || name == "addscript":
		return in.capture(func() { in.evaluate(in.text(first)) })
	case name == "shouldprocess":
		return truthValue(truth(in.get("whatifpreference")).not())
	case name == "containskey":
		return truthValue(unsure())
	}
	if v, ok := in.systemMethod(of, name, args); ok {
		return v
	}
	return in.fileMethod(of, name, args)
}

// ownMethod follows a method of the script's own classes, or else one that is not known.
func (in *interpreter) ownMethod(of objects, name string, args []objects) objects {
	methods, found := in.st.vars.find(in.scope, "method:"+name)
	call := invocation{}
	for _, arg := range args {
		call.args = append(call.args, argument{value: arg})
	}
	if !found {
		return in.derive(append(args, of, in.capture(func() { in.followBlocks(call.args, nil) }))...)
	}
	return in.derive(in.capture(func() { in.invokeAny(methods, call) }))
}

// entries gives a table's pairs, as its GetEnumerator does.
func entries(o object) (v objects) {
	for _, f := range o.fields {
		v = append(v, object{kind: table, fields: []field{{"Name", str(f.name)}, {"Key", str(f.name)}, {"Value", f.value}}})
	}
	return v
}
