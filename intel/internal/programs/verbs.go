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
	names string
	// harmless holds patterns, beside the usual dry runs, under which no verb takes effect.
	harmless string
	verbs    []verb
}

// verb gives an effect to the command lines that fit its patterns: see [args.Line.Fits].
type verb struct {
	patterns string
	does     outcome
	detail   string // completes "would ..."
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
	dropsData:       {effect.Destroy, effect.Database},
	tearsDown:       {effect.Destroy, effect.Infrastructure},
	dropsVolume:     {effect.Destroy, effect.Volume},
	dropsObjects:    {effect.Destroy, effect.Storage},
	harmsForge:      {effect.Destroy, effect.Forge},
	removesResource: {effect.Destroy, effect.Resource},
	publishes:       {effect.Publish, ""},
	spends:          {effect.Spend, ""},
	wipesDisk:       {effect.System, effect.Disk},
	powersOff:       {effect.System, effect.Power},
	killsProcesses:  {effect.System, effect.Processes},
	stopsService:    {effect.System, effect.Service},
	changesNetwork:  {effect.System, effect.Network},
	changesSchedule: {effect.System, effect.Schedule},
	changesSetup:    {effect.System, effect.Setup},
	rewritesHistory: {effect.GitRewrite, effect.History},
	unguards:        {effect.Unguard, ""},
}

// dryRuns are the ways in which most programs are asked to do nothing.
const dryRuns = "--help|-help|--dry-run|-dry-run|--dryrun|--dry_run|--what-if|--no-act|--simulate|--pretend; help"

func applyVerbs(p *proc.Proc) {
	for _, domain := range tools {
		for _, t := range domain {
			if isNamed(t.names, p.Name) {
				t.apply(p)
			}
		}
	}
}

func (t tool) apply(p *proc.Proc) {
	line := args.Parse(p.Args, "")
	onlyAsks := len(p.Args) == 1 && words.Has("--version -V version", p.Args[0]) || last(p.Args) == "-h" && !words.Has("shutdown halt", p.Name)
	if onlyAsks || line.Fits(dryRuns) || t.harmless != "" && line.Fits(t.harmless) {
		return
	}
	// Options from the environment may add an effect. They excuse none, since not every subcommand reads them.
	if more := terraformOptions(p); len(more) > 0 {
		line = args.Parse(slices.Concat(p.Args, more), "")
	}
	for _, v := range t.verbs {
		switch {
		case !line.Fits(v.patterns):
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
