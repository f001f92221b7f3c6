package shell

import (
	"strings"

	"github.com/belay-hooks/belay/intel/internal/args"
	"github.com/belay-hooks/belay/intel/internal/proc"
	"github.com/belay-hooks/belay/intel/internal/value"
)

// options are the shell's switches that bear on what a command does or shows.
type options struct {
	errexit, nounset bool
	xtrace, verbose  bool
	anyCaseMatch     bool // case and [[ ignore letter case
	globbing         value.Globbing
}

// or merges the options of two paths into those under which more may happen.
func (o options) or(b options) options {
	return options{
		errexit: o.errexit && b.errexit, nounset: o.nounset && b.nounset,
		xtrace: o.xtrace || b.xtrace, verbose: o.verbose || b.verbose, anyCaseMatch: o.anyCaseMatch || b.anyCaseMatch,
		globbing: value.Globbing{Dots: o.globbing.Dots || b.globbing.Dots, AnyCase: o.globbing.AnyCase || b.globbing.AnyCase},
	}
}

// turn sets an option by its long name in bash or zsh. The latter ignores case and underscores,
// and takes a leading "no" for the opposite.
func (o *options) turn(name string, on bool) {
	name = strings.ToLower(strings.ReplaceAll(name, "_", ""))
	if rest, ok := strings.CutPrefix(name, "no"); ok && name != "nounset" {
		name, on = rest, !on
	}
	switch name {
	case "errexit":
		o.errexit = on
	case "nounset":
		o.nounset = on
	case "unset":
		o.nounset = !on
	case "xtrace":
		o.xtrace = on
	case "verbose":
		o.verbose = on
	case "dotglob", "globdots":
		o.globbing.Dots = on
	case "caseglob":
		o.globbing.AnyCase = !on
	case "casematch":
		o.anyCaseMatch = !on
	}
}

// setOptions follows set.
func (sh *shell) setOptions(argv []string, st *state) {
	if len(argv) == 0 {
		sh.print(st, sh.p.Secrets(proc.Environment))
	}
	for i := 0; i < len(argv); i++ {
		arg := argv[i]
		if arg == "--" {
			sh.set(st, "@", argv[i+1:]...)
			return
		}
		if !strings.HasPrefix(arg, "-") && !strings.HasPrefix(arg, "+") {
			sh.set(st, "@", argv[i:]...)
			return
		}
		for _, letter := range arg[1:] {
			name := ""
			switch letter {
			case 'e':
				name = "errexit"
			case 'u':
				name = "nounset"
			case 'x':
				name = "xtrace"
			case 'v':
				name = "verbose"
			case 'o':
				i++
				name = item(argv, i)
			}
			st.turn(name, arg[0] == '-')
		}
	}
}

// switchOptions follows bash's shopt, and zsh's setopt and unsetopt.
func switchOptions(builtin string, argv []string, st *state) {
	line := args.Parse(argv, "")
	if builtin == "shopt" && !line.Has("-s -u") {
		return
	}
	for _, name := range line.Operands {
		st.turn(name, builtin == "setopt" || builtin == "shopt" && line.Has("-s"))
	}
}

// trace shows texts as "set -x" does.
func (sh *shell) trace(st *state, texts ...string) {
	if st.xtrace && !sh.p.Muted {
		for _, text := range texts {
			sh.p.Display(text)
		}
	}
}
