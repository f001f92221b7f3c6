package powershell

import (
	"slices"
	"strings"

	"github.com/belay-hooks/belay/intel/internal/value"
	"github.com/belay-hooks/belay/internal/base/powershell/syntax"
	"github.com/belay-hooks/belay/internal/base/words"
)

func getProcess(c *call) (v objects) {
	if c.has("id") || c.piped {
		return objects{{kind: process, inList: true}}
	}
	for _, name := range c.texts(c.named["name"]) {
		v = append(v, object{kind: process, text: value.Wild(strings.ToLower(name)), inList: true})
	}
	if v == nil {
		return objects{{kind: process, text: value.Star, inList: true}}
	}
	return v
}

func stopProcess(c *call) objects {
	v := slices.Concat(c.input, c.named["id"], c.named["inputobject"])
	for _, o := range v {
		if name, named := o.field("name"); named {
			v = append(v, object{kind: process, text: c.text(name)})
		}
	}
	for _, name := range c.texts(c.named["name"]) {
		v = append(v, object{kind: process, text: value.Wild(name)})
	}
	for _, id := range c.named["id"] {
		if id.kind == number && words.Has("0 1 4", id.text) { // the system's own
			v = append(v, object{kind: process, text: "system"})
		}
	}
	if id := c.named["id"]; id.is(plain) && value.Known(id[0].text) { // "kill node" fails, but it is meant by name
		v = append(v, object{kind: process, text: id[0].text})
	}
	if id := c.named["id"]; id.is(plain) && !value.Known(id[0].text) {
		c.native([]string{"taskkill", "/pid", id[0].text}, nil)
	}
	c.endProcesses(v)
	return nil
}

// endProcesses is restated as the taskkill that does the same.
func (in *interpreter) endProcesses(v objects) {
	for _, o := range v {
		if o.kind != process || o.text == "" {
			continue
		}
		names := []string{o.text}
		if in.pickedBy != "" { // of a particular process, only a name in the test can say that there are many
			names = slices.DeleteFunc(words.Split(in.pickedBy), func(name string) bool {
				return !strings.Contains(in.pickedBy, "name") || !value.Match(o.text, name)
			})
		}
		for _, name := range names {
			in.native([]string{"taskkill", "/im", name}, nil)
		}
	}
}

// picking follows the body of an if. In a loop over processes, a test that something matches picks some of them.
func (in *interpreter) picking(clause syntax.Clause) {
	if in.overProcesses && clause.Test != nil {
		span := clause.Test.Pos()
		test := strings.ToLower(in.source.text[span.Start:min(span.End, span.Start+maxFilter)])
		if words.Mentions(test, "-like -match -eq -in -contains .contains( .startswith(") && !words.Mentions(test, "-not ! -or") {
			defer func(outer string) { in.pickedBy = outer }(in.pickedBy)
			in.pickedBy = test
		}
	}
	in.statements(clause.Body)
}

// processProperty lets a filter on an id, a path or a command line keep none of the stand-ins for
// all processes of a name: such a filter picks particular ones.
func (in *interpreter) processProperty(o object, name string) objects {
	switch {
	case (name == "name" || name == "processname") && o.text != "":
		return str(o.text)
	case in.filtering && words.Has("id processid parentprocessid path executablepath commandline mainwindowtitle", name):
		return str("0")
	case in.filtering && (name == "modules" || name == "mainmodule"):
		return objects{object{kind: table}.with("FileName", str("0"))}
	case name == "id" || name == "processid" || name == "startinfo":
		return objects{o}
	}
	return unknown()
}

// processesLike stands in for the processes whose names fit pattern: some that are nearly always
// running, and any that a filter names.
func processesLike(pattern, written string) (v objects) {
	const usual = "node python pwsh explorer svchost"
	if len(written) > maxFilter {
		written = ""
	}
	ending := ""
	if strings.Contains(strings.ToLower(written), ".exe") { // as WMI names them
		ending = ".exe"
	}
	for _, name := range slices.Concat(strings.Fields(usual), words.Split(strings.ToLower(written))) {
		if value.Match(pattern, name) {
			v = append(v, object{kind: process, text: name + ending})
		}
	}
	return v
}
