// Package effect describes what a tool call would do. It holds facts, never verdicts.
package effect

// Kind is the broad class of an effect.
type Kind string

// The kinds of effect.
const (
	Read          Kind = "read"           // a file's content is used
	Write         Kind = "write"          // a file or folder is created or changed
	Delete        Kind = "delete"         // a file or folder is removed
	ChangeMode    Kind = "change-mode"    // its permissions or owner change
	GitDiscard    Kind = "git-discard"    // git drops local work
	GitRewrite    Kind = "git-rewrite"    // git replaces history, here or on a remote
	Destroy       Kind = "destroy"        // a database, a volume or a remote resource loses data
	Publish       Kind = "publish"        // something is released to others
	Spend         Kind = "spend"          // money is spent
	Send          Kind = "send"           // the network is used
	Reveal        Kind = "reveal"         // a secret reaches the transcript or a commit
	RunDownloaded Kind = "run-downloaded" // code from the network is run
	System        Kind = "system"         // the machine is stopped or reconfigured
	Unguard       Kind = "unguard"        // Belay is relaxed or bypassed
	Unknown       Kind = "unknown"        // what would happen cannot be told
)

// Effect is one thing that a call would do.
type Effect struct {
	Kind Kind `json:"kind"`
	// Source is the part of the call that has this effect.
	Source string `json:"source,omitempty"`
	// Command is the position in the report's commands of the program that has this effect,
	// counted from 1. It is 0 when no program does.
	Command int `json:"command,omitempty"`
	// Machine names the other machine or container on which it happens.
	Machine string `json:"machine,omitempty"`

	// Path is absolute, with links resolved.
	Path      string `json:"path,omitempty"`
	Recursive bool   `json:"recursive,omitempty"`
	// Host is the other end of a network effect.
	Host string `json:"host,omitempty"`
	// Secret names, and never holds, the secret that is read, sent or revealed.
	Secret string `json:"secret,omitempty"`
	// Detail says in words what is affected.
	Detail string `json:"detail,omitempty"`
}

// Command is one program that a call would start, after wrappers, variables and scripts have
// been seen through. A wrapper is listed too, before the program that it starts.
type Command struct {
	Name    string   `json:"name"` // without its folder
	Args    []string `json:"args,omitempty"`
	Source  string   `json:"source,omitempty"`
	Machine string   `json:"machine,omitempty"`
}
