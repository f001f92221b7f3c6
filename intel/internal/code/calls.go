package code

import (
	"cmp"
	"encoding/base64"
	"strings"

	"github.com/belay-hooks/belay/intel/internal/value"
	"github.com/belay-hooks/belay/internal/base/words"
)

// call follows a call of f, which was reached as a member of receiver if that has a text.
func (r *reader) call(f, receiver val, arguments []val) val {
	if result, ok := r.callOwn(f.name, arguments); ok {
		return result
	}
	does := find(f.name)
	if does == evaluates && f.name == "exec" && r.lang != Python {
		does = spawnsShell
	}
	if words.Has("array_map map", f.name) && len(arguments) == 2 && r.p.Step(0) {
		return r.call(val{name: cmp.Or(arguments[0].name, arguments[0].text)}, val{}, []val{r.anyItem(arguments[1])})
	}
	if does == 0 {
		return r.method(f, receiver, arguments)
	}
	if does >= givesHome {
		return r.compute(does, f.name, arguments)
	}
	// A call has its effect for each value that its first argument may have.
	results := []string{}
	result := unknown()
	first := argument(arguments, 0, "path file src url args command")
	readings, _ := r.p.Readings([]string{first.text})
	for _, reading := range readings {
		first.text = reading[0]
		result = r.act(does, f.name, first, arguments)
		results = append(results, result.text)
	}
	result.text = r.p.Either(results...)
	return result
}

func (r *reader) compute(does action, name string, arguments []val) val {
	first := argument(arguments, 0, "")
	v := val{name: name + "()", text: value.Unknown}
	switch does {
	case givesHome:
		v.text = r.p.Getenv("HOME")
	case givesDir:
		v.text = r.p.Dir
	case givesTemp:
		v.text = "/tmp"
	case makesTemp:
		v.text = r.p.Temp("/tmp", true)
	case givesVariable:
		if v.text = r.index(val{name: "ENV"}, arguments).text; len(arguments) > 1 && !value.Known(v.text) {
			v.text = r.p.Either(v.text, arguments[1].text)
		}
	case expands:
		v.text = r.expand(first.text)
	case joins, resolves:
		v.text = "."
		for i, part := range arguments {
			switch {
			case i == 0:
				v.text = part.text
			case does == joins:
				v.text += "/" + part.text
			default:
				v.text = join(v.text, part.text)
			}
		}
	case givesParent:
		v.text = parent(r.p.Abs(first.text))
	case lists:
		if v.text = value.Star; name == "os.walk" {
			v.text = first.text + "/" + value.Star + value.Star
		}
	case globs:
		if v.text = value.Wild(first.text); r.lang == Perl {
			v.text = r.expand(v.text)
		}
	case passesOn:
		v.text = r.text(first)
		if argument(arguments, 1, "").text == "base64" {
			return r.compute(decodes, name, arguments)
		}
	case decodes:
		if data, err := base64.StdEncoding.DecodeString(first.text); err == nil {
			v.text = value.Clean(string(data))
		} else {
			v.text = r.p.Derive(first.text)
		}
	case makesClient: // it has the functions of its module
		return r.named(name[:strings.IndexByte(name, '.')])
	case givesMember:
		if name := argument(arguments, 1, "").text; value.Known(name) {
			return r.member(first, name)
		}
	case loadsModule:
		return r.named(module(first.text))
	}
	return v
}

func (r *reader) expand(file string) string {
	for _, home := range []string{"~", "$HOME", "${HOME}"} {
		if rest, ok := strings.CutPrefix(file, home); ok && (rest == "" || rest[0] == '/') {
			return r.p.Getenv("HOME") + rest
		}
	}
	return file
}
