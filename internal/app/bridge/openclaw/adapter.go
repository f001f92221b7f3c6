// Package openclaw guards OpenClaw, as an operator client of its gateway and as the receiver of
// its webhooks.
package openclaw

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"github.com/belay-hooks/belay/adapter"
	"github.com/belay-hooks/belay/event"
	"github.com/belay-hooks/belay/internal/app/bridge"
	"github.com/belay-hooks/belay/internal/base/fields"
	"github.com/belay-hooks/belay/internal/host/dialect"
	"github.com/belay-hooks/belay/internal/host/hold"
)

const (
	approvalRequested = "exec.approval.requested"
	approvalResolved  = "exec.approval.resolved"
)

// Adapter translates a gateway's event frame or a webhook's body. Reply.Stdout is the answer to
// a webhook.
type Adapter struct {
	// Workspace is the agent's folder. An event's own cwd is the model's choice.
	Workspace string
	// Release and Protocol are OpenClaw's, where it has told them.
	Release  string
	Protocol int
}

// Framework implements [adapter.Adapter].
func (Adapter) Framework() string { return "openclaw" }

// Label implements [adapter.Adapter].
func (Adapter) Label() string { return "belay-openclaw.v1" }

// Blocking implements [adapter.Adapter].
func (Adapter) Blocking(native string) bool { return native == approvalRequested }

func stageOf(native string) (event.Type, bool) {
	switch native {
	case approvalRequested:
		return event.PreAction, true
	case approvalResolved:
		return event.PostAction, true
	case "message:received", "message:transcribed", "message:preprocessed":
		return event.PrePrompt, true
	case "message:sent", "chat:delta", "chat:final":
		return event.PostResponse, true
	case "chat:aborted", "chat:error":
		return event.Error, true
	case "session:compact:before", "session:compact:after", "command:new", "command:reset", "command:stop",
		"agent:bootstrap", "gateway:startup":
		return event.Session, true
	}
	return "", false
}

// Normalize implements [adapter.Adapter].
func (a Adapter) Normalize(native []byte) (event.Call, bool) {
	in := fields.Parse(native)
	name := in.Need("type")
	if name == "event" {
		name = in.Need("event")
	}
	if in.Err() != nil {
		name = approvalRequested // so that it is refused
	}
	payload := in.Object("payload")
	request := payload
	if payload.Has("request") {
		request = payload.Object("request")
	}
	// A webhook has these beside its payload, and the gateway inside.
	find := func(names ...string) (fields.Object, string) {
		for _, o := range [...]fields.Object{in, payload, request} {
			if name := o.First(names...); o.Has(name) {
				return o, name
			}
		}
		return in, names[0]
	}
	if name == "chat" {
		name += ":" + fields.Object.String(find("state"))
	}
	stage, known := stageOf(name)
	if !known {
		return event.Call{}, false
	}

	call := event.Call{
		Host: a.Framework(), Adapter: a.Label(), Type: stage, Native: name,
		Session: fields.Object.String(find("sessionKey", "sessionId")),
		Agent:   fields.Object.String(find("agentId")),
		Turn:    fields.Object.String(find("runId")),
		Cwd:     a.Workspace, Workspace: a.Workspace,
	}
	a.describe(&call)
	if o, seq := find("sourceSeq"); o.Has(seq) {
		dialect.SetMeta(&call, "source_seq", strconv.FormatInt(o.Int(seq), 10))
	} else if payload.Has("seq") {
		dialect.SetMeta(&call, "source_seq", strconv.FormatInt(payload.Int("seq"), 10))
	}
	if name == approvalRequested || name == approvalResolved {
		readApproval(payload, request, &call)
	} else {
		call.Text = dialect.Text(payload, payload.First("errorMessage", "content", "text", "message", "body"))
	}
	dialect.SetFault(&call, in)
	return call, true
}

var notInProfile = regexp.MustCompile(`[^A-Za-z0-9._-]`)

// describe adds what an AHP gateway demands of OpenClaw's events.
func (a Adapter) describe(call *event.Call) {
	protocol := strconv.Itoa(max(a.Protocol, 1)) + ".0"
	release := notInProfile.ReplaceAllString(cmp.Or(a.Release, "unknown"), "_")
	dialect.SetMeta(call, "source_protocol_version", protocol)
	dialect.SetMeta(call, "mapping_profile", fmt.Sprintf("openclaw@%s/protocol.v%s/profile.v1", release, protocol))
	dialect.SetMeta(call, "run_id", call.Turn)
}

func readApproval(payload, request fields.Object, call *event.Call) {
	call.ID = payload.String(payload.First("approval_id", "approvalId", "id"))
	dialect.SetMeta(call, "approval_id", call.ID)
	call.Cwd = dialect.Resolve(call.Cwd, unescape(request.String("cwd")))
	switch name := request.Lenient().String("tool"); {
	case request.Has("command") || name == "" && call.Type == event.PreAction:
		command := unescape(dialect.Command(request, "command"))
		if strings.TrimSpace(command) == "" {
			request.Fail(errors.New("the command is empty"))
		}
		input := fields.JSON(map[string]string{"command": command})
		call.Tool = event.Tool{Kind: event.Shell, Name: "bash", Command: command, Input: input}
	case call.Type == event.PreAction:
		call.Tool = bridge.Tool(name, request)
		call.Tool.Name = name
	default:
		call.Tool = event.Tool{Kind: event.Other, Name: cmp.Or(name, "bash")}
	}
	if call.Type == event.PreAction {
		call.CanAsk = true // the client refuses an approval that nobody answers
		return
	}
	answer := payload.String("decision")
	call.Result = &event.Result{Failed: !strings.HasPrefix(answer, "allow"), Output: answer}
	if !call.Result.Failed {
		dialect.SetMeta(call, "stage", "approved") // the command has yet to run, and no result will follow
	}
}

var escaped = regexp.MustCompile(`\\u\{[0-9A-F]{1,6}\}`)

// unescape undoes what OpenClaw does to a command before it shows it: line breaks and other
// invisible characters become \u{A} and the like, which would make a script read as one command.
func unescape(shown string) string {
	return escaped.ReplaceAllStringFunc(shown, func(escape string) string {
		code, _ := strconv.ParseInt(escape[len(`\u{`):len(escape)-1], 16, 32)
		if r := rune(code); r <= unicode.MaxRune && !unicode.IsPrint(r) {
			return string(r)
		}
		return escape
	})
}

// answer is the body of a webhook's reply.
type answer struct {
	Decision string `json:"decision"`
	Reason   string `json:"reason"`
	Risk     string `json:"risk_level"`
	Failure  string `json:"failure_class"`
	Final    bool   `json:"final"`
}

// settle refuses a call that may run only if rewritten, which an approval cannot do.
func settle(v event.Verdict) event.Verdict {
	if v.Rewrite != nil && v.Decision != event.Deny {
		return dialect.Unrewritable(v)
	}
	return v
}

// Reply implements [adapter.Adapter].
func (Adapter) Reply(_ event.Call, v event.Verdict) adapter.Reply {
	v = settle(v)
	reply := answer{"allow", hold.Text(v), bridge.RiskLevel(v.Decision), "none", true}
	if v.Rule == "guard-unavailable" || strings.HasPrefix(v.Rule, "fallback-") {
		reply.Failure = "upstream_unavailable"
	}
	switch v.Decision {
	case event.Ask:
		reply.Decision, reply.Final = "defer", false
	case event.Deny:
		reply.Decision = "block"
	}
	return adapter.Reply{Stdout: string(fields.Encode(reply))}
}
