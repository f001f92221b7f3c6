package policy

import (
	"github.com/belay-hooks/belay/event"
	"github.com/belay-hooks/belay/intel/effect"
)

// Rule is one reason to object to a call. Its examples are tests, run in a project that has
// uncommitted work, a stash, an unmerged branch, build output and an ignored .env.
type Rule struct {
	ID       string
	Decision event.Decision
	Summary  string
	Instead  string
	Holds    []string // shell commands that it must hold
	Passes   []string // look-alikes, and the safer way, which must pass

	// A rule with a kind applies to every effect of that kind and op.
	kind effect.Kind
	op   effect.Op
}

var rules = []*Rule{
	&wipeHome, &wipeSystem, &wipeWorkspace, &wipeGit, &wipeDisk, &forkBomb, &secretSend, &guardOff,
	&deleteNamed, &deleteWork, &deleteIgnored, &deleteOutside, &deleteUnknown,
	&overwriteOutside, &writeStartUp, &writeSystem, &writeGit, &changeModes,
	&gitDiscardFile, &gitDiscardTree, &gitClean, &gitDropStash, &gitDropBranch, &gitRecovery, &gitRewriteHistory,
	&discardWork, &gitForcePush, &gitProtectedBranch, &gitDeleteRemote,
	&destroyDatabase, &destroyInfrastructure, &destroyVolume, &destroyStorage, &destroyForge, &destroyResource, &publish, &spend,
	&systemPower, &systemProcesses, &systemService, &systemNetwork, &systemSchedule, &systemSetup,
	&secretReveal, &secretCommit, &secretInFile, &guardSettings,
	&runDownloaded, &runHidden, &shellUnparsed, &analysisLimit, &interactiveShell, &unknownEffect, &untrustedHost,
}

// Rules lists the built-in rules, denials first.
func Rules() []Rule {
	all := make([]Rule, len(rules))
	for i, r := range rules {
		all[i] = *r
	}
	return all
}
