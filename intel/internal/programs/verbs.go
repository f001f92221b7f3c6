package programs

import (
	"slices"
	"strings"

	"github.com/belay-hooks/belay/intel/effect"
	"github.com/belay-hooks/belay/intel/internal/args"
	"github.com/belay-hooks/belay/intel/internal/proc"
	"github.com/belay-hooks/belay/internal/base/words"
)

// tool lists the verbs with a known effect of one or more programs.
type tool struct {
	names    list
	prefixes list  // for names that end in a version or a variant
	valued   list  // options that take a value, which is then no word of a verb and no option
	switches list  // options that take none
	slashes  bool  // its options are written /name:value, in any letter case; rows spell them --name
	lax      bool  // it skips options that it does not know, so only its own --dry-run counts
	harmless forms // beside the usual dry runs, the command lines in which no verb takes effect
	service  bool  // it is the client of a hosted service, so onlyLooks is harmless too
	verbs    []verb
}

// verb gives an effect to command lines. Of a tool's verbs, the first that fits counts.
type verb struct {
	when   forms
	does   outcome
	detail string                           // completes "would ..."
	unless func(*proc.Proc, args.Line) bool // an excuse that no form can express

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
	rewindsWork
	discardsWork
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
	rewindsWork:     {kind: effect.Destroy, op: effect.WorkTree},
	unguards:        {kind: effect.Unguard},
}

// isDryRun recognises the options with which most programs do nothing.
func isDryRun(line args.Line) bool {
	// Shorter abbreviations are more likely those of another option, such as --profile.
	line.Options = slices.DeleteFunc(slices.Clone(line.Options), func(o args.Option) bool {
		return !strings.Contains(o.Word, "dry") && !words.Has("--help -help --what-if --no-act --simulate --pretend", o.Word)
	})
	return line.Surely("--help -help --dry-run -dry-run --dryrun --dry_run --what-if --no-act --simulate --pretend")
}

var asksForHelp = forms{{words: steps{{"help", "version"}}}}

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
	style := styleOf(p.Name)
	style.Switches = t.switches
	argv := p.Args
	if t.slashes {
		argv = slashOptions(argv)
	}
	given := spellOutCommand(p.Name, style.Parse(argv, spaced(t.valued)))
	if t.doesNothing(p, given) {
		return
	}
	// Options from the environment may add an effect. They excuse none, since not every subcommand reads them.
	line := given
	if more := terraformOptions(p); len(more) > 0 {
		line = style.Parse(slices.Concat(argv, more), spaced(t.valued))
	}
	for i := range t.verbs {
		v := &t.verbs[i]
		end := v.when.find(line, v.does == harmless)
		if end < 0 {
			continue
		}
		looks := asksForHelp.excuse(given, end) || t.harmless.excuse(given, end) || t.service && onlyLooks.excuse(given, end)
		if excused := looks || v.unless != nil && v.unless(p, line); !excused {
			v.emit(p, line.From(end))
		}
		return
	}
}

func (t *tool) doesNothing(p *proc.Proc, line args.Line) bool {
	onlyVersion := len(p.Args) == 1 && words.Has("--version -V", p.Args[0])
	// Elsewhere in a line, -h is as likely to name a host.
	endsInHelp := last(p.Args) == "-h" && line.Has("-h") && !words.Has("shutdown halt reboot poweroff", p.Name)
	if t.lax {
		return onlyVersion || endsInHelp || line.Surely("--help --dry-run")
	}
	return onlyVersion || endsInHelp || isDryRun(line)
}

// emit records what the verb does to the objects that follow it.
func (v *verb) emit(p *proc.Proc, objects []string) {
	switch v.does {
	case harmless:
	case printsSecret:
		p.Print(p.Credential(v.detail))
	case discardsWork:
		discardWork(p, v.detail, objects)
	default:
		p.Does(outcomes[v.does].kind, outcomes[v.does].op, v.detail)
	}
}
