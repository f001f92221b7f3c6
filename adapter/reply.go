package adapter

import (
	"encoding/json"

	"github.com/belay-hooks/belay/event"
	"github.com/belay-hooks/belay/internal/base/fields"
	"github.com/belay-hooks/belay/internal/host/dialect"
)

// output is the JSON that a hook prints. Each host knows some of these keys, and Codex takes any
// other for a failure, so all are left out unless set.
type output struct {
	Decision      string          `json:"decision,omitempty"`
	Reason        string          `json:"reason,omitempty"`
	SystemMessage string          `json:"systemMessage,omitempty"`
	Specific      specificOutput  `json:"hookSpecificOutput,omitzero"`
	Action        string          `json:"action,omitempty"`
	Args          json.RawMessage `json:"args,omitempty"`
	Context       string          `json:"context,omitempty"`
}

type specificOutput struct {
	Event         string          `json:"hookEventName"`
	Permission    string          `json:"permissionDecision,omitempty"`
	Reason        string          `json:"permissionDecisionReason,omitempty"`
	UpdatedInput  json.RawMessage `json:"updatedInput,omitempty"`
	ToolInput     json.RawMessage `json:"tool_input,omitempty"`
	UpdatedOutput json.RawMessage `json:"updatedToolOutput,omitempty"`
	Context       string          `json:"additionalContext,omitempty"`
	Answer        promptAnswer    `json:"decision,omitzero"`
}

type promptAnswer struct {
	Behavior string `json:"behavior"`
	Message  string `json:"message"`
}

func (o output) reply() Reply { return jsonReply(o) }

func jsonReply(value any) Reply { return Reply{Stdout: string(fields.Encode(value))} }

const exitRefused = 2

func refuseByExit(_ event.Call, v event.Verdict) Reply {
	return Reply{Stderr: Message(v) + "\n", Exit: exitRefused}
}

func systemMessage(_ event.Call, text string) Reply { return output{SystemMessage: text}.reply() }

// notices gives the model its part beside the result, and the user theirs.
func notices(call event.Call, say dialect.Afterword) output {
	out := output{SystemMessage: say.User()}
	if text := say.Model(); text != "" {
		out.Specific = specificOutput{Event: call.Native, Context: text}
	}
	return out
}

func stderrNotice(_ event.Call, text string) Reply { return Reply{Stderr: text + "\n"} }

// permissionRequest is the event that comes when the host is about to prompt its user.
const permissionRequest = "PermissionRequest"

// answerPrompt denies a permission request. An ask needs no answer, since the prompt is due anyway.
func answerPrompt(v event.Verdict) Reply {
	if v.Decision == event.Ask {
		return Reply{}
	}
	return output{Specific: specificOutput{Event: permissionRequest, Answer: promptAnswer{"deny", Message(v)}}}.reply()
}
