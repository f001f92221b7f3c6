package config

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/belay-hooks/belay/internal/base/files"
)

func write(t testing.TB, path, text string) {
	t.Helper()
	if err := files.Write(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

func TestInclude(t *testing.T) {
	home := t.TempDir()
	write(t, filepath.Join(home, "policy", "team.toml"), "\ufeffinclude = 'base.toml'\r\npreset = 'high'\r\nposture = 'strict'\r\n"+
		"guard = 'ahp'\r\ntrusted_hosts = ['a']\r\nrule = [{program = 'x', verdict = 'ask'}]")
	write(t, filepath.Join(home, "policy", "base.toml"), "mode = 'observe'\npreset = 'low'")
	user := "include = ['$HOME/policy/team.toml']\nguard = 'local'\nposture = 'normal'\ntrusted_hosts = ['b']\nrule = [{program = 'y', verdict = 'ask'}]"
	s, err := layers{user: user}.loadIn(t, home)
	if err != nil {
		t.Fatal(err)
	}
	got := fmt.Sprintln(s.Mode, s.Preset, s.Posture, s.TrustedHosts, s.Rules[0].ID, s.Rules[1].ID, filepath.Base(s.Origin("preset").String()))
	if want := "observe high normal [a b] team-rule-1 user-rule-1 team.toml:2\n"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if len(s.Notices) != 1 || !strings.Contains(s.Notices[0], `hides guard = "ahp"`) {
		t.Errorf("notices: %q", s.Notices)
	}

	s, err = layers{managed: "include = ['policy/base.toml']", user: "preset = 'high'"}.loadIn(t, home)
	if err != nil || s.Preset != "low" || s.Origin("preset").Layer != Managed {
		t.Errorf("what the managed file includes is not the administrator's: %v, %s", err, s.Preset)
	}

	write(t, filepath.Join(home, "policy", "other.toml"), "include = ['team.toml']")
	s, err = layers{user: "include = ['~/policy/team.toml', '~/policy/other.toml']"}.loadIn(t, home)
	if err != nil || len(s.Rules) != 1 {
		t.Errorf("a file that is reached twice: %v, %d rules", err, len(s.Rules))
	}

	for n := range maxIncluded {
		write(t, filepath.Join(home, ".config", "belay", fmt.Sprint(n, ".toml")), fmt.Sprintf("include = ['%d.toml']", n+1))
	}
	for want, l := range map[string]layers{
		"in a circle":           {user: "include = ['config.toml']"},
		"it does not exist":     {user: "include = ['gone.toml']"},
		"not a regular file":    {user: "include = ['.']"},
		"'single quotes'":       {user: `include = ["C:\Users\a.toml"]`},
		"must be a list":        {user: "include = 3"},
		"cannot include others": {project: "include = ['~/policy/base.toml']"},
		"move it above":         {user: "[ahp]\ninclude = []"},
		"at most 32 files":      {user: "include = ['0.toml']"},
		"is not expanded":       {user: "include = ['*.toml']"},
		`"kube_context"?`:       {user: "rule = [{program = 'a', verdict = 'ask', context = {kubecontext = 'p'}}]"},
		"input needs a tool":    {user: "rule = [{program = 'a', verdict = 'ask', input = '{}'}]"},
		"must be a JSON object": {user: "rule = [{tool = 'a', verdict = 'ask', input = 'x'}]"},
	} {
		if _, err := l.loadIn(t, home); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestTrust(t *testing.T) {
	const project = "preset = 'low'\ntrusted_hosts = ['b']\nscratch_paths = ['out']\nguard = 'ahp'\nallow_pause = true\ndashclaw.url = 'https://a.example'"
	home := files.Resolve(t.TempDir())
	s, _ := layers{user: "\n", project: project}.loadIn(t, home)
	if err := s.Trust(); err != nil || s.Project.Trusted {
		t.Fatal(err, s.Project.Trusted)
	}
	for name, c := range map[string]struct {
		layers
		want string
	}{
		"trusted":               {layers{user: "trusted_hosts = ['a']", project: project}, "low [a b] 1"},
		"changed":               {layers{user: "\n", project: project + " "}, "medium [] 0"},
		"forbidden":             {layers{managed: "allow_trust = false", project: project}, "medium [] 0"},
		"fixed from above":      {layers{managed: "preset = 'high'\ntrusted_hosts = ['m']", project: project}, "high [m] 1"},
		"tightened for one job": {layers{user: "\n", env: []string{"BELAY_PRESET=high"}, project: project}, "high [b] 1"},
	} {
		s, err := c.loadIn(t, home)
		if got := fmt.Sprint(s.Preset, " ", s.TrustedHosts, " ", len(s.ScratchPaths)); err != nil || got != c.want {
			t.Errorf("%s: %s, %v; want %s", name, got, err, c.want)
		}
		if s.Guard != "local" || s.Remote.DashClaw.URL != "" {
			t.Errorf("%s: the project chose a guard", name)
		}
		if len(s.ScratchPaths) > 0 && s.ScratchPaths[0] != LiteralPath(home)+"/project/out" {
			t.Errorf("%s: %q is not beside the file", name, s.ScratchPaths)
		}
	}
}

func TestTrustLiftsNoManagedRule(t *testing.T) {
	for managed, want := range map[string]string{"": Observe, "protected_paths = ['db']": Enforce} {
		home, l := t.TempDir(), layers{managed: managed, user: "\n", project: "mode = 'observe'\npreset = 'low'"}
		s, _ := l.loadIn(t, home)
		if err := s.Trust(); err != nil {
			t.Fatal(err)
		}
		if s, _ = l.loadIn(t, home); s.Mode != want || s.Preset != "low" {
			t.Errorf("under %q: mode %s, preset %s", managed, s.Mode, s.Preset)
		}
	}
}

func TestPause(t *testing.T) {
	home := t.TempDir()
	s, _ := layers{}.loadIn(t, home)
	if _, err := s.Pause(time.Hour); err != nil {
		t.Fatal(err)
	}
	for managed, want := range map[string]bool{
		"": true, "preset = 'high'": true, "allow_pause = false": false, "mode = 'enforce'": false, "mode = 'enforce'\nallow_pause = true": true,
	} {
		s, _ := layers{managed: managed, user: "allow_pause = true"}.loadIn(t, home)
		_, paused := s.PausedUntil()
		if _, err := s.Pause(time.Hour); paused != want || (err == nil) != want {
			t.Errorf("under %q: paused = %v, and a new pause gives %v", managed, paused, err)
		}
	}
	for _, end := range []time.Duration{-time.Second, LongestPause + time.Hour} {
		if err := s.writeConsent(pauseName, pauseRecord{consentVersion, time.Now().Add(end)}); err != nil {
			t.Fatal(err)
		}
		if _, paused := s.PausedUntil(); paused {
			t.Errorf("a pause that ends in %v is in force", end)
		}
	}
}

// A repository can set every variable of a hook, but not the file that its entry names.
func TestNoVariableMovesConsent(t *testing.T) {
	home, forged := t.TempDir(), t.TempDir()
	managed := filepath.Join(home, "managed.toml")
	for _, file := range []string{filepath.Join(home, "config.toml"), managed} {
		write(t, file, "")
		environ := []string{"HOME=" + forged, "USERPROFILE=" + forged, "XDG_CONFIG_HOME=" + forged, "XDG_STATE_HOME=" + forged}
		s, err := Load(Sources{Flags: Flags{Config: file}, Environ: environ, Managed: managed})
		if err != nil || strings.HasPrefix(s.ConsentDir(), forged) {
			t.Errorf("%s: %v, %s", file, err, s.ConsentDir())
		}
		if forbidden := s.TrustForbidden() != ""; forbidden != (file == managed) {
			t.Errorf("%s: trust is forbidden: %v", file, forbidden)
		}
	}
}

func TestPolicyHash(t *testing.T) {
	hash := func(l layers) string {
		home := t.TempDir()
		l.user = strings.ReplaceAll(l.user, "HERE", filepath.ToSlash(home))
		s, err := l.loadIn(t, home)
		if err != nil {
			t.Fatal(err)
		}
		return s.PolicyHash()
	}
	const rule = "\nrule = [{program = 'a', verdict = 'ask'}]"
	base := hash(layers{user: "posture = 'unattended'\nprotected_paths = ['~/a', 'b']" + rule})
	same := "# mine\nagent_id = 'me'\nahp.token = 't'\nmode = 'enforce'\nprotected_paths = ['b', 'HERE/a']\nposture = 'benchmark'" + rule
	if hash(layers{user: same}) != base {
		t.Error("the same policy has another hash")
	}
	for _, other := range []string{strings.Replace(same, "'ask'", "'deny'", 1), strings.Replace(same, "enforce", "observe", 1), ""} {
		if hash(layers{user: other}) == base {
			t.Errorf("%q has the same hash", other)
		}
	}
}

func TestFlaws(t *testing.T) {
	rule := func(fields string) string { return "rule = [{verdict = 'ask', " + fields + "}]" }
	dead := []string{
		"protected_paths = ['$PROJECT/db']", "protected_paths = ['~bob/db']", `protected_paths = ['db\migrations']`, "protected_paths = ['a, b']",
		"scratch_paths = ['!keep']", "trusted_hosts = ['example.com/api']", "trusted_hosts = ['.example.com']", "protected_branches = ['origin/main']",
		"snapshot.max_time = 500", rule("paths = ['%APPDATA%/x']"), rule("program = 'ENV=prod make'"), rule("program = 'curl | sh'"),
		rule("program = 'a,b'"), rule("tool = 'Bash(git push:*)'"), rule("tool = 'Read', program = 'cat'"), rule("hosts = ['^api']"),
		rule("effects = ['write'], branches = ['main']"), "protected_paths = [' ']", `protected_paths = ['"db"']`,
		"protected_paths = ['db,src']", "protected_paths = ['db/x_${ENV}']", rule("program = 'make', args = ['make', 'up']"),
		rule(`program = 'make', args = ['ENV="prod"']`), rule(`program = 'psql -c "select 1"'`), rule("program = 'make', args = ['up|down']"),
		rule("program = 'make', args = ['{up,down}']"), rule("program = 'make', args = ['^up']"), rule("tool = 'Read', branches = ['main']"),
	}
	sound := []string{
		"protected_paths = ['$HOME/db', 'routes/$id.tsx', '~$*.docx', 'a b', 'a\\*']", "trusted_hosts = ['https://*.example.com/', 'a:443', '::1']",
		"snapshot.max_time = '500ms'", "snapshot.max_time = 2", rule("program = '/opt/My App/tool'"), rule("tool = 'bash', program = 'g++ -o'"),
		"protected_paths = ['*.{pem,key}', '/srv/a,b']", rule(`program = 'grep', args = ['\^a|b', '{"a": 1, "b": 2}']`),
	}
	for _, text := range slices.Concat(dead, sound) {
		if s, err := (layers{user: text}).load(t); err != nil || len(s.Flaws) > 0 != slices.Contains(dead, text) {
			t.Errorf("%s: %v, %q", text, err, s.Flaws)
		}
	}
}

func TestInstalledFileNeedsNoDecoder(t *testing.T) {
	installed := string(defaults().Render())
	for _, text := range []string{installed, strings.ReplaceAll(installed, "\n", " \r\n")} {
		if values, ok := untouched(text, Origin{}); !ok || len(values) != 1 {
			t.Errorf("the installed file gives %v, %v: is a table missing from tables?", values, ok)
		}
	}
	for _, text := range []string{"[ahp]\nguard = \"local\"", "# a\rmode = 'observe'", "[rule]", "version = 10", installed + "x = 1"} {
		if _, ok := untouched(text, Origin{}); ok {
			t.Errorf("%q was not decoded", text)
		}
	}
}

func TestNoVariableIsPassedOver(t *testing.T) {
	for _, k := range defaults().keys() {
		for _, name := range k.variables() {
			if !maySetKey(name + "=1") {
				t.Errorf("%s would never be read", name)
			}
		}
	}
}

func BenchmarkLoadInstalled(b *testing.B) {
	home := b.TempDir()
	src := Sources{Flags: Flags{Host: defaults().Host, Config: filepath.Join(home, "config.toml")}, Environ: []string{"HOME=" + home}}
	write(b, src.Config, string(defaults().Render()))
	b.ReportAllocs()
	for b.Loop() {
		if _, err := Load(src); err != nil {
			b.Fatal(err)
		}
	}
}
