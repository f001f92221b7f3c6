// Package programs knows what programs do. Most are rows in a table of verbs; those that work
// on files, text or other programs have a handler.
//
// The tables are literals, which cost a hook nothing at start-up. Every row has two examples, a
// hit that is held because of the row and a miss that passes: see [Examples].
package programs

import (
	"path"
	"strings"

	"github.com/belay-hooks/belay/intel/internal/proc"
	"github.com/belay-hooks/belay/intel/internal/value"
	"github.com/belay-hooks/belay/internal/base/words"
	"github.com/belay-hooks/belay/internal/host"
)

// handler follows the programs that it names.
type handler struct {
	names    list
	prefixes list // for names that end in a version or a variant
	run      func(*proc.Proc)

	hit, miss string
}

// A program's name is looked up in every domain.
var (
	handlers = [][]handler{
		windowsHandlers, fileHandlers, textHandlers, pathHandlers, archiveHandlers, networkHandlers, launchHandlers, scriptHandlers,
		taskHandlers, containerHandlers, databaseHandlers, cloudHandlers, systemHandlers, processHandlers, forgeHandlers,
	}
	tools = [][]tool{
		forgeTools, databaseTools, frameworkTools, infrastructureTools, containerTools, cloudTools, hostingTools, serviceTools,
		storageTools, secretTools, publishTools, systemTools, diskTools, firewallTools, agentTools, windowsTools, cmdletTools,
		processTools, environmentTools, versionControlTools, settingsTools,
	}
)

// Run follows the program that p names.
func Run(p *proc.Proc) {
	if !value.Known(p.Name) && !resolveName(p) {
		return
	}
	if p.Name == "cargo" && len(p.Args) > 0 && strings.HasPrefix(p.Args[0], "+") { // rustup takes the toolchain off
		p.Args = p.Args[1:]
	}
	attachContext(p)
	applyVerbs(p)
	applyOutputs(p)
	applyScaffolders(p)
	applyRunners(p)
	if strings.ContainsAny(p.Path, `/\`) && runFile(p) || unwrap(p) {
		return
	}
	for _, domain := range handlers {
		for i := range domain {
			if h := &domain[i]; isNamed(h.names, h.prefixes, p.Name) {
				h.run(p)
				return
			}
		}
	}
	if host.IsProgram(p.Name) {
		startAgent(p)
	}
	printUnknown(p)
}

// printUnknown gives the output of a program of which nothing is known. It may pass on what was
// downloaded, but a secret on its input is taken to be a login.
func printUnknown(p *proc.Proc) {
	if p.Out == "" {
		p.Print(p.New(value.Hole{Taint: value.Taint{Download: p.Taint(p.Stdin).Download}}))
	}
}

// resolveName deals with a program whose name is not literal, and reports whether it now is.
func resolveName(p *proc.Proc) bool {
	if matches := p.Glob(p.Path); len(matches) > 0 {
		p.Path, p.Name = matches[0], path.Base(matches[0])
		return true
	}
	p.Opaque(p.Path)
	bare := p.WithoutUnset(p.Path)
	switch {
	case bare == "": // such as $SUDO
		p.Exec(p.Args...)
	case bare != p.Path && value.Known(bare):
		p.Exec(append([]string{bare}, p.Args...)...)
	}
	if name := programNamedBy(p.Show(p.Path)); name != "" && len(p.Args) > 0 {
		p.Exec(append([]string{name}, p.Args...)...)
	}
	if len(p.Args) > 0 && words.Has("-rf -fr -Rf", p.Args[0]) { // only one program is called like this
		remove(p)
	}
	printUnknown(p)
	return false
}

// programNamedBy takes a variable such as $GIT or $CONDA_EXE for the program that it is called after.
func programNamedBy(variable string) string {
	parts := words.Split(variable)
	isPlain := strings.HasPrefix(variable, "$") && !strings.ContainsAny(variable, "/(")
	if isPlain && (len(parts) == 1 || len(parts) == 2 && words.Has("exe bin cmd path cli", parts[1])) {
		return parts[0]
	}
	return ""
}

func last(list []string) string {
	if len(list) == 0 {
		return ""
	}
	return list[len(list)-1]
}

func allButLast(list []string) []string { return list[:max(len(list)-1, 0)] }

// in gives p working in dir, if one is named.
func in(p *proc.Proc, dir string) *proc.Proc {
	if dir != "" {
		p.Dir = p.Abs(dir)
	}
	return p
}
