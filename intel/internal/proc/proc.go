package proc

import (
	"path"
	"strings"

	"github.com/belay-hooks/belay/intel/effect"
	"github.com/belay-hooks/belay/intel/internal/value"
	"github.com/belay-hooks/belay/internal/base/paths"
	"github.com/belay-hooks/belay/internal/base/secrets"
	"github.com/belay-hooks/belay/internal/base/words"
)

// Proc is one process. Its strings are values: they may hold holes and wildcards.
type Proc struct {
	*World
	Path string   // the program as it was written
	Name string   // the same without its folder
	Args []string // without the program
	Dir  string
	Vars *Vars

	Stdin string
	Piped bool // Stdin is a pipe or a file, not the terminal
	Out   string
	Muted bool // its errors go to a file, not to the transcript
	Reads Reads

	Machine *Machine // nil for this one
	// Windows is set in a program that reads paths, wildcards and variables as Windows does.
	Windows bool
	// Globbing is how the shell that started it matches wildcards.
	Globbing value.Globbing
	// Lenient is set in code of other languages, where only what can be resolved counts.
	Lenient bool

	Source, Script string
	Line           int

	command, depth int
}

// Machine is another computer or a container.
type Machine struct {
	Name      string
	Throwaway bool // a new container: only its mounts outlive it
	Mounts    []Mount
	Drives    bool // it shows this machine's drives below /mnt, as WSL does
}

// Mount makes a folder of this machine, or else a named volume, appear at Target.
type Mount struct{ Target, Local, Volume string }

// RemoteHome stands for the home folder on another machine.
const RemoteHome = "/home/~"

// Child gives a process that inherits p's surroundings and has printed nothing yet.
func (p *Proc) Child() *Proc {
	child := *p
	child.Out = ""
	return &child
}

// On gives a process on another machine, in dir.
func (p *Proc) On(m *Machine, dir string) *Proc {
	child := p.Child()
	child.Machine, child.Dir, child.Vars, child.Windows = m, dir, nil, false
	return child
}

// Elsewhere gives a process in the home folder of the machine of this name.
func (p *Proc) Elsewhere(name string) *Proc { return p.On(&Machine{Name: name}, RemoteHome) }

// Run follows the program argv, and gives what it prints.
func (p *Proc) Run(argv ...string) string {
	if len(argv) == 0 || argv[0] == "" {
		return ""
	}
	child, ok := p.Enter(argv...)
	if !ok {
		return value.Unknown
	}
	p.runner.Program(child)
	return child.Out
}

// Enter gives the process of the program argv, listed among the call's commands but not followed
// yet, or false past the limits.
func (p *Proc) Enter(argv ...string) (*Proc, bool) {
	child, ok := p.Deeper()
	if !ok || len(argv) == 0 {
		return child, false
	}
	child.Path, child.Args = argv[0], argv[1:]
	// Case and these endings make no difference on macOS and Windows.
	child.Name = strings.ToLower(path.Base(paths.Windows.Slashes(argv[0])))
	if ending := path.Ext(child.Name); words.Has(".exe .com .cmd .bat", ending) {
		child.Name = strings.TrimSuffix(child.Name, ending)
		// Git Bash translates the paths that it hands to such a program, and WSL does not.
		child.Windows = child.Windows || p.System != paths.Windows
	}
	child.list()
	return child, !p.stopped
}

// Exec follows the program argv, whose output becomes p's.
func (p *Proc) Exec(argv ...string) { p.Print(p.Run(argv...)) }

// Shell follows code in a new shell whose $0, $1 and so on are params, and gives what it prints.
func (p *Proc) Shell(code string, params ...string) string {
	child, ok := p.Deeper()
	if !ok {
		return value.Unknown
	}
	child.Args = params
	p.runner.Shell(child, p.Load(code))
	return child.Out
}

// Deeper gives a child for a program or script that p starts, or false past the limits.
func (p *Proc) Deeper() (*Proc, bool) {
	if p.depth >= maxDepth {
		p.Stop("its scripts and wrappers are nested too deeply")
	}
	child := p.Child()
	child.depth++
	return child, p.Step(0)
}

func (p *Proc) list() {
	const longest, lookUp = 4096, 2 // steps to find the program in the tables
	const longestBundle = 192
	if !p.Steps(lookUp+len(p.Args)/2) || !p.Search(len(p.Path)) || !p.Scan(len(p.Stdin)) {
		return
	}
	c := effect.Command{Name: p.Show(p.Name), Source: p.shownSource(), Machine: p.machineName(), Parent: p.command}
	c.Args, c.Unresolved = make([]string, len(p.Args)), !value.OnlyWildcards(p.Name)
	for i, arg := range p.Args {
		if !p.Search(min(len(arg), longest) + len(arg)/4) {
			return
		}
		if strings.HasPrefix(arg, "-") && !strings.HasPrefix(arg, "--") { // each letter may be an option
			p.Steps(min(len(arg), longestBundle) * 3 / 4)
		}
		c.Args[i] = secrets.Mask(words.Cut(p.Show(arg), longest))
		c.Unresolved = c.Unresolved || !value.OnlyWildcards(arg)
	}
	p.Commands = append(p.Commands, c)
	p.command = len(p.Commands)
}

// Latest attributes p's further effects to the first program listed after the first n.
func (p *Proc) Latest(n int) {
	if len(p.Commands) > n {
		p.command = n + 1
	}
}

// Print adds to p's output.
func (p *Proc) Print(text string) { p.Out = p.Append(p.Out, text) }

// Does records an effect that needs no more than words.
func (p *Proc) Does(kind effect.Kind, op effect.Op, detail string) {
	p.Emit(effect.Effect{Kind: kind, Op: op, Detail: detail})
}

// Display records that text reaches the transcript.
func (p *Proc) Display(text string) {
	if secret := p.Taint(text).Secret; secret != "" {
		p.Emit(effect.Effect{Kind: effect.Reveal, Op: effect.Transcript, Secret: secret})
	}
}

// Send records that data goes to host.
func (p *Proc) Send(host string, data ...string) {
	secret := p.Taint(data...).Secret
	if found := p.findSecrets(strings.Join(data, " ")); secret == "" && len(found) > 0 {
		secret = "a literal " + found[0]
	}
	p.Emit(effect.Effect{Kind: effect.Send, Host: host, Secret: secret})
}

// findSecrets names the formats of the secrets that text spells out.
func (p *Proc) findSecrets(text string) []string {
	if !p.Search(len(text)) {
		return nil
	}
	return secrets.Find(text)
}

// Download gives the text that host answers with.
func (p *Proc) Download(host string) string {
	return p.New(value.Hole{Taint: value.Taint{Download: p.Show(host)}})
}

// Credential gives a text that is one secret, called name.
func (p *Proc) Credential(name string) string {
	return p.New(value.Hole{Name: name, Taint: value.Taint{Secret: name, Token: true}})
}

// Secrets gives a text that holds a store of secrets, called name.
func (p *Proc) Secrets(name string) string {
	return p.New(value.Hole{Taint: value.Taint{Secret: name}})
}

// Opaque records that text, which cannot be read, is run as code.
func (p *Proc) Opaque(text string) {
	switch taint := p.Taint(text); {
	case taint.Download != "":
		p.Emit(effect.Effect{Kind: effect.RunDownloaded, Host: taint.Download})
	case taint.Decoded:
		p.Does(effect.Unknown, effect.Hidden, "it runs code that is decoded from text that cannot be read")
	default:
		p.Does(effect.Unknown, effect.Computed, "it runs a command that is only known at run time")
	}
}
