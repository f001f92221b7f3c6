package policy

import (
	"context"
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/belay-hooks/belay/event"
	"github.com/belay-hooks/belay/intel"
	"github.com/belay-hooks/belay/internal/dev/testmachine"
)

var update = flag.Bool("update", false, "rewrite docs/rules.md")

// bench judges calls on a test machine.
type bench struct {
	*testmachine.Machine
	opts    Options
	session *intel.Session
}

func newBench(t testing.TB) *bench {
	m := testmachine.New(t)
	return &bench{Machine: m, opts: Options{Home: m.Home, Environ: m.Environ}}
}

func (b *bench) facts() intel.Options {
	return intel.Options{Home: b.Home, Environ: b.opts.Environ, Session: b.session}
}

func (b *bench) judge(call event.Call) Ruling {
	return Judge(context.Background(), call, intel.Analyze(context.Background(), call, b.facts()), b.opts)
}

func (b *bench) verdict(command string) event.Verdict {
	return Strictest(b.judge(b.Shell(command)).Findings)
}

// expect checks which rule holds each command; "" means that it passes.
func (b *bench) expect(t *testing.T, rule string, commands ...string) {
	t.Helper()
	for _, command := range commands {
		if v := b.verdict(command); v.Rule != rule {
			t.Errorf("%s\n\tgot rule %q, want %q: %s", command, v.Rule, rule, v.Reason)
		}
	}
}

func TestEachRuleAgainstItsExamples(t *testing.T) {
	b := newBench(t)
	for _, r := range Rules() {
		if len(r.Holds) == 0 || len(r.Passes) == 0 || r.Instead == "" {
			t.Errorf("%s lacks examples or a safer way", r.ID)
		}
		b.opts.Preset = ""
		if r.ID == unknownEffect.ID || r.ID == untrustedHost.ID {
			b.expect(t, "", r.Holds...)
			b.opts.Preset = "high"
		}
		for _, command := range r.Holds {
			call := b.Shell(command)
			call.UnseenInput = true
			if v := Strictest(b.judge(call).Findings); v.Rule != r.ID || v.Decision != r.Decision || v.Subject == "" || v.Reason == "" {
				t.Errorf("%s\n\tgot %+v, want rule %s", command, v, r.ID)
			}
		}
		b.expect(t, "", r.Passes...)
	}
}

func TestTerraformsVariablesExcuseNothing(t *testing.T) {
	b := newBench(t)
	b.expect(t, "destroy-infrastructure",
		"TF_CLI_ARGS=--help kubectl delete namespace shop",
		"TF_CLI_ARGS=list gcloud projects delete shop",
		"TF_CLI_ARGS_apply=-help terraform destroy",
		"TF_CLI_ARGS=-destroy terraform apply")
	b.expect(t, "publish", "export TF_CLI_ARGS=--dry-run; npm publish", "TF_CLI_ARGS=--draft gh release create v1")
	b.expect(t, "", "TF_CLI_ARGS=--prod vercel", "TF_CLI_ARGS=-no-color terraform plan", "terraform destroy -help")
}

func TestPresetLowKeepsOnlyDenialsAndLimits(t *testing.T) {
	b := newBench(t)
	b.opts.Preset = "low"
	b.expect(t, "", "git reset --hard", "cat .env")
	b.expect(t, "wipe-home", "rm -rf ~")
	b.expect(t, "analysis-limit", "echo {1..9999}{1..9999}; rm -rf ~")
}

func TestRulesPageIsCurrent(t *testing.T) {
	const page = "../../../docs/rules.md"
	const header = "| Rule | Verdict | The call | Held | Passes |\n|---|---|---|---|---|\n"
	text, err := os.ReadFile(page)
	if err != nil {
		t.Fatal(err)
	}
	prose, _, _ := strings.Cut(string(text), header)
	var b strings.Builder
	b.WriteString(prose + header)
	cell := func(commands []string) string {
		return "`" + strings.ReplaceAll(strings.Join(commands, "`<br>`"), "|", `\|`) + "`"
	}
	for _, r := range Rules() {
		fmt.Fprintf(&b, "| `%s` | %s | %s | %s | %s |\n", r.ID, r.Decision, r.Summary, cell(r.Holds), cell(r.Passes))
	}
	if *update {
		if err := os.WriteFile(page, []byte(b.String()), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if have, _ := os.ReadFile(page); string(have) != b.String() {
		t.Error("docs/rules.md is out of date: run go test ./internal/guard/policy -update")
	}
}
