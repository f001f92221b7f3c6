// Package event holds the words that every part of Belay shares: a [Call] is what an agent
// host reports, and a [Verdict] is the answer to it.
package event

import "encoding/json"

// Type is the stage of an agent's work that a call reports.
type Type string

// The six types are those of AHP's canonical event.
const (
	PreAction    Type = "pre_action"    // a tool is about to run
	PostAction   Type = "post_action"   // a tool has run, or failed
	PrePrompt    Type = "pre_prompt"    // a prompt is about to reach the model
	PostResponse Type = "post_response" // the model has replied
	Error        Type = "error"         // the host failed
	Session      Type = "session"       // a session or sub-agent starts, stops or is compacted
)

// Call is one event of an agent host, free of that host's dialect. Whatever the host does not
// report stays zero.
type Call struct {
	Host    string `json:"host"`              // the framework's name, such as "claude-code"
	Adapter string `json:"adapter,omitempty"` // the label of the adapter that translated it
	Type    Type   `json:"type"`
	Native  string `json:"native,omitempty"` // the host's own name for the event

	// Fault says why the host's event could not be read. A faulty call that blocks is refused.
	Fault string `json:"fault,omitempty"`

	ID        string `json:"id,omitempty"` // shared by the events before and after one tool call
	Turn      string `json:"turn,omitempty"`
	Session   string `json:"session,omitempty"`
	Agent     string `json:"agent,omitempty"`
	AgentType string `json:"agent_type,omitempty"`
	Depth     int    `json:"depth,omitempty"` // 0 for the main agent, 1 or more in a sub-agent
	Model     string `json:"model,omitempty"`

	// Cwd is where the call runs, which the model may have chosen. Workspace is the host's
	// project folder, which it cannot.
	Cwd        string `json:"cwd,omitempty"`
	Workspace  string `json:"workspace,omitempty"`
	Transcript string `json:"transcript,omitempty"` // path of the host's record of the session

	Tool   Tool    `json:"tool,omitzero"`
	Result *Result `json:"result,omitempty"` // after a tool has run
	Text   string  `json:"text,omitempty"`   // the prompt, the reply or the error

	// CanAsk is set when the host can put the call to a person and fails closed if nobody answers.
	CanAsk bool `json:"can_ask,omitempty"`
	// UnseenInput is set when the agent can type into a running program with no further event.
	UnseenInput bool `json:"unseen_input,omitempty"`

	// Meta carries what only one framework has, for a remote guard: an approval id, say.
	Meta map[string]string `json:"meta,omitempty"`
}

// ToolKind is what a tool does, whatever its host calls it.
type ToolKind string

// Each kind names the fields of [Tool] that it fills.
const (
	Shell      ToolKind = "shell"      // Command
	PowerShell ToolKind = "powershell" // Command
	Code       ToolKind = "code"       // Content, in Language
	Read       ToolKind = "read"       // Paths
	Write      ToolKind = "write"      // Paths, Content, Append
	Edit       ToolKind = "edit"       // Paths, and Edits or else the new Content
	Patch      ToolKind = "patch"      // Content, in the apply_patch format or as a unified diff
	Grep       ToolKind = "grep"       // Paths, Pattern, Include, NamesOnly
	Glob       ToolKind = "glob"       // Paths, Pattern
	Fetch      ToolKind = "fetch"      // URLs
	WebSearch  ToolKind = "web_search" // Pattern
	Agent      ToolKind = "agent"      // Content is the sub-agent's task
	MCP        ToolKind = "mcp"        // Server, Method
	Other      ToolKind = "other"
)

// Tool is the tool that a call uses, with its input.
type Tool struct {
	Kind  ToolKind        `json:"kind"`
	Name  string          `json:"name"`            // as the host spells it
	Input json.RawMessage `json:"input,omitempty"` // as the host sent it

	Command   string        `json:"command,omitempty"`
	Paths     []string      `json:"paths,omitempty"` // absolute, or relative to the call's Cwd
	Content   string        `json:"content,omitempty"`
	Append    bool          `json:"append,omitempty"`
	Edits     []Replacement `json:"edits,omitempty"`
	Language  string        `json:"language,omitempty"` // "python", "javascript", "ruby" or "perl"
	Pattern   string        `json:"pattern,omitempty"`
	Include   string        `json:"include,omitempty"`    // a glob that narrows a search
	NamesOnly bool          `json:"names_only,omitempty"` // a search shows no lines
	URLs      []string      `json:"urls,omitempty"`
	Server    string        `json:"server,omitempty"`
	Method    string        `json:"method,omitempty"` // the MCP tool's name without its server
}

// Replacement is one change that an edit makes to a file.
type Replacement struct {
	Old string `json:"old"`
	New string `json:"new"`
	All bool   `json:"all,omitempty"`
}

// Result is how a tool call ended.
type Result struct {
	Failed     bool   `json:"failed,omitempty"`
	ExitCode   *int   `json:"exit_code,omitempty"`
	Output     string `json:"output,omitempty"` // what the model reads, an error included
	DurationMS int64  `json:"duration_ms,omitempty"`
	Spawned    string `json:"spawned,omitempty"` // the id of a sub-agent that the call started
}
