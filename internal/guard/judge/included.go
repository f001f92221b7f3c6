package judge

import (
	"slices"
	"strings"

	"github.com/belay-hooks/belay/event"
	"github.com/belay-hooks/belay/intel/effect"
	"github.com/belay-hooks/belay/internal/base/files"
	"github.com/belay-hooks/belay/internal/base/gitstate"
	"github.com/belay-hooks/belay/internal/base/words"
	"github.com/belay-hooks/belay/internal/guard/policy"
)

// holdForIncluded asks before git brings other content into a repository that holds an included
// file. That would change the policy with no write to be seen.
func (j Judge) holdForIncluded(c *Case) {
	if len(j.Settings.Included) == 0 {
		return
	}
	for i, command := range c.Report.Commands {
		if command.Name != "git" || command.Machine != "" || command.Context == nil || !changesWorkTree(command.Args) {
			continue
		}
		folder, _ := command.Context(effect.Folder) // an unknown one is in no repository
		if file, holds := j.includedFrom(folder); holds {
			c.Findings = append(c.Findings, policy.Finding{
				Effect: effect.Effect{Source: command.Source, Command: i + 1},
				Verdict: event.Verdict{
					Decision: event.Ask, Rule: guardSettings, Subject: command.Source,
					Reason: "may change " + file + ", which Belay's settings include", Instead: "work in another clone, or let the user run it",
				},
			})
		}
	}
}

// includedFrom gives an included file in the repository that holds folder.
func (j Judge) includedFrom(folder string) (string, bool) {
	repository := gitstate.Workspace(folder, j.Settings.Home)
	i := slices.IndexFunc(j.Settings.Included, func(file string) bool {
		return repository != "" && gitstate.Workspace(files.Resolve(file), j.Settings.Home) == repository
	})
	if i < 0 {
		return "", false
	}
	return j.Settings.Included[i], true
}

// changesWorkTree reads git's arguments. A new branch at the present commit changes no file.
func changesWorkTree(args []string) bool {
	const changing = "am apply bisect checkout checkout-index cherry-pick merge mv pull read-tree rebase reset restore revert rm " +
		"sparse-checkout stash submodule switch"
	for len(args) > 0 && strings.HasPrefix(args[0], "-") {
		if len(args) > 1 && words.Has("-C -c --git-dir --work-tree --namespace", args[0]) {
			args = args[1:]
		}
		args = args[1:]
	}
	newBranch := len(args) == 3 && words.Has("checkout switch", args[0]) && words.Has("-b -c", args[1])
	return len(args) > 0 && words.Has(changing, args[0]) && !newBranch
}
