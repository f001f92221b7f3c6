package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"

	"github.com/belay-hooks/belay/event"
	"github.com/belay-hooks/belay/internal/guard/judge"
	"github.com/belay-hooks/belay/internal/guard/policy"
	"github.com/belay-hooks/belay/internal/state/config"
)

// trial is the outcome of one of a rule's examples.
type trial struct {
	Rule    string `json:"rule"`
	Origin  string `json:"origin"`
	Example string `json:"example"`
	Must    string `json:"must"` // "hold" or "pass"
	OK      bool   `json:"ok"`
	Got     string `json:"got"`
}

func checkRules(a *app, s, inProject *config.Settings) error {
	cwd, project, err := here(s)
	if err != nil {
		return err
	}
	// A project's exceptions are tried before anyone trusts them, which is when their author needs it.
	trusting := judge.For(s.Trusting(), cwd)
	rules, trials, failed := trusting.Settings.Rules, []trial{}, 0
	for _, r := range rules {
		j, dir := judge.For(s, cwd), project
		if r.Origin.Layer == config.Project {
			j, dir = trusting, filepath.Dir(r.Origin.Name)
		} else if elsewhere := j.ProjectOf(r); elsewhere != cwd {
			j, dir = judge.For(s, elsewhere), elsewhere
		}
		for i, example := range slices.Concat(r.Holds, r.Passes) {
			t := try(a.ctx, j, r, exampleCall(example, dir), i < len(r.Holds))
			if t.Example = example; !t.OK {
				failed++
			}
			trials = append(trials, t)
		}
	}

	if a.JSON {
		err = a.printJSON(trials)
	} else {
		for _, t := range trials {
			if !t.OK {
				a.say("%s: %s must %s `%s`, but %s", t.Origin, bold(t.Rule), t.Must, t.Example, t.Got)
			}
		}
		var flaws string
		if n := len(inProject.Flaws); n > 0 {
			flaws = ", " + count(n, "mistake")
		}
		a.say("%s, %s, %s failed%s", count(len(rules), "own rule"), count(len(trials), "example"), failed, flaws)
	}
	for _, flaw := range inProject.Flaws {
		a.remark("%s", flaw)
	}
	if failed+len(inProject.Flaws) > 0 {
		return cmp.Or(err, errReported)
	}
	return err
}

// exampleCall reads an example: a shell command, or an MCP tool's name and then its JSON arguments.
func exampleCall(example, project string) event.Call {
	call := shellCall(example, project, project)
	name, arguments, _ := strings.Cut(example, " ")
	if parts := strings.SplitN(name, "__", 3); len(parts) == 3 && parts[0] == "mcp" {
		input := json.RawMessage(cmp.Or(arguments, "{}"))
		call.Tool = event.Tool{Kind: event.MCP, Name: name, Server: parts[1], Method: parts[2], Input: input}
	}
	return call
}

func try(ctx context.Context, j judge.Judge, r config.Rule, call event.Call, mustHold bool) trial {
	ctx, cancel := context.WithTimeout(ctx, j.Settings.Deadline())
	defer cancel()
	findings := j.Examine(ctx, call, nil).Excused().Findings
	v := policy.Strictest(findings)
	// An example that another rule happens to hold shows nothing about a rule that stands by itself.
	fired := slices.ContainsFunc(findings, func(f policy.Finding) bool { return f.Verdict.Rule == r.ID && f.Verdict.Decision > event.Allow })

	t := trial{Rule: r.ID, Origin: r.OriginOf("passes").String(), Must: "pass", Got: "it is allowed"}
	if v.Decision > event.Allow {
		t.Got = "the verdict is " + v.Decision.String() + ", by " + v.Rule
	}
	if !mustHold {
		t.OK = !v.Decision.Holds() && !fired
		return t
	}
	t.Origin, t.Must = r.OriginOf("holds").String(), "hold"
	if t.OK = fired || !r.StandsAlone() && v.Decision.Holds(); !t.OK && v.Decision.Holds() {
		t.Got += " alone"
	}
	return t
}
