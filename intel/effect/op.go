package effect

// Op is the narrower class of an effect within its [Kind]. Later releases may add more.
type Op string

// Ways to write or delete.
const (
	Overwrite Op = "overwrite" // what the file held is replaced
	Empty     Op = "empty"     // what it held is replaced by nothing of use
	Append    Op = "append"
	Edit      Op = "edit"   // part of it changes
	Create    Op = "create" // nothing that exists is replaced
	MakeDir   Op = "make-dir"
	Move      Op = "move" // it is deleted here and lives on elsewhere
)

// Changes of mode.
const (
	OpenUp  Op = "open-up"  // anyone may write, or a program gains its owner's rights
	LockOut Op = "lock-out" // the owner loses access
	Tighten Op = "tighten"  // only the owner keeps access
)

// What git discards or rewrites.
const (
	WorkTree     Op = "work-tree" // also with Destroy, for what other tools discard
	Stash        Op = "stash"
	Branch       Op = "branch"
	Recovery     Op = "recovery" // the reflog and unreachable objects
	History      Op = "history"
	ForcePush    Op = "force-push"
	LeasePush    Op = "lease-push"
	RemoteDelete Op = "remote-delete"
)

// What is destroyed.
const (
	Database       Op = "database"
	Infrastructure Op = "infrastructure"
	Volume         Op = "volume"
	Storage        Op = "storage"
	Forge          Op = "forge"
	Resource       Op = "resource" // anything else behind an API
)

// What happens to the machine.
const (
	Disk      Op = "disk" // a disk is wiped
	Fork      Op = "fork" // processes are started without bound
	Power     Op = "power"
	Processes Op = "processes"
	Service   Op = "service"
	Network   Op = "network"
	Schedule  Op = "schedule"
	Setup     Op = "setup" // accounts, mounts, the kernel and security settings
)

// Where a secret is revealed.
const (
	Transcript Op = "transcript"
	Commit     Op = "commit"
)

// Why an effect is unknown.
const (
	Computed    Op = "computed"    // the command is only known when it runs
	Hidden      Op = "hidden"      // it is decoded from text that cannot be read
	Unparsed    Op = "unparsed"    // it is not valid in its language
	Limit       Op = "limit"       // it is past one of the analyser's limits
	Interactive Op = "interactive" // a shell waits for typed commands
	Unsupported Op = "unsupported" // its language is not analysed
)
