package cli

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/belay-hooks/belay/internal/app/replay"
	"github.com/belay-hooks/belay/internal/guard/mask"
	"github.com/belay-hooks/belay/internal/host"
)

type replayCmd struct {
	Paths []string `arg:"" optional:"" help:"Transcripts, or folders of them; by default all that your agent hosts keep."`
	Last  int      `short:"n" aliases:"limit" help:"Only the latest N calls." placeholder:"N"`
	Since moment   `help:"Only from this time on, such as 7d or 2026-01-31." placeholder:"TIME"`
	All   bool     `short:"a" help:"List every held call and transcript, not just five for each rule or secret."`
}

const replayCaveat = "Verdicts that depend on the disk or on git use today's state, not that of the time. " +
	"What a session had created or downloaded is not known, and no remote guard was asked."

func (c replayCmd) Run(a *app) error {
	s, err := a.settings()
	if err != nil {
		return err
	}
	paths, err := replay.Transcripts(c.Paths)
	if err != nil {
		return err
	}
	if len(c.Paths) == 0 {
		paths = host.Transcripts(host.Machine{Home: s.Home, Getenv: s.Getenv})
	} else if len(paths) == 0 {
		return errors.New("there is no .jsonl transcript in these folders")
	}

	live := isTerminal(os.Stderr)
	result := replay.Run(a.ctx, s, paths, replay.Options{Last: c.Last, Since: c.Since.at, Progress: func(calls int) {
		if live {
			fmt.Fprintf(a.stderr, "\rreplaying: %d calls", calls)
		} else if calls%5000 == 0 {
			fmt.Fprintf(a.stderr, "replaying: %d calls\n", calls)
		}
	}})
	if live {
		fmt.Fprintf(a.stderr, "\r%40s\r", "")
	}
	for _, problem := range result.Problems {
		a.remark("%s", problem)
	}
	if a.JSON {
		return a.printJSON(struct {
			*replay.Result
			Note string `json:"note"`
		}{result, replayCaveat})
	}
	c.print(a, result)
	return nil
}

func (c replayCmd) print(a *app, r *replay.Result) {
	if r.Calls == 0 {
		a.say("No tool calls were found in %s. Name transcripts, or folders of them.", count(r.Transcripts, "transcript"))
		c.printSecrets(a, r.Secrets)
		return
	}
	a.say("Of %s in %s, Belay would have held %s (%s%%).", count(r.Calls, "tool call"), count(r.Transcripts, "transcript"),
		bold(fmt.Sprint(r.Held)), fmt.Sprintf("%.2f", 100*float64(r.Held)/float64(r.Calls)))
	for _, group := range r.Rules {
		a.say("\n%s (%s): %s", bold(group.Rule), tinted(group.Verdict.String()), count(group.Count, "call"))
		rest := group.Count
		for i, call := range group.Calls {
			if i == 5 && !c.All {
				break
			}
			a.say("  %s  %s\n      %s", fmt.Sprintf("%dx", call.Count), brief(call.Subject), dim(filepath.Base(call.Project)+": "+brief(call.Reason)))
			rest -= call.Count
		}
		if rest > 0 {
			a.say("  and %s more", rest)
		}
	}
	c.printSecrets(a, r.Secrets)
	a.say("\n%s", replayCaveat)
}

func (c replayCmd) printSecrets(a *app, leaks []*replay.Leak) {
	if len(leaks) > 0 {
		a.say("\nThese transcripts hold %s. Rotate each that is still in use:", bold(count(len(leaks), "secret")))
	}
	for _, leak := range leaks {
		name := mask.Secret{Name: leak.Name, Source: leak.Source}.String()
		if leak.Project != "" {
			name += " (" + brief(filepath.Base(leak.Project)) + ")"
		}
		a.say("  %s", name)
		for i, path := range leak.Transcripts {
			if i == 5 && !c.All {
				a.say("      and %s more", len(leak.Transcripts)-i)
				break
			}
			a.say("      %s", dim(path))
		}
	}
}
