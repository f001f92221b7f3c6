package judge

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/belay-hooks/belay/event"
	"github.com/belay-hooks/belay/internal/guard/policy"
	"github.com/belay-hooks/belay/internal/state/config"
)

func wantHolds(t *testing.T, j Judge, holds, passes []string) {
	t.Helper()
	for _, command := range slices.Concat(holds, passes) {
		if v := j.examined(t, command).Verdict(); v.Decision.Holds() != slices.Contains(holds, command) {
			t.Errorf("%s: %+v", command, v)
		}
	}
}

func TestRulesWorkAsMeant(t *testing.T) {
	rule := func(fields string) string { return "rule = [{" + fields + "}]\n" }
	for _, c := range []struct{ settings, holds, passes string }{
		{`protected_paths = ["$HOME/shop/db"]`, "touch db/x", "touch x"},
		{`protected_paths = ["${HOME}/shop/src"]`, "touch src/x", "touch x"},
		{`protected_paths = [" db "]`, "touch db/x", "touch x"},
		{rule(`verdict = "ask", program = "make deploy"`), "make -j2 deploy", "make test"},
		{rule(`verdict = "ask", program = "make", args = ["up E=p*"]`), "make E=prod up", "make up E=test"},
		{rule(`verdict = "ask", program = "./ship.sh"`), "bash -e ./ship.sh", "cat ship.sh; bash x.sh ship.sh"},
		{rule(`verdict = "ask", program = "ls", args = ["$HOME/out"]`), "ls ~/out", "ls ~/notes"},
		{rule(`verdict = "ask", tool = "bash"`), "ls", "mail::list"},
		{rule(`verdict = "ask", tool = "mcp__mail"`), "mail::list", "ls"},
		{rule(`verdict = "ask", tool = "mcp__a__b", input = '{"x": 1, "y": 2}'`), `a::b {"y":2,"x":1}`, `a::b {"x":1}`},
		{rule(`verdict = "ask", hosts = ["https://API.example.com/"]`), "curl -d x api.example.com", "curl example.com"},
		{rule(`verdict = "ask", hosts = ["example.com"]`), "curl -d x https://example.com./", "curl example.com.org"},
		{rule(`verdict = "allow", program = "terraform destroy"`), "terraform destroy -auto-approve", "terraform destroy"},
		{rule(`verdict = "allow", program = "rm -rf ~/out"`), "rm -rf ~/notes", "rm -rf $HOME/out"},
		{rule(`verdict = "allow", program = "kubectl", args = ["delete ns t-*"]`), "kubectl delete ns t-1 prod", "kubectl delete ns t-1"},
	} {
		t.Run(c.settings, func(t *testing.T) {
			wantHolds(t, newJudge(t, c.settings, "", ""), []string{c.holds}, []string{c.passes})
		})
	}
}

func TestBranchesAndContext(t *testing.T) {
	for settings, c := range map[string]struct{ holds, passes []string }{
		`verdict = "deny", effects = ["push"], branches = ["main", "release/*"]`: {
			[]string{"git push origin HEAD:main", "git checkout main && git push", "git push --all", "git push origin $(cat b)", "git push o a:refs/heads/release/1"},
			[]string{"git stash push -m main", "git push origin main:topic", "git checkout -b topic && git push origin HEAD", "git push origin main -n"},
		},
		`verdict = "allow", overrides = "git-force-push", branches = ["me/*"]`: {
			[]string{"git push -f origin you/a", "git push -f origin me/a you/a", "git push -f origin me/$(cat b)"},
			[]string{"git push -f origin me/a", "git checkout -b me/b && git push -f origin HEAD"},
		},
		`verdict = "ask", program = "aws", context = {AWS_PROFILE = "prod*"}`: {
			[]string{"AWS_PROFILE=prod aws s3 ls", "export AWS_PROFILE=prod; aws s3 ls", "AWS_PROFILE=$(cat p) aws s3 ls"},
			[]string{"aws s3 ls", "AWS_PROFILE=prod ls", "AWS_PROFILE=prod aws --profile dev s3 ls"},
		},
		`verdict = "allow", overrides = "destroy-*", context = {kube_context = "kind-*"}`: {
			[]string{
				"kubectl delete ns a", "kubectl --context prod delete ns a", "kubectl --context kind-$(cat c) delete ns a",
				"kubectx kind-1; terraform destroy",
			},
			[]string{"kubectl --context kind-1 delete ns a"},
		},
		`verdict = "ask", context = {AWS_PROFILE = "prod"}`: {
			[]string{"AWS_PROFILE=prod aws s3 ls", "AWS_PROFILE=prod ./ship"}, []string{"aws s3 ls", "export AWS_PROFILE=prod; ls"},
		},
		`verdict = "ask", context = {kube_context = "prod"}`: {
			[]string{"kubectx prod; helm list"}, []string{"kubectx prod; make", "helm list"},
		},
		`verdict = "ask", program = "terraform", context = {folder = "db/*"}`: {
			[]string{"cd db/migrations && terraform plan", "terraform -chdir=db/migrations plan"}, []string{"terraform plan"},
		},
	} {
		t.Run(settings, func(t *testing.T) { wantHolds(t, newJudge(t, "rule = [{"+settings+"}]", "", ""), c.holds, c.passes) })
	}
}

func TestExceptionKeepsToItsContext(t *testing.T) {
	j := newJudge(t, "", "", "")
	j.Settings.Rules, _ = j.exceptions(j.examined(t, "TF_WORKSPACE=test terraform destroy"))
	wantHolds(t, j, []string{"TF_WORKSPACE=prod terraform destroy", "TF_WORKSPACE=test AWS_PROFILE=prod terraform destroy"},
		[]string{"TF_WORKSPACE=test terraform destroy"})
	if rules, _ := j.exceptions(j.examined(t, "TF_WORKSPACE=$(cat w) terraform destroy")); rules != nil {
		t.Errorf("an exception for any workspace: %+v", rules)
	}
	j.Settings.Rules, _ = j.exceptions(j.examined(t, "kubectl delete ns a"))
	wantHolds(t, j, nil, []string{"cd src && kubectl delete ns a"}) // it names its target, so the folder means nothing
}

func TestTrustedProjectHasItsLimits(t *testing.T) {
	const user = `rule = [{verdict = "ask", program = "shipit"}, {verdict = "deny", overrides = "git-force-push"}]`
	const project = `rule = [{verdict = "allow", overrides = "*"}]`
	j := newJudge(t, user, project, `rule = [{verdict = "ask", program = "npm"}]`)
	wantHolds(t, j, []string{"terraform destroy"}, nil)
	if err := j.Settings.Trust(); err != nil {
		t.Fatal(err)
	}
	wantHolds(t, For(j.Settings, j.project), []string{"shipit", "git push -f origin a", "npm ci", "rm ~/.config/belay/config.toml"},
		[]string{"terraform destroy"})
}

func TestObstacleNamesTheAdministrator(t *testing.T) {
	j := newJudge(t, "", "", `rule = [{verdict = "ask", overrides = "destroy-*"}]`)
	c := j.examined(t, "terraform destroy")
	if remedy := j.Remedy(c, c.Verdict()); remedy.Rules != nil || !strings.Contains(remedy.Obstacle, "managed.toml:1 has the last word") {
		t.Errorf("overruled: %+v", remedy)
	}
	j.Settings.File = j.Settings.ManagedFile
	c = j.examined(t, "npm publish")
	if remedy := j.Remedy(c, c.Verdict()); remedy.Rules != nil || !strings.Contains(remedy.Obstacle, "read only") {
		t.Errorf("never read: %+v", remedy)
	}
}

func TestPauseLeavesBelayGuarded(t *testing.T) {
	j := newJudge(t, "\n", "\n", "")
	if _, err := j.Settings.Pause(time.Hour); err != nil {
		t.Fatal(err)
	}
	for command, want := range map[string]bool{
		"terraform destroy": true, "rm -rf ~/notes": true, "terraform destroy; rm ~/.config/belay/config.toml": false, "rm .belay.toml": false,
		"echo 'KEY=[belay-masked KEY from .env]' > src/app.py": false,
	} {
		if got := j.examined(t, command).Paused(); got != want {
			t.Errorf("%s: paused = %v", command, got)
		}
	}
}

func TestUnattendedRefusalsTurnToNobody(t *testing.T) {
	s := &config.Settings{Posture: "unattended"}
	for _, rule := range policy.Rules() {
		v := Harden(s, event.Verdict{Decision: event.Ask, Subject: "x", Instead: rule.Instead})
		if v.Decision != event.Deny || strings.Contains(v.Instead, "the user") || strings.Contains(v.Instead, "your user") || Harden(s, v) != v {
			t.Errorf("%s: %+v", rule.ID, v)
		}
	}
}
