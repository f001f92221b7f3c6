package judge

import (
	"bytes"
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/belay-hooks/belay/event"
	"github.com/belay-hooks/belay/intel/effect"
	"github.com/belay-hooks/belay/internal/base/fields"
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
	top   func() string // where a relative folder starts
}

// match reports false for a rule that is about another project, tool or command line.
func (j Judge) match(r config.Rule, c *Case) (matcher, bool) {
	if len(r.Projects) > 0 && !j.paths(r.Projects, "/").has(files.Resolve(j.project)) {
		return matcher{}, false
	}
	if !isAbout(r, c.Call.Tool) {
		return matcher{}, false
	}
	m := matcher{Rule: r, Case: c}
	if r.Origin.Layer == config.Project {
		dir := files.Resolve(filepath.Dir(r.Origin.Name))
		m.paths, m.top = j.paths(r.Paths, dir), func() string { return dir }
	} else {
		m.paths, m.top = j.inProject(r.Paths), j.Top
	}
	return m, true
}

// isAbout checks the keys that speak of a call as a whole.
func isAbout(r config.Rule, tool event.Tool) bool {
	sameTool := r.Tool == "" || matchName(r.Tool, tool.Name) || matchName(r.Tool, toolName(tool)) || names(r.Tool, tool)
	sameLine := r.Command == "" || strings.TrimSpace(r.Command) == strings.TrimSpace(tool.Command)
	return sameTool && sameLine && (r.Input == "" || canonicalJSON([]byte(r.Input)) == canonicalJSON(tool.Input))
}

// canonicalJSON is the same for texts that differ only in white space and the order of their keys.
func canonicalJSON(text []byte) string {
	if len(text) == 0 {
		return "{}"
	}
	var value any
	decoder := json.NewDecoder(bytes.NewReader(text))
	if decoder.UseNumber(); decoder.Decode(&value) != nil {
		return string(text)
	}
	return string(fields.JSON(value))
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
		m.mayBeInContext(e.Command)
}

func (m matcher) onHost(e effect.Effect) bool {
	name := strings.TrimSuffix(e.Host, ".") // which the resolver ignores
	return slices.ContainsFunc(m.Hosts, func(host string) bool { return matchName(host, name) || matchName(host, e.Machine) })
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
		m.inContext(e.Command)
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
