// Package effect describes what a tool call would do. It holds facts, never verdicts.
package effect

// Kind is the broad class of an effect.
type Kind string

// The kinds of effect. Later releases may add more.
const (
	Read          Kind = "read"           // a file's content is used
	Write         Kind = "write"          // a file or folder is created or changed
	Delete        Kind = "delete"         // a file or folder is removed
	ChangeMode    Kind = "change-mode"    // its permissions or owner change
	GitDiscard    Kind = "git-discard"    // git drops local work
	GitRewrite    Kind = "git-rewrite"    // git replaces history, here or on a remote
	Push          Kind = "push"           // git updates a ref on a remote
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
	Op   Op   `json:"op,omitempty"`
	// Source is the part of the call that has this effect, with secrets masked.
	Source string `json:"source,omitempty"`
	// Script is the file in which Source stands, and Line its line there or in the call.
	Script string `json:"script,omitempty"`
	Line   int    `json:"line,omitempty"`
	// Command is the position in the report's commands of the program that has this effect,
	// counted from 1. A redirection belongs to the shell around it, which is 0 for the call's own.
	Command int `json:"command,omitempty"`
	// Machine names the other machine or container on which it happens.
	Machine string `json:"machine,omitempty"`

	// Path is absolute, with links resolved. If Unresolved is set it is only as written.
	Path       string `json:"path,omitempty"`
	Unresolved bool   `json:"unresolved,omitempty"`
	Recursive  bool   `json:"recursive,omitempty"`
	// Pattern, when set, says that only some entries below Path are affected: "*" means all.
	Pattern string `json:"pattern,omitempty"`
	// Match tells those entries, by their absolute path.
	Match func(path string, dir bool) bool `json:"-"`
	// To is where a moved file goes.
	To string `json:"to,omitempty"`
	// MovedFrom is where files that now lie at or below Path were before this session moved them.
	MovedFrom string `json:"moved_from,omitempty"`
	// Content is the text that a write brings, if that is known. Whole says that it is all that
	// the file would then hold. For an edit that does not apply, it is the old and new parts.
	Content string `json:"-"`
	Whole   bool   `json:"-"`

	Git *Git `json:"git,omitempty"`
	// Host is the other end of a network effect.
	Host string `json:"host,omitempty"`
	// Secret names, and never holds, the secret that is read, sent or revealed.
	Secret string `json:"secret,omitempty"`
	// Detail says in words what is affected.
	Detail string `json:"detail,omitempty"`
}

// Git holds the particulars of an effect of git, which runs in the effect's Path.
type Git struct {
	Pathspecs []string `json:"pathspecs,omitempty"` // none means the whole work tree
	Excludes  []string `json:"excludes,omitempty"`  // patterns that a clean spares

	// Which kinds of uncommitted content are affected.
	Unstaged  bool `json:"unstaged,omitempty"`
	Staged    bool `json:"staged,omitempty"`
	Untracked bool `json:"untracked,omitempty"`
	Ignored   bool `json:"ignored,omitempty"`
	// Unsettled says that an earlier step of the call changes what git reports now.
	Unsettled bool `json:"unsettled,omitempty"`

	Ref    string `json:"ref,omitempty"`    // a branch or stash; "" is the current one, "*" any. A pushed tag starts with refs/tags/
	Target string `json:"target,omitempty"` // the commit that Ref is moved to, or whose files are written to the work tree
	Remote string `json:"remote,omitempty"`
}

// Command is one program that a call would start, after wrappers, variables and scripts have
// been seen through. A wrapper is listed too, before the program that it starts.
type Command struct {
	Name string `json:"name"` // without its folder
	// Args have secrets masked. A part that is unknown stands as written, and sets Unresolved.
	Args       []string `json:"args,omitempty"`
	Unresolved bool     `json:"unresolved,omitempty"`
	// Parent is the position of the wrapper, shell or script that starts it, counted from 1, or 0.
	Parent  int    `json:"parent,omitempty"`
	Source  string `json:"source,omitempty"`
	Machine string `json:"machine,omitempty"`
	// Context gives a variable as the program would see it, or one of the settings below. An option
	// that overrides it, such as --profile for AWS_PROFILE, wins. What is unset is known and empty;
	// a secret is never known. It may read small files, and may be nil.
	Context func(name string) (value string, known bool) `json:"-"`
}

// Names for [Command.Context] beside those of variables.
const (
	Folder             = "folder" // in which it works, after options such as git's -C
	KubeContext        = "kube_context"
	KubeNamespace      = "kube_namespace"
	TerraformWorkspace = "terraform_workspace"
	DockerContext      = "docker_context"
	CloudProject       = "gcloud_project"
)
