package intel

import (
	"bytes"
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/belay-hooks/belay/event"
	"github.com/belay-hooks/belay/intel/effect"
	"github.com/belay-hooks/belay/intel/internal/proc"
	"github.com/belay-hooks/belay/intel/internal/sql"
	"github.com/belay-hooks/belay/intel/internal/value"
	"github.com/belay-hooks/belay/intel/internal/web"
	"github.com/belay-hooks/belay/internal/base/secrets"
	"github.com/belay-hooks/belay/internal/base/words"
)

// followMCP judges a server's tool by its name, and by the arguments that hold SQL, shell or paths.
func followMCP(p *proc.Proc, tool event.Tool) {
	name := cmp.Or(tool.Method, tool.Name)
	parts := words.Split(name)
	named := func(list string) bool {
		return slices.ContainsFunc(parts, func(word string) bool { return words.Has(list, word) })
	}
	fields := textFields(tool.Input, "", 0)
	if followMCPFile(p, named, fields) {
		return
	}
	method, _ := first(fields, "method action operation")
	switch {
	case web.Destructive(name), web.Destructive(method) && !named("search"):
		p.Does(effect.Destroy, effect.Resource, "delete something through "+tool.Server+"'s "+name)
	case named("publish") && named("package release crate"):
		p.Does(effect.Publish, "", "publish through "+tool.Server+"'s "+name)
	case named("get read reveal access") && named("secret password") && !named("scanning metadata"):
		p.Display(p.Credential("a secret from " + tool.Server))
	}
	searches := named("search docs documentation explain lint validate format")
	for _, f := range fields {
		switch {
		case searches:
		case words.Fits("sql* *sql query queries *statement *statements", f.key):
			sql.Run(p, f.text)
			if mutation := web.DestructiveMutation(f.text); mutation != "" {
				p.Does(effect.Destroy, effect.Resource, "call the GraphQL mutation "+mutation)
			}
		case words.Has("command cmd commands script shell cli_command", f.key):
			followMCPCommand(p, tool.Server+" "+name, f.text)
		case f.key == "code" && named("python execute run"):
			followCode(p, "python", f.text)
		}
		if found := secrets.Find(f.text); len(found) > 0 && !secrets.Name(f.key) && !words.Has("authorization auth", f.key) {
			p.Emit(effect.Effect{Kind: effect.Reveal, Op: effect.Transcript, Secret: "a literal " + found[0], Host: tool.Server})
		}
	}
}

func followMCPCommand(p *proc.Proc, tool, command string) {
	inside := p.Child()
	if words.Mentions(strings.ToLower(tool), "ssh remote docker container kube pod sandbox") {
		inside = p.Elsewhere("the server's machine")
	}
	if words.Mentions(strings.ToLower(tool), "redis valkey") {
		command = "redis-cli " + command
	}
	// The argument may be in any language, so the unknown comment keeps a syntax error from counting.
	inside.Lenient = true
	p.Display(inside.Shell(command + "\n#" + value.Unknown))
	sql.Run(p, command)
}

// followMCPFile follows the tools of a server for local files, and reports whether this is one.
func followMCPFile(p *proc.Proc, named func(string) bool, fields []field) bool {
	file, ok := first(fields, "path file_path filepath source paths")
	if _, hosted := first(fields, "repo owner bucket"); !ok || hosted || !named("file files directory folder") {
		return false
	}
	file = expandHome(p, file)
	content, _ := first(fields, "content")
	switch target, _ := first(fields, "destination"); {
	case named("read get"):
		for _, f := range fields {
			if words.Has("path file_path filepath paths", f.key) {
				p.Display(p.Read(expandHome(p, f.text)))
			}
		}
	case named("delete remove"):
		p.Delete(file, true)
	case named("move rename") && target != "":
		p.Move(file, expandHome(p, target), effect.Overwrite)
	case named("write"):
		p.Write(file, effect.Overwrite, content)
	case named("edit"):
		p.Write(file, effect.Edit, value.Unknown)
	}
	return true
}

// field is a string among a tool's arguments, under its nearest key.
type field struct{ key, text string }

func first(fields []field, keys string) (string, bool) {
	for _, f := range fields {
		if words.Has(keys, f.key) {
			return f.text, true
		}
	}
	return "", false
}

func textFields(raw json.RawMessage, key string, depth int) []field {
	var text string
	var list []json.RawMessage
	var object map[string]json.RawMessage
	var fields []field
	switch raw = bytes.TrimSpace(raw); {
	case depth > 4 || len(raw) == 0:
	case raw[0] == '"' && json.Unmarshal(raw, &text) == nil:
		return []field{{key, value.Clean(text)}}
	case raw[0] == '[' && json.Unmarshal(raw, &list) == nil:
		for _, item := range list {
			fields = append(fields, textFields(item, key, depth+1)...)
		}
	case json.Unmarshal(raw, &object) == nil:
		for _, name := range slices.Sorted(maps.Keys(object)) {
			fields = append(fields, textFields(object[name], strings.ToLower(name), depth+1)...)
		}
	}
	return fields
}
