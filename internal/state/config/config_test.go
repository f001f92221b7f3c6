package config

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// layers is the text of each source. An empty file does not exist.
type layers struct {
	managed, user, project, envFile string
	env                             []string
	flags                           Flags
}

func (l layers) load(t testing.TB) (*Settings, error) {
	t.Helper()
	return l.loadIn(t, t.TempDir())
}

func (l layers) loadIn(t testing.TB, home string) (*Settings, error) {
	t.Helper()
	put := func(name, text string) string {
		path := filepath.Join(home, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if text == "" {
			_ = os.Remove(path)
		} else if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		return path
	}
	put(".config/belay/config.toml", l.user)
	put("project/.belay.toml", l.project)
	if l.envFile != "" {
		l.flags.EnvFile = put("vars.env", l.envFile)
	}
	s, err := Load(Sources{Flags: l.flags, Environ: append(l.env, "HOME="+home), Managed: put("managed.toml", l.managed)})
	if err != nil {
		return s, err
	}
	return s.ForProject(filepath.Join(home, "project", "src"))
}

func valueOf(s *Settings, name string) string {
	k, _ := (&loader{Settings: s}).key(name)
	return Literal(k.value())
}

func TestPrecedence(t *testing.T) {
	const dashclaw = "[dashclaw]\nurl = 'https://a.example'\n"
	for name, c := range map[string]struct {
		layers
		key, want string
		from      Layer
		notices   int
	}{
		"default":                  {layers{}, "mode", `"enforce"`, Default, 0},
		"env file":                 {layers{envFile: "CS_PRESET=low"}, "preset", `"low"`, EnvFile, 0},
		"environment over file":    {layers{envFile: "BELAY_PRESET=high", env: []string{"CS_PRESET=low"}}, "preset", `"low"`, Environment, 0},
		"own variable first":       {layers{env: []string{"BELAY_PRESET=high", "CS_PRESET=low"}}, "preset", `"high"`, Environment, 0},
		"empty variable":           {layers{env: []string{"BELAY_MODE="}}, "mode", `"enforce"`, Default, 0},
		"flag over user":           {layers{user: `mode = "enforce"`, flags: Flags{Mode: "observe"}}, "mode", `"observe"`, Flag, 0},
		"managed over flag":        {layers{managed: `mode = "enforce"`, flags: Flags{Mode: "observe"}}, "mode", `"enforce"`, Managed, 0},
		"no relaxing a default":    {layers{user: "\n", env: []string{"BELAY_MODE=observe"}}, "mode", `"enforce"`, Default, 1},
		"nor under managed alone":  {layers{managed: "\n", env: []string{"BELAY_MODE=observe"}}, "mode", `"enforce"`, Default, 1},
		"nor from the env file":    {layers{user: "\n", envFile: "CS_PRESET=low"}, "preset", `"medium"`, Default, 1},
		"tightening":               {layers{user: `preset = "low"`, env: []string{"CS_PRESET=high"}}, "preset", `"high"`, Environment, 0},
		"the same is no notice":    {layers{user: `preset = "low"`, env: []string{"CS_PRESET=low"}}, "preset", `"low"`, User, 0},
		"junk locks nobody out":    {layers{user: "\n", env: []string{"CS_PRESET=junk"}}, "preset", `"medium"`, Default, 1},
		"socket selects a guard":   {layers{env: []string{"CS_UDS_PATH=/s"}}, "unavailable", `"fallback"`, Default, 0},
		"but not past the file":    {layers{user: "\n", env: []string{"CS_UDS_PATH=/s"}}, "guard", `"local"`, Default, 1},
		"outage policy tightens":   {layers{user: `guard = "ahp"`, env: []string{"BELAY_UNAVAILABLE=block"}}, "unavailable", `"block"`, Environment, 0},
		"credential is supplied":   {layers{user: dashclaw, env: []string{"DASHCLAW_API_KEY=k"}}, "dashclaw.api_key", `"k"`, Environment, 0},
		"but does not replace one": {layers{user: dashclaw + "api_key = 'a'", env: []string{"DASHCLAW_API_KEY=b"}}, "dashclaw.api_key", `"a"`, User, 1},
		"no scratch from outside":  {layers{user: "\n", env: []string{"BELAY_SCRATCH_PATHS=/"}}, "scratch_paths", `[]`, Default, 1},
		"project tightens":         {layers{project: `preset = "strict"`}, "preset", `"strict"`, Project, 0},
		"project cannot relax":     {layers{project: "preset = 'low'\ntrusted_hosts = ['*']\nguard = 'ahp'"}, "preset", `"medium"`, Default, 3},
		"protections add up": {
			layers{managed: `protected_branches = ["a"]`, user: `protected_branches = ["b"]`, project: `protected_branches = ["c"]`},
			"protected_branches", `["a", "b", "c"]`, Project, 0,
		},
	} {
		t.Run(name, func(t *testing.T) {
			s, err := c.load(t)
			if err != nil {
				t.Fatal(err)
			}
			if got, from := valueOf(s, c.key), s.Origin(c.key).Layer; got != c.want || from != c.from || len(s.Notices) != c.notices {
				t.Errorf("%s = %s from %s with notices %q; want %s from %s with %d", c.key, got, from, s.Notices, c.want, c.from, c.notices)
			}
		})
	}
}

func TestMistakesNameTheirPlace(t *testing.T) {
	for _, c := range []struct {
		layers
		want string
	}{
		{layers{user: "# c\nmdoe = 'observe'"}, `config.toml:2: unknown key "mdoe" (did you mean "mode"?)`},
		{layers{user: "\n\nmode = 'obsrve'"}, `config.toml:3: mode must be one of observe, enforce, not "obsrve" (did you mean "observe"?)`},
		{layers{user: "trusted_hosts = [\n'a', # ]\n'b',\n]\nlocal_rules = 'no'"}, "config.toml:5: local_rules must be true or false"},
		{layers{user: "\nlocal_rules = false"}, "config.toml:2: local_rules = false with no remote guard"},
		{layers{user: "\nmode = observe"}, "config.toml:2: invalid TOML"},
		{layers{user: "[snapshot]\nmax_mb = 1\nmode = 'observe'"}, `config.toml:3: unknown key "snapshot.mode": move it above`},
		{layers{user: "\n[snapshots]"}, `config.toml:2: unknown key "snapshots" (did you mean "snapshot"?)`},
		{layers{user: "\nsnapshot.max_mb = -1"}, "config.toml:2: snapshot.max_mb must be a whole number"},
		{layers{user: "\xff\xfem\x00"}, "config.toml:1: this is not UTF-8 text"},
		{layers{user: "version = 2"}, "config.toml:1: this Belay reads settings of version 1"},
		{layers{user: "workspaces = ['x']"}, `config.toml:1: workspaces has the relative path "x"`},
		{layers{user: "[[rule]]\nprogram = 'a'\nverdict = 'block'\n[[rule]]\nprogram = 'b'\nverdict = 'ask'"}, "config.toml:3: verdict must be one of"},
		{layers{user: "[[rule]]\nmessage = '''\n[[rule]]\n'''\nprogramm = 'a'"}, `config.toml:5: unknown key "programm" in a rule (did you mean "program"?)`},
		{layers{user: "\n[[rule]]\nprogram = 'a'"}, "config.toml:2: this rule has no verdict"},
		{layers{user: "[[rule]]\nverdict = 'allow'"}, "config.toml:1: this rule matches nothing"},
		{layers{user: "[rule]\nverdict = 'ask'"}, "config.toml:1: each rule starts with [[rule]]"},
		{layers{project: "\nprotected_paths = ['[a']"}, ".belay.toml:2: protected_paths has the malformed pattern"},
		{layers{managed: "\npreset = 3"}, "managed.toml:2: preset must be one of"},
		{layers{env: []string{"BELAY_GUARD=remote"}}, "BELAY_GUARD: guard must be one of"},
		{layers{envFile: "A=1\nsecret"}, "vars.env:2: expected NAME=value"},
		{layers{user: "[dashclaw]\napi_key = secret"}, "config.toml:2: invalid TOML: dashclaw.api_key must be text in quotes"},
		{layers{flags: Flags{Mode: "off"}}, "--mode: mode must be one of"},
	} {
		if _, err := c.load(t); err == nil || !strings.Contains(err.Error(), c.want) || strings.Contains(err.Error(), "secret") {
			t.Errorf("got %v, want %s", err, c.want)
		}
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	for name, save := range map[string]func(string) string{
		"clean":            func(s string) string { return s },
		"byte order mark":  func(s string) string { return "\ufeff" + s },
		"CRLF":             func(s string) string { return strings.ReplaceAll(s, "\n", "\r\n") },
		"tabs":             func(s string) string { return strings.ReplaceAll(s, " ", "\t") },
		"indented":         func(s string) string { return strings.ReplaceAll(s, "\n", "  \n  ") },
		"comments":         func(s string) string { return strings.ReplaceAll(s, "\n", " # why\n") },
		"no final newline": strings.TrimSpace,
	} {
		s, err := layers{user: save("preset = 'high'\n[[rule]]\nprogram = 'make'\nverdict = 'ask'\n")}.load(t)
		if err != nil || s.Preset != "high" || len(s.Rules) != 1 || !strings.HasSuffix(s.Rules[0].OriginOf("verdict").String(), ":4") {
			t.Errorf("settings, %s: %v, %+v", name, err, s.Rules)
		}
		s, err = layers{envFile: save("CS_PRESET=high\nexport BELAY_AGENT_ID = \"a$b#c\"\n")}.load(t)
		if err != nil || s.Preset != "high" || s.Variable("BELAY_AGENT_ID") != "a$b#c" {
			t.Errorf("env file, %s: %v, %q, %q", name, err, s.Preset, s.AgentID)
		}
	}
}

func TestCommentsAreDroppedOnlyOutsideStrings(t *testing.T) {
	for source, want := range map[string]string{
		"# a\r\nmode = 1 # b\n#c": "\nmode = 1 # b\n\n",
		"# a\rmode = 1\r":         "# a\rmode = 1\r",
		"a = '''\n# text\n'''\n":  "a = '''\n# text\n'''\n",
	} {
		if got := withoutComments(source); got != want {
			t.Errorf("%q: got %q, want %q", source, got, want)
		}
	}
}

func TestCreatedFileKeepsTheSettings(t *testing.T) {
	first, err := layers{env: []string{
		"DASHCLAW_BASE_URL=https://a.example", `DASHCLAW_API_KEY=k"\`, "DASHCLAW_GUARD_TIMEOUT=1.5", "CS_MODE=benchmark", "BELAY_TRUSTED_HOSTS=a, b",
	}}.load(t)
	if err != nil {
		t.Fatal(err)
	}
	for _, want := range []bool{true, false} {
		if wrote, err := first.Create(); wrote != want || err != nil {
			t.Fatalf("Create() = %v, %v; want %v", wrote, err, want)
		}
	}
	second, err := Load(Sources{Environ: []string{"HOME=" + first.Home}, Managed: first.ManagedFile})
	if err != nil {
		t.Fatal(err)
	}
	for _, v := range first.Values() {
		if before, after := valueOf(first, v.Key), valueOf(second, v.Key); before != after {
			t.Errorf("%s was %s, and is %s", v.Key, before, after)
		}
		if v.Key == "dashclaw.api_key" && v.Value != "(set)" {
			t.Errorf("the key is shown as %v", v.Value)
		}
	}
}

func TestEveryKeyIsInTheManual(t *testing.T) {
	var manual []byte
	pages, _ := filepath.Glob(filepath.Join("..", "..", "..", "docs", "*.md"))
	for _, page := range pages {
		text, err := os.ReadFile(page)
		if err != nil {
			t.Fatal(err)
		}
		manual = append(manual, text...)
	}
	for _, k := range defaults().keys() {
		if name := k.name[strings.IndexByte(k.name, '.')+1:]; !strings.Contains(string(manual), name+"`") {
			t.Errorf("%s is not in the manual", k.name)
		}
	}
}

// FuzzSettings checks that any text is read or refused in one line, and that as a project's file it relaxes nothing.
func FuzzSettings(f *testing.F) {
	f.Add("mode = 'observe'\npreset = 'low'\nscratch_paths = ['/']\n[snapshot]\nmax_time = '1s'\n")
	f.Add("[[rule]]\noverrides = 'wipe-*'\nverdict = 'allow'\nargs = ['...']\nprogram = '''\n*'''\n")
	f.Add("rule = [{program = 'a', verdict = 'ask'}]\nahp.socket = '/s'\n")
	f.Add("export CS_PRESET='low' # why\r\n")
	home := f.TempDir()
	f.Fuzz(func(t *testing.T, text string) {
		for _, l := range []layers{{user: text}, {envFile: text}, {project: text}} {
			s, err := l.loadIn(t, home)
			if err != nil && strings.ContainsAny(err.Error(), "\n\r\x1b") {
				t.Errorf("the error is not one plain line: %q", err)
			}
			s.Values()
			if l.project == "" {
				continue
			}
			if s.Mode != Enforce || s.Preset == "low" || s.Posture == "permissive" || s.Guard != "local" || !s.LocalRules ||
				len(s.ScratchPaths)+len(s.TrustedHosts)+len(s.Workspaces) > 0 || s.Checkpoints != defaults().Checkpoints {
				t.Errorf("a project relaxed the settings: %+v", s)
			}
		}
	})
}
