package dashclaw

import (
	"strings"

	"github.com/belay-hooks/belay/event"
	"github.com/belay-hooks/belay/intel"
	"github.com/belay-hooks/belay/intel/effect"
)

// cmdlets are graded by their whole names, and all others by their verbs.
var cmdlets = []family{
	{
		grade: &gradeDestructive, example: "del notes.txt",
		names: []string{
			"rm", "rmdir", "del", "erase", "rd", "ri", "format-volume", "invoke-expression",
		},
	},
	{
		grade: &gradeNetwork, example: "Test-Connection db",
		names: []string{
			"invoke-webrequest", "invoke-restmethod", "test-connection", "test-netconnection",
		},
	},
	{grade: &gradeRead, example: "Start-Sleep 1", names: []string{"start-sleep"}},
}

var cmdletVerbs = []family{
	{grade: &gradeDestructive, example: "Clear-Content a", names: []string{"remove", "clear", "uninstall", "reset", "revoke"}},
	{
		grade: &gradeRead, example: "Get-Item a",
		names: []string{
			"get", "select", "measure", "test", "compare", "format", "sort", "group", "resolve", "convertto",
			"convertfrom", "split", "join", "where", "show", "find", "search",
		},
	},
	{
		grade: &gradeWrite, example: "New-Item a",
		names: []string{
			"set", "new", "add", "copy", "move", "rename", "write", "out", "export", "import", "update", "register",
			"unregister", "publish",
		},
	},
	{grade: &gradeProcess, example: "Wait-Job 1", names: []string{"stop", "start", "restart", "suspend", "resume", "wait"}},
	{grade: &gradeSystem, example: "Enable-PSRemoting", names: []string{"enter", "enable", "disable"}},
	{grade: &gradePackage, example: "Install-Module Pester", names: []string{"install"}},
	{grade: &gradeInterpreter, example: "Invoke-Pester", names: []string{"invoke"}},
}

// gradePowerShell goes by the first word of each statement, and by the effects that are known.
func gradePowerShell(call event.Call, report *intel.Report) shellFacts {
	endsStatement := func(r rune) bool { return strings.ContainsRune(";|&\n{}()", r) }
	worst := gradeRead
	for statement := range strings.FieldsFuncSeq(strings.ToLower(call.Tool.Command), endsStatement) {
		if args := strings.Fields(statement); len(args) > 0 {
			worst = worst.or(gradeCmdlet(args[0], args[1:]))
		}
	}
	for _, e := range report.Effects {
		if e.Kind != effect.Unknown {
			worst = worst.or(gradeEffect(e, call, report))
		}
	}
	return worst.facts()
}

func gradeCmdlet(name string, args []string) grade {
	if g, ok := gradeIn(cmdlets, name); ok {
		return g
	}
	verb, _, isCmdlet := strings.Cut(name, "-")
	if !isCmdlet {
		return gradeProgram(effect.Command{Name: name, Args: args}, nil)
	}
	g, _ := gradeIn(cmdletVerbs, verb)
	return g
}
