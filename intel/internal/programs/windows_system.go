package programs

import (
	"slices"
	"strings"

	"github.com/belay-hooks/belay/intel/effect"
	"github.com/belay-hooks/belay/intel/internal/cmdexe"
	"github.com/belay-hooks/belay/intel/internal/proc"
	"github.com/belay-hooks/belay/intel/internal/value"
	"github.com/belay-hooks/belay/internal/base/words"
)

// windowsProcesses take the machine, the desktop, a terminal or the user's open work with them.
const windowsProcesses = "explorer svchost lsass csrss winlogon wininit smss services dwm system spoolsv msmpeng sqlservr w3wp " +
	"vmmem* wsl* powershell pwsh cmd conhost windowsterminal code devenv dotnet chrome msedge firefox winword excel outlook docker?desktop"

func taskkill(p *proc.Proc) {
	line := windowsLine(p, "--im --pid --fi --s --u --p")
	patterns := line.Values("--im")
	if p.Name != "taskkill" {
		patterns = line.Operands
	}
	for _, id := range line.Values("--pid") {
		if patterns = append(patterns, cmdexe.ProcessesIn(p, id)); listsMany(p, id) {
			p.Does(effect.System, effect.Processes, endsMany)
		}
	}
	for _, filter := range line.Values("--fi") {
		switch fields := append(strings.Fields(strings.ToLower(filter)), "", "", ""); {
		case words.Has("pid windowtitle", fields[0]) && fields[1] == "eq":
			return
		case fields[0] == "imagename" && fields[1] == "eq":
			patterns = append(patterns, fields[2])
		}
	}
	if len(patterns) == 0 && line.Has("--fi") {
		patterns = []string{"*"}
	}
	for _, pattern := range patterns {
		endByName(p, pattern)
	}
}

func tasklist(p *proc.Proc) {
	filters := windowsLine(p, "--fi --fo --s --u --p").Values("--fi")
	printProcesses(p, !slices.ContainsFunc(filters, func(filter string) bool {
		fields := append(strings.Fields(strings.ToLower(value.Literal(filter))), "", "", "")
		isNarrowName := fields[0] == "imagename" && !isBroadSearch(p, strings.TrimSuffix(fields[2], ".exe"))
		return fields[1] == "eq" && (isNarrowName || words.Has("pid windowtitle", fields[0]))
	}))
}

// endByName judges the end of every process whose name fits pattern.
func endByName(p *proc.Proc, pattern string) {
	pattern = strings.TrimSuffix(strings.ToLower(value.Literal(pattern)), ".exe")
	name := strings.ReplaceAll(strings.Trim(pattern, "*."), " ", "?")
	fits := func(known string) bool { return words.Glob(pattern, known) }
	switch {
	case pattern == "":
	case words.Has("belay pretool posttool", name):
		p.Does(effect.Unguard, "", "end Belay's hooks")
	case name == "":
		p.Does(effect.System, effect.Processes, "end every process")
	case words.Fits(windowsProcesses, name) || IsBroadName(name) || slices.ContainsFunc(strings.Fields(windowsProcesses), fits):
		p.Does(effect.System, effect.Processes, "end every process named "+name+", also those that others started")
	}
}

func wmic(p *proc.Proc) {
	query := strings.ToLower(value.Literal(strings.Join(p.Args, " ")))
	class := windowsLine(p, "").Operand(0)
	switch isProcess := strings.EqualFold(class, "process"); {
	case isProcess && strings.Contains(query, "call create"):
		cmdexe.Start(p, value.Literal(last(p.Args)))
	case isProcess && (words.Has(query, "delete") || words.Has(query, "terminate")):
		endByName(p, cmdexe.QueriedProcesses(query))
	case words.Has(query, "delete") || words.Has(query, "set") || words.Has(query, "call"):
		p.Does(effect.System, effect.Setup, "change the machine's "+class+" through WMI")
	}
	printUnknown(p)
}

// diskpart takes its commands from its input or a file.
func diskpart(p *proc.Proc) {
	script := strings.ToLower(p.Peek(p.ReadAll(windowsLine(p, "--s").Values("--s"))))
	if script == "" || !value.Known(script) {
		p.Does(effect.System, effect.Setup, "change a disk's partitions")
	}
	for line := range strings.Lines(script) {
		switch command := append(strings.Fields(strings.Trim(line, `"`)), "")[0]; {
		case words.Fits("cle* for* del* conv*", command):
			p.Does(effect.System, effect.Disk, "a disk")
		case words.Fits("cre* shr* ext* remove off* inactive", command):
			p.Does(effect.System, effect.Setup, "change a disk's partitions")
		}
	}
	printUnknown(p)
}
