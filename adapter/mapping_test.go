package adapter_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/belay-hooks/belay/adapter"
	"github.com/belay-hooks/belay/event"
)

const example = "../examples/mapping/acme.toml"

// edited saves the example with each old text replaced by the new one after it.
func edited(t *testing.T, pairs ...string) string {
	t.Helper()
	source := string(read(t, example))
	for i := 0; i < len(pairs); i += 2 {
		if !strings.Contains(source, pairs[i]) {
			t.Fatalf("the example lacks %q", pairs[i])
		}
		source = strings.ReplaceAll(source, pairs[i], pairs[i+1])
	}
	path := filepath.Join(t.TempDir(), "m.toml")
	if err := os.WriteFile(path, []byte(source), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestMappedCall(t *testing.T) {
	for _, path := range []string{example, edited(t, "\n", "\r\n", "version", "\ufeffversion", " = ", "\t=\t")} {
		call, _ := open(t, path).Normalize(read(t, "../examples/mapping/sample.json"))
		equal(t, path, call, event.Call{
			Host: "acme", Adapter: "acme-mapping.v1", Type: event.PreAction, Native: "before_tool",
			Session: "s-1", Agent: "coder", Cwd: "/srv/shop", Workspace: "/srv/shop",
			Tool: event.Tool{Kind: event.Shell, Name: "run", Input: json.RawMessage(`{"cmd": "rm -rf ~"}`), Command: "rm -rf ~"},
		})
	}
}

func TestMappedTools(t *testing.T) {
	a := open(t, edited(t, `open = "read"`, `open = { kind = "read", paths = ["call.args.file", "call.args.more"] }
swap = { kind = "edit", old = "call.args.was" }
py = { kind = "code", language = "python" }
menu = "other"`))
	for _, c := range []struct {
		name, args string
		want       event.Tool
		fault      string
	}{
		{"run", `{"cmd": ["echo", "it's", "$HOME", ""]}`, event.Tool{Kind: event.Shell, Command: `echo 'it'\''s' '$HOME' ''`}, ""},
		{"open", `{"file": "a", "more": ["b", "c"]}`, event.Tool{Kind: event.Read, Paths: []string{"a", "b", "c"}}, ""},
		{"save", `{"file": "a", "text": "x"}`, event.Tool{Kind: event.Write, Paths: []string{"a"}, Content: "x"}, ""},
		{"swap", `{"file": "a", "was": "x", "text": "y"}`,
			event.Tool{Kind: event.Edit, Paths: []string{"a"}, Edits: []event.Replacement{{Old: "x", New: "y"}}}, ""},
		{"py", `{"text": "x"}`, event.Tool{Kind: event.Code, Language: "python", Content: "x"}, ""},
		{"download", `{"from": "u"}`, event.Tool{Kind: event.Fetch, URLs: []string{"u"}}, ""},
		{"unlisted", `{"cmd": "ls"}`, event.Tool{Kind: event.Shell, Command: "ls"}, ""},
		{"unlisted", `{}`, event.Tool{Kind: event.Other}, ""},
		{"menu", `{"cmd": "ls"}`, event.Tool{Kind: event.Other}, ""},
		{"run", `{}`, event.Tool{Kind: event.Shell}, "call.args.cmd is missing"},
		{"run", `{"cmd": 5}`, event.Tool{Kind: event.Shell}, "call.args.cmd must be a string, not a number"},
	} {
		call, _ := a.Normalize([]byte(`{"hook": "before_tool", "call": {"name": "` + c.name + `", "args": ` + c.args + `}}`))
		c.want.Name, c.want.Input = c.name, json.RawMessage(c.args)
		equal(t, c.name+c.args, []any{call.Tool, call.Fault}, []any{c.want, c.fault})
	}
}

func TestMappingWithAnEventForEachTool(t *testing.T) {
	a := open(t, edited(t, "before_tool = { type = \"pre_action\", blocks = true }", `run = "pre_action"`, `input = "call.args"`, ""))
	call, _ := a.Normalize([]byte(`{"hook": "run", "context": {"session": 7}, "call": {"args": {"cmd": "ls"}}}`))
	equal(t, "call", []any{call.Tool, call.Session, a.Blocking("run")},
		[]any{event.Tool{Kind: event.Shell, Name: "run", Input: json.RawMessage(`{"command":"ls"}`), Command: "ls"}, "7", true})
}

func TestMappedReplies(t *testing.T) {
	const denial = "[reply.deny]\njson = { proceed = false, why = \"{message}\" }\n"
	ask := event.Verdict{Decision: event.Ask, Reason: `"{rule}"`}
	for _, c := range []struct {
		replies string
		verdict event.Verdict
		want    adapter.Reply
	}{
		{denial, event.Verdict{}, adapter.Reply{}},
		{denial, event.Verdict{Decision: event.Deny, Reason: `"{rule}"`},
			adapter.Reply{Stdout: `{"proceed":false,"why":"belay: refused: \"{rule}\""}` + "\n"}},
		{"", ask, adapter.Reply{Stderr: adapter.Message(ask) + "\n", Exit: 2}},
		{`reply.ask = { exit = 3, stdout = "{decision} {event}" }`, ask, adapter.Reply{Stdout: "ask before_tool\n", Exit: 3}},
		{`reply.allow.stdout = "OK"`, event.Verdict{Decision: event.Warn, Reason: "W"},
			adapter.Reply{Stdout: "OK\n", Stderr: "belay: warning: W\n"}},
		{`reply.deny.exit = 1`, event.Verdict{Rewrite: &event.Rewrite{Command: "true"}}, adapter.Reply{Exit: 1}},
	} {
		path := example
		if c.replies != denial {
			path = edited(t, denial, "", "[events]", c.replies+"\n[events]")
		}
		a := open(t, path)
		call, _ := a.Normalize(read(t, "../examples/mapping/sample.json"))
		equal(t, c.replies, a.Reply(call, c.verdict), c.want)
	}
}

func TestFaultyMappings(t *testing.T) {
	const denial = `json = { proceed = false, why = "{message}" }`
	for _, c := range [][3]string{
		{`"acme"`, `acme`, `:2: invalid TOML`},
		{`version = 1`, `version = 2`, `:1: version: this Belay reads mappings of version 1`},
		{`framework = "acme"`, ``, `:1: framework is missing`},
		{`"acme"`, `"../x"`, `:2: framework: must be a short name`},
		{`"post_action"`, `"postaction"`, `:6: events.after_tool.type: unknown value "postaction" (did you mean "post_action"?)`},
		{`blocks = true`, `blocks = "yes"`, `:5: events.before_tool.blocks: must be true or false`},
		{`blocks = true`, `block = true`, `:5: events.before_tool.block: unknown key (did you mean "blocks"?)`},
		{`"post_action", blocks = false`, `"post_action", blocks = true`, `:6: events.after_tool.blocks: only a pre_action`},
		{`[fields]`, `[field]`, `:9: field: unknown key (did you mean "fields"?)`},
		{`event = "hook"`, ``, `:9: fields: event is missing`},
		{`session =`, `sesion =`, `:11: fields.sesion: unknown key`},
		{`"context.agent"`, `5`, `:12: fields.agent: must be text`},
		{`"context.agent"`, `""`, `:12: fields.agent: "" is not a path`},
		{`"call.args.file"`, `"call.files[0]"`, `:18: fields.paths: "call.files[0]" is not a path`},
		{`command = "call.args.cmd"`, ``, `:24: tools.run: a shell tool needs command`},
		{`"write"`, `"writ"`, `:26: tools.save: unknown value "writ"`},
		{`"write"`, `"code"`, `:26: tools.save: needs a language`},
		{`[reply.deny]`, `[reply.block]`, `:29: reply.block: unknown key`},
		{`[reply.deny]`, `[replies.deny]`, `:29: replies: unknown key`},
		{`{message}`, `{mesage}`, `:30: reply.deny.json: unknown placeholder {mesage}`},
		{denial, `stderr = "no"`, `:29: reply.deny: looks like an allow`},
		{denial, `exit = 256`, `:30: reply.deny.exit: must be from 0 to 125`},
		{denial, `stdout = '{"why": "{message}"}'`, `:30: reply.deny.stdout: a placeholder's quotes`},
		{denial, `json.x = nan`, `:30: reply.deny.json: cannot be written as JSON`},
	} {
		if _, err := adapter.Open(edited(t, c[0], c[1])); err == nil || !strings.Contains(err.Error(), "m.toml"+c[2]) {
			t.Errorf("with %s:\n got %v\nwant %s", c[1], err, c[2])
		}
	}
}

func TestMappedFieldsForARemoteGuard(t *testing.T) {
	a := open(t, edited(t, "[fields]\n", "[fields]\nrun_id = 'run'\napproval_id = 'approval'\nsource_seq = 'seq'\ncontext = 'about'\n"))
	call, _ := a.Normalize([]byte(`{"hook": "before_tool", "call": {"name": "menu"}, "run": "r", "approval": 7, "seq": 0, "about": {"a":1}}`))
	equal(t, call.Fault, call.Meta, map[string]string{"run_id": "r", "approval_id": "7", "source_seq": "0", "context": `{"a":1}`})
	call, _ = a.Normalize([]byte(`{"hook": "before_tool", "call": {"name": "menu"}, "about": "text"}`))
	equal(t, "a context that is no object", call.Fault, "about must be an object, not a string")
}
