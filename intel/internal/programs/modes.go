package programs

import (
	"slices"
	"strconv"
	"strings"

	"github.com/belay-hooks/belay/intel/effect"
	"github.com/belay-hooks/belay/intel/internal/proc"
)

func changeMode(p *proc.Proc) {
	// A mode such as -x or -i looks like an option.
	var mode string
	argv := slices.DeleteFunc(slices.Clone(p.Args), func(arg string) bool {
		isMode := mode == "" && len(arg) > 1 && arg[0] == '-' && strings.Trim(arg[1:], "rwxsti") == "" && p.Name != "setfacl"
		if isMode {
			mode = arg
		}
		return isMode
	})
	line := styleOf(p.Name).Parse(argv, "-m -x --reference --modify")
	targets := line.Operands
	if mode == "" && !line.Has("--reference") && p.Name != "setfacl" {
		mode, targets = line.Operand(0), line.From(1)
	}
	var op effect.Op
	if p.Name == "chmod" {
		op = modeOp(mode)
	}
	for _, word := range targets {
		p.ChangeMode(word, op, line.Has("-R --recursive"))
	}
}

func modeOp(mode string) effect.Op {
	if bits, err := strconv.ParseUint(mode, 8, 16); err == nil {
		switch {
		case bits&0o4002 != 0 && bits&0o1000 == 0:
			return effect.OpenUp
		case bits&0o400 == 0:
			return effect.LockOut
		case bits&0o077 == 0:
			return effect.Tighten
		}
		return ""
	}
	var op effect.Op
	for clause := range strings.SplitSeq(mode, ",") {
		at := strings.IndexAny(clause, "+-=")
		if at < 0 {
			continue
		}
		who, grants, bits := clause[:at], clause[at] != '-', clause[at+1:]
		owner := who == "" || strings.ContainsAny(who, "ua")
		switch {
		case grants && (strings.Contains(bits, "w") && strings.ContainsAny(who, "oa") || strings.Contains(bits, "s") && owner):
			return effect.OpenUp
		case owner && (!grants && strings.Contains(bits, "r") || grants && bits == ""):
			return effect.LockOut
		case !grants && !owner:
			op = effect.Tighten
		}
	}
	return op
}
