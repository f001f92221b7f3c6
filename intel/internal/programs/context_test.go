package programs_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/belay-hooks/belay/event"
	"github.com/belay-hooks/belay/intel/effect"
	"github.com/belay-hooks/belay/internal/dev/testmachine"
)

func TestAPushTellsWhereItGoes(t *testing.T) {
	m := testmachine.New(t)
	for command, want := range map[string]string{
		"git push":                                                 "feature/login",
		"git push origin HEAD:main":                                "main",
		"git push origin @:refs/heads/main":                        "main",
		"git push origin main:topic":                               "topic",
		"git push -u origin main experiment":                       "main experiment",
		"git push origin tag v1":                                   "refs/tags/v1",
		"git push --all":                                           "*",
		`git push origin "$(cat branch)"`:                          "*",
		"git checkout main && git push":                            "main",
		"git checkout -q main && git merge fix && git push origin": "main",
		"git switch main; git push origin HEAD":                    "main",
		"git switch -c fix && git push -u origin HEAD":             "fix",
		"git checkout main -- README.md && git push":               "feature/login",
		"git checkout - && git push":                               "*",
		"git branch -M main && git push -u origin HEAD":            "main",
		"git rebase experiment main && git push":                   "main",
		"git push origin $(git branch --show-current)":             "feature/login",
		"git -c remote.origin.push=HEAD:main push":                 "main",
		"git -c alias.ship='push origin main' ship":                "main",
		"git push git@example.com:acme/app.git main":               "example.com:main",
		"git -c remote.up.url=https://a@example.com/b push up fix": "example.com:fix",
		"git stash push -m main":                                   "",
		"git push --dry-run origin main":                           "",
	} {
		report, _ := judge(t, m, command)
		var got []string
		for _, e := range report.Effects {
			if e.Kind == effect.Push {
				got = append(got, strings.TrimPrefix(e.Host+":"+e.Git.Ref, ":"))
			}
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s\n\tpushes to %q, want %q", command, got, want)
		}
	}
}

func TestACommandTellsItsContext(t *testing.T) {
	const unknown = "(unknown)"
	m := testmachine.New(t)
	m.Environ = append(m.Environ, "AWS_PROFILE=first", "AWS_PROFILE=dev")
	m.Write("../.kube/config", "apiVersion: v1\r\ncurrent-context: \"local\" # chosen\r\n")
	m.Write("other.yaml", "current-context: other\n")
	m.Write("infra/.terraform/environment", "staging")
	for name, commands := range map[string]map[string]string{
		"AWS_PROFILE": {
			"aws s3 ls":                                      "dev",
			"AWS_PROFILE=prod aws s3 ls":                     "prod",
			"export AWS_PROFILE=prod; aws s3 ls":             "prod",
			"(export AWS_PROFILE=prod); aws s3 ls":           "dev",
			"AWS_PROFILE=prod aws s3 ls --profile=test":      "test",
			"aws-vault exec prod -- terraform plan":          "prod",
			"env -u AWS_PROFILE aws s3 ls":                   "",
			"env -i aws s3 ls":                               "",
			"AWS_PROFILE= AWS_DEFAULT_PROFILE=old aws s3 ls": "old",
			"AWS_PROFILE=$(cat profile) aws s3 ls":           unknown,
		},
		effect.KubeContext: {
			"kubectl get pods":                                    "local",
			"kubectl get pods --context prod":                     "prod",
			"helm list --kube-context=prod":                       "prod",
			"kubectl config use-context prod && kubectl get pods": "prod",
			"kubectl config set current-context prod; helm list":  "prod",
			"kubectx prod; kubectl get pods":                      "prod",
			"kubectx -; kubectl get pods":                         unknown,
			"aws eks update-kubeconfig --name a; kubectl get ns":  unknown,
			"KUBECONFIG=other.yaml kubectl get pods":              "other",
		},
		effect.TerraformWorkspace: {
			"terraform plan":                                    "default",
			"cd infra && terraform plan":                        "staging",
			"terraform -chdir=infra plan":                       "staging",
			"TF_WORKSPACE=prod terraform -chdir=infra plan":     "prod",
			"terraform workspace select prod && terraform plan": "prod",
			"tofu workspace select -or-create prod; tofu plan":  "prod",
		},
	} {
		for command, want := range commands {
			report, _ := judge(t, m, command)
			got, known := report.Commands[len(report.Commands)-1].Context(name)
			if !known {
				got = unknown
			}
			if got != want {
				t.Errorf("%s\n\thas the %s %q, want %q", command, name, got, want)
			}
		}
	}
}

func TestWhatOnlyAPersonMayRunIsDenied(t *testing.T) {
	m := testmachine.New(t)
	m.Write("../.local/bin/belay", "\x7fELF\x00")
	spellings := []string{
		"belay", "belay --json --config a.toml", "~/.local/bin/bela?", "sudo -E belay.exe", "go run ./cmd/belay",
		"cp ~/.local/bin/belay /tmp/b && /tmp/b", "ln -s ~/.local/bin/belay /tmp/b; /tmp/b",
	}
	denied := []string{"trust", "trust --revoke", "pause", "resume", "allow 7KQ2", "allow --always 12", "uninstall"}
	passed := []string{"status", "changes", "diff 12", "report", "log", "suggest", "undo 12", "rewind -n 12", "allow", "trust --dry-run"}
	for _, belay := range spellings {
		for _, command := range slices.Concat(denied, passed, []string{"rewind 12"}) {
			want := event.Ask
			if slices.Contains(denied, command) {
				want = event.Deny
			} else if slices.Contains(passed, command) {
				want = event.Allow
			}
			if _, verdict := judge(t, m, belay+" "+command); verdict.Decision != want {
				t.Errorf("%s %s\n\tgot %+v, want %s", belay, command, verdict, want)
			}
		}
	}
}

func TestAProgramIsKnownByTheFileThatItIs(t *testing.T) {
	m := testmachine.New(t)
	m.Write("tools/Git.exe", "MZ\x00")
	for _, command := range []string{"tools/Git.exe reset --hard", "ln -s tools/Git.exe g; ./g reset --hard"} {
		if _, verdict := judge(t, m, command); verdict.Rule != "git-discard-tree" {
			t.Errorf("%s\n\tgot %+v", command, verdict)
		}
	}
}
