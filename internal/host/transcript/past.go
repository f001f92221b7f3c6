package transcript

import "encoding/json"

// History carries what earlier lines said about a session.
type History struct {
	File                    string // the transcript
	Session, Workspace, Cwd string
}

// Request is a tool call of the past. As JSON it is the event that a host sends before a tool runs.
type Request struct {
	ID    string          `json:"tool_use_id"`
	Tool  string          `json:"tool_name"`
	Input json.RawMessage `json:"tool_input"`
	Agent string          `json:"agent_id,omitempty"`
	Cwd   string          `json:"cwd"` // may be relative to the session's

	Timestamp string `json:"-"`
}
