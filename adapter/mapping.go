package adapter

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/belay-hooks/belay/event"
	"github.com/belay-hooks/belay/internal/base/fields"
	"github.com/belay-hooks/belay/internal/host/dialect"
)

// mapping is an adapter that a TOML file describes.
type mapping struct {
	framework, label string
	events           events // starts with one that blocks, if any does
	fields           places
	tools            map[string]mappedTool
	replies          map[event.Decision]replyTemplate
}

// places says where each of Belay's fields is in the native JSON, as one or more dotted paths.
type places map[string][]string

// mappedTool is what a native tool does, and where its input differs from the other tools'.
type mappedTool struct {
	kind     event.ToolKind
	language string
	fields   places
}

func (m *mapping) Framework() string { return m.framework }

func (m *mapping) Label() string { return m.label }

func (m *mapping) Blocking(native string) bool {
	e, _ := m.events.find(native)
	return e.blocks
}

func (m *mapping) Normalize(native []byte) (event.Call, bool) {
	in := located{fields.Parse(native), m.fields}
	e := m.events[0] // unreadable input is taken for this event, so that it is refused
	if m.fields["event"] != nil {
		if name := in.need("event"); in.root.Err() == nil {
			var known bool
			if e, known = m.events.find(name); !known {
				return event.Call{}, false
			}
		}
	}
	call := event.Call{
		Host: m.framework, Adapter: m.label, Type: e.stage, Native: e.name,
		ID: in.id("id"), Turn: in.id("turn"), Session: in.id("session"), Agent: in.id("agent"),
		Depth: max(int(in.int("depth")), 0), Model: in.string("model"),
		Cwd: dialect.Resolve(dialect.OrWorkingDir(""), in.string("cwd")),
	}
	call.Workspace = dialect.Resolve(call.Cwd, in.string("workspace"))
	in.keepForGuard(&call)
	switch e.stage {
	case event.PreAction:
		_, canAsk := m.replies[event.Ask]
		call.CanAsk = canAsk && e.blocks
		m.readTool(in, &call)
	case event.PostAction:
		m.readTool(in, &call)
		call.Result = in.result()
	default:
		call.Text = dialect.Text(in.find("text"))
	}
	dialect.SetFault(&call, in.root)
	return call, true
}

func (m *mapping) readTool(in located, call *event.Call) {
	// Some frameworks have an event for each tool, and so send no tool name.
	name := call.Native
	if _, ownEvent := m.tools[name]; !ownEvent && m.fields["tool"] != nil {
		name = in.need("tool")
	}
	tool, listed := m.tools[name]
	if listed {
		in.places = tool.fields
	}
	switch {
	case listed:
		call.Tool = in.tool(tool.kind, name)
		call.Tool.Language = tool.language
	case dialect.Other(name).Kind != event.MCP && in.has("command"):
		call.Tool = in.tool(event.Shell, name) // a command is not let through for want of a table entry
	default:
		call.Tool = dialect.Other(name)
	}
	call.Tool.Name, call.Tool.Input = name, in.input()
	call.Cwd = dialect.Resolve(call.Cwd, in.string("workdir"))
}

// located is a native event, read by Belay's names for its fields.
type located struct {
	root   fields.Object
	places places
}

// find gives the object and key of the first of a field's paths that is present.
func (l located) find(field string) (fields.Object, string) {
	for _, path := range l.places[field] {
		if object, key := l.root.At(path); object.Has(key) {
			return object, key
		}
	}
	return l.root.Empty(), ""
}

func (l located) has(field string) bool { return fields.Object.Has(l.find(field)) }

func (l located) string(field string) string { return fields.Object.String(l.find(field)) }

func (l located) int(field string) int64 { return fields.Object.Int(l.find(field)) }

func (l located) need(field string) string {
	l.require(field)
	return l.string(field)
}

func (l located) require(field string) {
	if !l.has(field) {
		l.root.Fail(fmt.Errorf("%s is missing", cmp.Or(strings.Join(l.places[field], " or "), field)))
	}
}

// id reads a name or a number.
func (l located) id(field string) string {
	object, key := l.find(field)
	if raw := object.Raw(key); len(raw) > 0 && raw[0] >= '0' && raw[0] <= '9' {
		return string(raw)
	}
	return object.String(key)
}

// keepForGuard copies what only a remote guard reads.
func (l located) keepForGuard(call *event.Call) {
	for _, field := range [...]string{"run_id", "approval_id", "source_seq"} {
		dialect.SetMeta(call, field, l.id(field))
	}
	object, key := l.find("context")
	if object.Object(key); object.IsObject(key) { // reading it faults any other type
		dialect.SetMeta(call, "context", string(object.Raw(key)))
	}
}

// all reads every one of a field's paths, each a string or a list of them.
func (l located) all(field string) []string {
	var values []string
	for _, path := range l.places[field] {
		values = append(values, fields.Object.Strings(l.root.At(path))...)
	}
	return values
}

func (l located) tool(kind event.ToolKind, name string) event.Tool {
	if field := neededField(kind); field != "" {
		l.require(field)
	}
	tool := event.Tool{Kind: kind}
	switch kind {
	case event.Shell, event.PowerShell:
		tool.Command = dialect.Command(l.find("command"))
	case event.Read, event.Write, event.Edit:
		tool.Paths = dialect.Paths(l.all("paths")...)
		if kind != event.Read {
			tool.Content = l.string("content")
		}
		if kind == event.Edit && l.has("old") {
			tool.Edits, tool.Content = []event.Replacement{{Old: l.string("old"), New: tool.Content}}, ""
		}
	case event.Grep, event.Glob:
		if tool = dialect.Search(kind, "", l.string("pattern")); l.has("paths") {
			tool.Paths = dialect.Paths(l.all("paths")...)
		}
	case event.Fetch:
		tool.URLs = l.all("urls")
	case event.WebSearch:
		tool.Pattern = l.string("pattern")
	case event.Code, event.Patch, event.Agent:
		tool.Content = l.string("content")
	case event.MCP:
		tool.Server, tool.Method = l.string("server"), name
	}
	return tool
}

// neededField is the field without which a tool of this kind cannot be judged.
func neededField(kind event.ToolKind) string {
	switch kind {
	case event.Shell, event.PowerShell:
		return "command"
	case event.Read, event.Write, event.Edit:
		return "paths"
	case event.Code, event.Patch:
		return "content"
	case event.Fetch:
		return "urls"
	}
	return ""
}

// input gives the tool's arguments, or gathers them where the framework has no one object for them.
func (l located) input() []byte {
	if object, key := l.find("input"); object.IsObject(key) {
		return object.Raw(key)
	}
	input := l.root.Empty().All()
	for _, field := range toolFields {
		if object, key := l.find(field); object.Has(key) {
			input[field] = object.Raw(key)
		}
	}
	return fields.JSON(input)
}

func (l located) result() *event.Result {
	result := &event.Result{Output: dialect.Text(l.find("output"))}
	if l.has("exit_code") {
		dialect.SetExit(result, l.int("exit_code"))
	}
	if message := dialect.Text(l.find("error")); message != "" && message != "false" {
		result.Failed, result.Output = true, cmp.Or(result.Output, message)
	}
	return result
}
