package adapter

import (
	"cmp"
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/belay-hooks/belay/event"
	"github.com/belay-hooks/belay/internal/base/words"
)

// The fields that a mapping can place. A tool's own entry may place toolFields anew.
var (
	eventFields = [...]string{
		"event", "session", "agent", "id", "turn", "depth", "model", "cwd", "workspace",
		"tool", "input", "text", "output", "exit_code", "error", "run_id", "approval_id", "source_seq", "context",
	}
	toolFields = [...]string{"command", "workdir", "paths", "content", "old", "pattern", "urls", "server"}
)

func loadMapping(path string) (Adapter, error) {
	root, err := readTable(path)
	if err != nil {
		return nil, err
	}
	root.only("version", "framework", "label", "fields", "events", "tools", "reply")
	if version := root.get("version"); version.present() && version.int() != 1 {
		version.failf("this Belay reads mappings of version 1: upgrade it")
	}
	m := &mapping{framework: name(root.need("framework"))}
	m.label = m.framework + "-mapping.v1"
	if label := root.get("label"); label.present() {
		m.label = name(label)
	}
	placed := root.need("fields")
	placed.only(slices.Concat(eventFields[:], toolFields[:])...)
	m.fields = loadPlaces(placed, places{})
	m.events = loadEvents(root.need("events"))
	if len(m.events) > 1 {
		placed.need("event")
	}
	m.tools = loadTools(root.get("tools"), m.fields)
	m.replies = loadReplies(root.get("reply"))
	if len(m.events) > 0 && m.events[0].stage == event.PreAction && len(m.tools) == 0 && m.fields["command"] == nil {
		placed.failf("no call could be judged: place command here, or list the tools under [tools]")
	}
	if err := root.err(); err != nil {
		return nil, err
	}
	return m, nil
}

// name reads a word that ends up in the journal, in ids and in the names of files.
func name(n node) string {
	const maxName = 64
	word := n.string()
	if word == "" || len(word) > maxName || word[0] == '.' || words.Plain(word) != word || strings.ContainsAny(word, ` /\`) {
		n.failf("must be a short name without spaces or slashes, such as \"acme\"")
	}
	return word
}

// loadPlaces adds the fields that a table places to those that it inherits.
func loadPlaces(table node, inherited places) places {
	found := maps.Clone(inherited)
	for _, n := range table.entries() {
		if n.name() == "kind" || n.name() == "language" {
			continue
		}
		paths := n.strings()
		for _, path := range paths {
			if slices.Contains(strings.Split(path, "."), "") || strings.ContainsAny(path, "[]*") || strings.HasPrefix(path, "$.") || path[0] == '/' {
				n.failf("%q is not a path: join names and list positions with dots, as in \"args.files.0\"", path)
			}
		}
		found[n.name()] = paths
	}
	return found
}

func loadEvents(table node) events {
	var list events
	for _, n := range table.entries() {
		stage := n
		if n.isTable() {
			n.only("type", "blocks")
			stage = n.need("type")
		}
		e := hostEvent{name: n.name(), stage: oneOf(stage,
			event.PreAction, event.PostAction, event.PrePrompt, event.PostResponse, event.Error, event.Session)}
		if e.blocks = e.stage == event.PreAction; n.isTable() && n.get("blocks").present() {
			e.blocks = n.get("blocks").bool()
		}
		if e.blocks && e.stage != event.PreAction && e.stage != event.PrePrompt {
			n.get("blocks").failf("only a pre_action or a pre_prompt can block")
		}
		list = append(list, e)
	}
	if len(list) == 0 {
		table.failf("names no event: add a line such as before_tool = \"pre_action\"")
	}
	rank := func(e hostEvent) int {
		return slices.Index([]bool{e.blocks && e.stage == event.PreAction, e.blocks, true}, true)
	}
	slices.SortStableFunc(list, func(a, b hostEvent) int { return cmp.Compare(rank(a), rank(b)) })
	return list
}

func loadTools(table node, shared places) map[string]mappedTool {
	tools := map[string]mappedTool{}
	for _, n := range table.entries() {
		tool, kind := mappedTool{fields: shared}, n
		if n.isTable() {
			n.only(append([]string{"kind", "language"}, toolFields[:]...)...)
			tool.fields, kind = loadPlaces(n, shared), n.need("kind")
		}
		tool.kind = oneOf(kind, event.Shell, event.PowerShell, event.Code, event.Read, event.Write, event.Edit,
			event.Patch, event.Grep, event.Glob, event.Fetch, event.WebSearch, event.Agent, event.MCP, event.Other)
		if tool.kind == event.Code && !n.isTable() {
			n.failf("needs a language, as in { kind = \"code\", language = \"python\" }")
		} else if tool.kind == event.Code {
			tool.language = oneOf(n.need("language"), "python", "javascript", "ruby", "perl")
		}
		if field := neededField(tool.kind); field != "" && tool.fields[field] == nil {
			n.failf("a %s tool needs %s: say under [fields] where that is", tool.kind, field)
		}
		tools[n.name()] = tool
	}
	return tools
}

func loadReplies(table node) map[event.Decision]replyTemplate {
	replies := map[event.Decision]replyTemplate{event.Deny: {exit: exitRefused, stderr: "{message}"}}
	table.only("allow", "warn", "ask", "deny")
	for _, n := range table.entries() {
		var decision event.Decision
		if decision.UnmarshalText([]byte(n.name())) == nil {
			replies[decision] = loadReply(n)
		}
	}
	allow := replies[event.Allow]
	for _, decision := range [...]event.Decision{event.Deny, event.Ask} {
		t, given := replies[decision]
		same := t.exit == allow.exit && t.stdout == allow.stdout && reflect.DeepEqual(t.json, allow.json)
		if given && same && !t.mentions("{decision}") {
			table.get(decision.String()).failf("looks like an allow to the framework: give it an exit code, stdout or json of its own")
		}
	}
	return replies
}

func (t replyTemplate) mentions(placeholder string) bool {
	encoded, _ := json.Marshal(t.json) // loadReply has reported a table that does not encode
	return strings.Contains(t.stdout+string(encoded), placeholder)
}

func loadReply(table node) replyTemplate {
	const maxExit = 125 // shells use the codes above for their own failures
	table.only("exit", "stdout", "stderr", "json")
	exit, stdout, stderr, object := table.get("exit"), table.get("stdout"), table.get("stderr"), table.get("json")
	t := replyTemplate{exit: exit.int(), stdout: stdout.string(), stderr: stderr.string(), json: object.table()}
	if t.exit < 0 || t.exit > maxExit {
		exit.failf("must be from 0 to %d", maxExit)
	}
	if _, err := json.Marshal(t.json); err != nil {
		object.failf("cannot be written as JSON: %v", err)
	}
	switch {
	case stdout.present() && object.present():
		object.failf("give stdout or json, not both")
	case json.Valid([]byte(t.stdout)) && slices.ContainsFunc(placeholders[:], t.mentions):
		stdout.failf("a placeholder's quotes and line breaks would spoil this JSON: write it as a table, json = { ... }")
	}
	for _, n := range [...]node{stdout, stderr, object} {
		mapStrings(n.value(), func(text string) string {
			if err := checkPlaceholders(text); err != nil {
				n.failf("%v", err)
			}
			return text
		})
	}
	return t
}
