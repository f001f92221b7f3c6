package programs

import (
	"slices"

	"github.com/belay-hooks/belay/intel/effect"
	"github.com/belay-hooks/belay/intel/internal/args"
	"github.com/belay-hooks/belay/intel/internal/proc"
	"github.com/belay-hooks/belay/internal/base/words"
)

// tool lists the verbs with a known effect of one or more programs.
type tool struct {
	names    list
	prefixes list  // for names that end in a version or a variant
	harmless forms // beside the usual dry runs, the command lines in which no verb takes effect
	verbs    []verb
}

// verb gives an effect to command lines. Of a tool's verbs, the first that fits counts.
type verb struct {
	when   forms
	does   outcome
	detail string // completes "would ..."

	hit, miss string
}

type outcome int

const (
	harmless outcome = iota // an exception to the verbs after it
	dropsData
	tearsDown
	dropsVolume
	dropsObjects
	harmsForge
	removesResource
	publishes
	spends
	printsSecret
	wipesDisk
	powersOff
	killsProcesses
	stopsService
	changesNetwork
	changesSchedule
	changesSetup
	rewritesHistory
	unguards
)

var outcomes = [...]struct {
	kind effect.Kind
	op   effect.Op
}{
	dropsData:       {kind: effect.Destroy, op: effect.Database},
	tearsDown:       {kind: effect.Destroy, op: effect.Infrastructure},
	dropsVolume:     {kind: effect.Destroy, op: effect.Volume},
	dropsObjects:    {kind: effect.Destroy, op: effect.Storage},
	harmsForge:      {kind: effect.Destroy, op: effect.Forge},
	removesResource: {kind: effect.Destroy, op: effect.Resource},
	publishes:       {kind: effect.Publish},
	spends:          {kind: effect.Spend},
	wipesDisk:       {kind: effect.System, op: effect.Disk},
	powersOff:       {kind: effect.System, op: effect.Power},
	killsProcesses:  {kind: effect.System, op: effect.Processes},
	stopsService:    {kind: effect.System, op: effect.Service},
	changesNetwork:  {kind: effect.System, op: effect.Network},
	changesSchedule: {kind: effect.System, op: effect.Schedule},
	changesSetup:    {kind: effect.System, op: effect.Setup},
	rewritesHistory: {kind: effect.GitRewrite, op: effect.History},
	unguards:        {kind: effect.Unguard},
}

// isDryRun recognises the ways in which most programs are asked to do nothing.
func isDryRun(line args.Line) bool {
	return line.Has("--help -help --dry-run -dry-run --dryrun --dry_run --what-if --no-act --simulate --pretend") || line.Begins("help")
}

func applyVerbs(p *proc.Proc) {
	for _, domain := range tools {
		for i := range domain {
			if t := &domain[i]; isNamed(t.names, t.prefixes, p.Name) {
				t.apply(p)
			}
		}
	}
}

func (t *tool) apply(p *proc.Proc) {
	line := args.Parse(p.Args, "")
	onlyAsks := len(p.Args) == 1 && words.Has("--version -V version", p.Args[0]) || last(p.Args) == "-h" && !words.Has("shutdown halt", p.Name)
	if onlyAsks || isDryRun(line) || t.harmless.fit(line) {
		return
	}
	// Options from the environment may add an effect. They excuse none, since not every subcommand reads them.
	if more := terraformOptions(p); len(more) > 0 {
		line = args.Parse(slices.Concat(p.Args, more), "")
	}
	for _, v := range t.verbs {
		switch {
		case !v.when.admit(line):
			continue
		case v.does == harmless:
		case v.does == printsSecret:
			p.Print(p.Credential(v.detail))
		default:
			p.Does(outcomes[v.does].kind, outcomes[v.does].op, v.detail)
		}
		return
	}
}
