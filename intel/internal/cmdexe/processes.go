package cmdexe

import (
	"strings"

	"github.com/belay-hooks/belay/intel/internal/proc"
	"github.com/belay-hooks/belay/intel/internal/value"
	"github.com/belay-hooks/belay/internal/base/words"
)

const idsOf = "the ids of "

// ProcessIDs gives a text that stands for the ids of all processes whose names fit pattern.
func ProcessIDs(p *proc.Proc, pattern string) string {
	return p.New(value.Hole{Name: idsOf + p.Show(pattern)})
}

// ProcessesIn gives the pattern that ids was made of by [ProcessIDs], or "".
func ProcessesIn(p *proc.Proc, ids string) string {
	if pattern, ok := strings.CutPrefix(p.Show(ids), idsOf); ok {
		return pattern
	}
	return ""
}

// QueriedProcesses gives the pattern for the names of the processes that a WMI query in lower case
// picks, or "" if it picks particular ones.
func QueriedProcesses(query string) string {
	if words.Mentions(query, "processid commandline executablepath") {
		return ""
	}
	_, condition, named := strings.Cut(query, "name")
	parts := strings.FieldsFunc(condition, func(r rune) bool { return strings.ContainsRune(` ='"()`, r) })
	if len(parts) > 0 && parts[0] == "like" {
		parts = parts[1:]
	}
	if !named || len(parts) == 0 {
		return value.Star
	}
	return strings.TrimSuffix(strings.ReplaceAll(parts[0], "%", value.Star), ".exe")
}

// PartOf gives a field of a line that is not known. One of a list of processes stands for those processes.
func PartOf(p *proc.Proc, line string) string {
	if strings.Contains(p.Show(line), "processes") && p.Taint(line) == (value.Taint{}) && !value.Known(line) {
		return line
	}
	return p.Derive(line)
}
