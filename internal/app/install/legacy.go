package install

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/belay-hooks/belay/internal/base/dotenv"
	"github.com/belay-hooks/belay/internal/base/files"
	"github.com/belay-hooks/belay/internal/host/setup"
)

// legacyGuard names the guard whose own Python hook an entry runs: "dashclaw", "ahp" or none.
func legacyGuard(e setup.Entry) string {
	// Splitting again at spaces reaches into a wrapper such as sh -c '...'.
	words := strings.Fields(strings.Join(setup.Split(e.Line(), nil).Words, " "))
	for i, word := range words {
		switch name := baseName(word); {
		case isDashClawScript(name):
			return "dashclaw"
		case name == "clawsentry-harness",
			name == "clawsentry" && i+1 < len(words) && words[i+1] == "harness",
			i > 0 && words[i-1] == "-m" && strings.HasPrefix(name, "clawsentry."):
			return "ahp"
		}
	}
	return ""
}

func baseName(word string) string {
	return strings.TrimSuffix(path.Base(strings.ReplaceAll(strings.Trim(word, `"'`), `\`, "/")), ".exe")
}

func isDashClawScript(name string) bool {
	switch name {
	case "dashclaw_pretool.py", "dashclaw_posttool.py", "dashclaw_stop.py", "dashclaw_scope_sync.py",
		"enforcement_liveness_probe.py", "dashclaw_db_containment.py", "dashclaw_session_digest.py":
		return true
	}
	return strings.HasPrefix(name, "dashclaw_") && strings.HasSuffix(name, ".py") &&
		slices.ContainsFunc(setup.All(), func(h *setup.Host) bool { return strings.Contains(name, h.Name) })
}

// legacyHooks are the Python hooks of one product in one host's settings.
type legacyHooks struct {
	product, file string
	count         int
}

func (l legacyHooks) String() string {
	return fmt.Sprintf("%s's Python hooks (%d) in %s", l.product, l.count, l.file)
}

func findLegacy(entries []setup.Entry) (all []legacyHooks) {
	for _, old := range []struct{ guard, product string }{{"dashclaw", "DashClaw"}, {"ahp", "ClawSentry"}} {
		found := slices.DeleteFunc(slices.Clone(entries), func(e setup.Entry) bool { return legacyGuard(e) != old.guard })
		if len(found) > 0 {
			all = append(all, legacyHooks{old.product, found[0].File, len(found)})
		}
	}
	return all
}

func (in *installer) describeLegacy(host string, entries []setup.Entry) {
	for _, found := range findLegacy(entries) {
		if in.Migrate {
			in.say("%s: %s %s", host, in.did("replaced", "replace"), found)
		} else {
			in.say("%s: %s still run beside Belay's; add --migrate to replace them", host, found)
		}
	}
}

// describeLegacyElsewhere names the Python hooks in the scope that this run leaves alone.
func (in *installer) describeLegacyElsewhere() {
	scope, flags := setup.Project, "--target "+setup.Join([]string{in.at.Project})
	if in.scope() == setup.Project {
		scope, flags = setup.User, "--global --governance"
	}
	for _, h := range setup.All() {
		t := target{h, scope, in.at}
		if in.Root != "" || in.at.Project == in.at.Home || len(t.files()) == 0 {
			continue
		}
		d, err := t.open()
		if err != nil {
			continue // the probe reports a broken file
		}
		for _, found := range findLegacy(d.entries()) {
			in.say("%s: %s still run beside Belay's; replace them with install-hooks --migrate %s", h.Name, found, flags)
		}
	}
}

// dropLegacyComments removes the comments with which ClawSentry marks its entries.
func (d *draft) dropLegacyComments() error {
	isMark := func(comment string) bool { return strings.Contains(strings.ToLower(comment), "clawsentry") }
	for _, f := range d.hooks {
		for _, e := range d.host.Entries(f) {
			if legacyGuard(e) != "ahp" {
				continue
			}
			if err := f.DeleteComments(e.Path, isMark); err != nil {
				return inFile(f, err)
			}
		}
	}
	return nil
}

// inheritance is the settings under which the Python hooks ran, as NAME=value pairs in which a later
// one wins.
type inheritance struct {
	guard       string
	fromFiles   []string // below the environment
	fromEntries []string // above it
}

func (in *installer) inherit(targets []target) (inheritance, error) {
	var old inheritance
	read := map[string]bool{}
	for _, t := range targets {
		d, err := t.open()
		if err != nil {
			continue // reported when that host is wired
		}
		for _, e := range d.entries() {
			guard := legacyGuard(e)
			if guard == "" {
				continue
			}
			if old.guard != "" && old.guard != guard && in.Guard == "" {
				return old, errors.New("there are hooks of both DashClaw and ClawSentry, and Belay obeys one guard: " +
					"choose with --guard dashclaw or --guard ahp")
			}
			old.guard = guard
			command := setup.Split(e.Line(), t.hookVariables())
			old.fromEntries = slices.Concat(old.fromEntries, guardVariables(slices.Concat(d.envBlocks(), command.Env, command.Words)))
			for _, file := range envFiles(command) {
				if read[file] {
					continue
				}
				pairs := in.readEnvFile(file)
				if guard == "dashclaw" { // whose hooks take the first of two values
					slices.Reverse(pairs)
				}
				read[file], old.fromFiles = true, append(pairs, old.fromFiles...)
			}
		}
	}
	return old, nil
}

// hookVariables are those by which an entry may name a path or a key.
func (t target) hookVariables() []string {
	pairs := append(os.Environ(), "HOME="+t.at.Home)
	for _, name := range t.host.ProjectVars {
		pairs = append(pairs, name+"="+t.at.Project)
	}
	if t.host.DirVar != "" {
		pairs = append(pairs, t.host.DirVar+"="+t.host.Folder(t.at))
	}
	return pairs
}

func (in *installer) readEnvFile(path string) (pairs []string) {
	content, _ := files.Read(path, 1<<20)
	vars, malformed := dotenv.Parse(content)
	if len(malformed) > 0 {
		in.warn("warning: %s is not all NAME=value lines, so some of its settings may be missed", path)
	}
	for _, v := range vars {
		pairs = append(pairs, v.Name+"="+v.Value)
	}
	pairs = guardVariables(pairs)
	if len(pairs) > 0 {
		in.say("%s the Python hooks' settings from %s", in.did("took", "take"), path)
	}
	return pairs
}

// envBlocks gives the variables that the host's settings hand to hooks.
func (d *draft) envBlocks() (pairs []string) {
	for _, f := range d.hooks {
		block, _ := f.Get(d.host.Settings.Env).(map[string]any)
		for _, name := range slices.Sorted(maps.Keys(block)) {
			pairs = append(pairs, fmt.Sprintf("%s=%v", name, block[name]))
		}
	}
	return pairs
}

func guardVariables(pairs []string) []string {
	return slices.DeleteFunc(pairs, func(pair string) bool {
		prefix, _, _ := strings.Cut(pair, "_")
		return !strings.Contains(pair, "=") || !slices.Contains([]string{"DASHCLAW", "CS", "A3S"}, prefix)
	})
}

// envFiles lists the files that a Python hook read its settings from, the one that wins first.
// DashClaw's looks in its own folder and the four above it.
func envFiles(command setup.Command) (paths []string) {
	if file := command.Flag("env-file"); file != "" {
		paths = append(paths, file)
	}
	for _, word := range command.Words {
		if name := baseName(word); !filepath.IsAbs(word) || name != "run_hook.cjs" && !isDashClawScript(name) {
			continue
		}
		for dir, n := filepath.Dir(word), 0; n < 5; dir, n = filepath.Dir(dir), n+1 {
			paths = append(paths, filepath.Join(dir, ".env.local"), filepath.Join(dir, ".env"))
		}
	}
	return paths
}
