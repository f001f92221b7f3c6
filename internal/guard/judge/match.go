package judge

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/belay-hooks/belay/event"
	"github.com/belay-hooks/belay/intel/effect"
	"github.com/belay-hooks/belay/internal/base/files"
	"github.com/belay-hooks/belay/internal/state/config"
)

// matcher is an own rule, set against one case.
//
// A rule that tightens is matched loosely and one that relaxes strictly, so that doubt holds a call.
type matcher struct {
	config.Rule
	*Case
	paths pathSet
}

// match reports false for a rule that is about another project, tool or command line.
func (j Judge) match(r config.Rule, c *Case) (matcher, bool) {
	if len(r.Projects) > 0 && !j.paths(r.Projects, "/").has(files.Resolve(j.project)) {
		return matcher{}, false
	}
	if r.Tool != "" && !matchName(r.Tool, c.Call.Tool.Name) && !matchName(r.Tool, toolName(c.Call.Tool)) && !names(r.Tool, c.Call.Tool) {
		return matcher{}, false
	}
	if r.Command != "" && strings.TrimSpace(r.Command) != strings.TrimSpace(c.Call.Tool.Command) {
		return matcher{}, false
	}
	if r.Origin.Layer == config.Project {
		return matcher{r, c, j.paths(r.Paths, filepath.Dir(r.Origin.Name))}, true
	}
	return matcher{r, c, j.inProject(r.Paths)}, true
}

// ProjectOf gives a folder in which a rule applies: the judge's own project, where it can.
func (j Judge) ProjectOf(r config.Rule) string {
	projects := j.paths(r.Projects, "/")
	if len(projects) == 0 || projects.has(files.Resolve(j.project)) {
		return j.project
	}
	if found, _ := doublestar.FilepathGlob(projects[0]); len(found) > 0 {
		return found[0]
	}
	return filepath.FromSlash(projects[0])
}

// toolName spells an MCP tool alike for every host.
func toolName(t event.Tool) string {
	if t.Kind == event.MCP && t.Server != "" {
		return "mcp__" + t.Server + "__" + t.Method
	}
	return t.Name
}

// reaches reports whether a rule that tightens applies to an effect.
func (m matcher) reaches(e effect.Effect) bool {
	return m.ofKind(e) &&
		(m.Program == "" || slices.ContainsFunc(m.lineage(e), m.runsWith)) &&
		(len(m.Paths) == 0 || m.paths.touches(e) || m.discards(e)) &&
		(len(m.Hosts) == 0 || m.onHost(e)) &&
		(len(m.Branches) == 0 || m.mayBeOnBranch(e)) &&
		m.inContext(e.Command, true)
}

func (m matcher) onHost(e effect.Effect) bool {
	return slices.ContainsFunc(m.Hosts, func(host string) bool { return matchName(host, e.Host) || matchName(host, e.Machine) })
}

// discards reports whether git would drop the changes to a file among the rule's paths.
func (m matcher) discards(e effect.Effect) bool {
	return e.Kind == effect.GitDiscard && e.Op == effect.WorkTree && slices.ContainsFunc(m.Files, m.paths.has)
}

// excuses reports whether a rule that relaxes applies to the whole of an effect.
func (m matcher) excuses(e effect.Effect) bool {
	named := len(m.Hosts) > 0
	if named && !m.onHost(e) {
		return false
	}
	// A path or a command that is fine here may not be on another machine.
	here := func(machine string) bool { return machine == "" || named }
	return m.ofKind(e) &&
		(m.Program == "" || slices.ContainsFunc(m.lineage(e), func(c effect.Command) bool { return here(c.Machine) && m.runsExactly(c) })) &&
		(len(m.Paths) == 0 || here(e.Machine) && m.paths.covers(e)) &&
		(len(m.Branches) == 0 || m.onBranch(e)) &&
		m.inContext(e.Command, false)
}

func (m matcher) ofKind(e effect.Effect) bool {
	return len(m.Effects) == 0 || slices.Contains(m.Effects, string(e.Kind))
}

// lineage gives the program that has an effect, then each one that led to it.
func (c *Case) lineage(e effect.Effect) []effect.Command {
	var line []effect.Command
	for at := e.Command; at > 0; at = line[len(line)-1].Parent {
		line = append(line, c.Report.Commands[at-1])
	}
	return line
}

func (m matcher) named(c effect.Command) bool {
	// Case is ignored, as the file systems of macOS and Windows do.
	name := m.Program[strings.LastIndexByte(m.Program, '/')+1:]
	return matchName(name, c.Name) || matchName(name, c.Name+".exe")
}

// runsWith reports whether a command has each of the rule's arguments, in any order.
func (m matcher) runsWith(c effect.Command) bool {
	given := func(want string) bool {
		return want == anyArguments || slices.ContainsFunc(c.Args, func(arg string) bool { return spells(want, arg) }) || givenApart(want, c.Args)
	}
	// Several arguments are often written in one pair of quotes.
	return m.named(c) && all(m.Args, func(want string) bool {
		return given(want) || strings.TrimSpace(want) != "" && all(strings.Fields(want), given)
	})
}

func all[T any](items []T, test func(T) bool) bool {
	return !slices.ContainsFunc(items, func(item T) bool { return !test(item) })
}

// spells reports whether arg is want, or holds that option: -f in -rf, --force in --force=yes.
func spells(want, arg string) bool {
	if name, _, found := strings.Cut(arg, "="); matchWord(want, arg) || found && name != "" && name[0] == '-' && matchWord(want, name) {
		return true
	}
	if _, value, found := strings.Cut(arg, "="); found && arg[0] == '-' && matchWord(want, value) {
		return true
	}
	return len(want) == 2 && isBundle(want) && isBundle(arg) && strings.Contains(arg[1:], want[1:])
}

// givenApart finds -rf in "-r -f" or "-fr", and --env=prod in "--env prod".
func givenApart(want string, args []string) bool {
	if name, value, found := strings.Cut(want, "="); found {
		i := slices.Index(args, name)
		return i >= 0 && i+1 < len(args) && matchWord(value, args[i+1])
	}
	return isBundle(want) && !strings.ContainsFunc(want[1:], func(letter rune) bool {
		return !slices.ContainsFunc(args, func(arg string) bool { return isBundle(arg) && strings.ContainsRune(arg[1:], letter) })
	})
}

// isBundle knows short options. Anything longer is more likely one option, as in -auto-approve.
func isBundle(arg string) bool {
	return len(arg) >= 2 && len(arg) <= 5 && arg[0] == '-' && !strings.ContainsAny(arg[1:], "-=")
}

// anyArguments stands for any number of arguments, in a rule's args.
const anyArguments = "..."

// runsExactly reports whether a command has the rule's arguments, in order, and no others.
// An argument that is only known when it runs could be any.
func (m matcher) runsExactly(c effect.Command) bool {
	if !m.named(c) || m.Args != nil && c.Unresolved {
		return false
	}
	// Several arguments may share a pair of quotes, but not where a space may be part of a file's name.
	apart := func() []string { return strings.Fields(strings.Join(m.Args, " ")) }
	return m.Args == nil || sameArguments(m.Args, c.Args) || len(m.Paths) == 0 && !slices.Contains(m.Args, "") && sameArguments(apart(), c.Args)
}

func sameArguments(want, args []string) bool {
	// After a mismatch it is enough to let the latest "..." take one more argument.
	w, a, resumeW, resumeA := 0, 0, -1, 0
	for a < len(args) {
		switch {
		case w < len(want) && want[w] == anyArguments:
			w++
			resumeW, resumeA = w, a
		case w < len(want) && matchWord(want[w], args[a]):
			w, a = w+1, a+1
		case resumeW >= 0:
			resumeA++
			w, a = resumeW, resumeA
		default:
			return false
		}
	}
	return !slices.ContainsFunc(want[w:], func(rest string) bool { return rest != anyArguments })
}
