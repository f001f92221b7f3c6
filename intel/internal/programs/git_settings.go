package programs

import (
	"path"
	"strconv"
	"strings"

	"github.com/belay-hooks/belay/intel/effect"
	"github.com/belay-hooks/belay/intel/internal/args"
	"github.com/belay-hooks/belay/intel/internal/proc"
	"github.com/belay-hooks/belay/intel/internal/value"
	"github.com/belay-hooks/belay/internal/base/secrets"
	"github.com/belay-hooks/belay/internal/base/words"
)

// gitSetting is one key of git's, in lower case, with its value.
type gitSetting struct{ key, value string }

// gitSettings are in the order in which git reads them, so the last one counts.
type gitSettings []gitSetting

func (all gitSettings) values(key string) (found []string) {
	key = strings.ToLower(key)
	for _, s := range all {
		if s.key == key {
			found = append(found, s.value)
		}
	}
	return found
}

func (all gitSettings) get(key string) string { return last(all.values(key)) }

func (all gitSettings) isOff(key string) bool {
	found := all.values(key)
	return len(found) > 0 && (last(found) == "" || words.Has("false no off 0", strings.ToLower(last(found))))
}

func settingOf(pair string) gitSetting {
	key, text, hasValue := strings.Cut(pair, "=")
	if !hasValue {
		text = "true"
	}
	return gitSetting{strings.ToLower(key), text}
}

// givenSettings lists those that the call passes to git in variables and options.
func givenSettings(p *proc.Proc, global args.Line) (given gitSettings) {
	for i := 0; p.Assigned("GIT_CONFIG_KEY_"+strconv.Itoa(i)) != ""; i++ {
		n := strconv.Itoa(i)
		given = append(given, settingOf(p.Assigned("GIT_CONFIG_KEY_"+n)+"="+p.Assigned("GIT_CONFIG_VALUE_"+n)))
	}
	if packed := p.Assigned("GIT_CONFIG_PARAMETERS"); packed != "" {
		for pair := range strings.SplitSeq(packed, "' '") {
			given = append(given, settingOf(strings.ReplaceAll(pair, "'", "")))
		}
	}
	for _, o := range global.Options {
		if o.Is("-c") {
			given = append(given, settingOf(o.Value))
		} else if key, variable, _ := strings.Cut(o.Value, "="); o.Is("--config-env") {
			given = append(given, settingOf(key+"="+p.Getenv(variable)))
		}
	}
	return given
}

// runConfiguredPrograms follows the commands that settings on the command line name.
func runConfiguredPrograms(p *proc.Proc, given gitSettings) {
	for _, s := range given {
		if words.Has("core.pager core.editor core.sshcommand core.fsmonitor sequence.editor diff.external", s.key) {
			runLoosely(p, s.value)
		}
	}
}

// settings adds those of the user's and the repository's files, and those that the call has stored.
func (g *gitCall) settings() (all gitSettings) {
	for _, file := range []string{g.Home + "/.config/git/config", g.Home + "/.gitconfig", g.sharedFolder() + "/config"} {
		all = append(all, parseSettings(peekFile(g.Proc, file))...)
	}
	for key, text := range g.Aliases {
		all = append(all, gitSetting{key, text})
	}
	return append(all, g.given...)
}

// peekFile gives the text of a small file on this machine, without counting as a read. It is "" if that cannot be told.
func peekFile(p *proc.Proc, file string) string {
	if p.Machine != nil || !p.IsAbs(file) {
		return ""
	}
	if text := p.Peek(p.New(value.Hole{File: file})); value.Known(text) {
		return text
	}
	return ""
}

func parseSettings(text string) (all gitSettings) {
	section := ""
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		if header, ok := strings.CutPrefix(line, "["); ok {
			header, line, _ = strings.Cut(header, "]")
			section = strings.Join(strings.Fields(strings.ReplaceAll(header, `"`, " ")), ".")
		}
		key, text, hasValue := strings.Cut(line, "=")
		if key = section + "." + strings.TrimSpace(key); hasValue {
			key += "=" + settingValue(strings.TrimSpace(text))
		}
		all = append(all, settingOf(key))
	}
	return all
}

func settingValue(text string) string {
	if unquoted, err := strconv.Unquote(text); err == nil {
		return unquoted
	}
	if comment := strings.IndexAny(text, "#;"); comment >= 0 && !strings.Contains(text, `"`) {
		return strings.TrimSpace(text[:comment])
	}
	return text
}

// ownFolder is the .git folder of the work tree, or the one that its .git file points to.
func (g *gitCall) ownFolder() string {
	if g.top == "" {
		return value.Unknown
	}
	if linked, ok := strings.CutPrefix(peekFile(g.Proc, g.top+"/.git"), "gitdir:"); ok {
		return in(g.Child(), g.top).Abs(strings.TrimSpace(linked))
	}
	return g.top + "/.git"
}

// sharedFolder holds what the work trees of a repository have in common.
func (g *gitCall) sharedFolder() string {
	own := g.ownFolder()
	if path.Base(path.Dir(own)) == "worktrees" {
		return path.Dir(path.Dir(own))
	}
	return own
}

// configure follows git config.
func (g *gitCall) configure() {
	operands := g.line.Operands
	if g.line.Begins("set get") {
		operands = g.line.From(1)
	}
	if len(operands) == 1 && !g.line.Has("--unset --unset-all") && secrets.Name(path.Ext(operands[0])) {
		g.Print(g.Credential("a secret in git's settings"))
	}
	if len(operands) < 2 {
		return
	}
	key := strings.ToLower(operands[0])
	g.Aliases[key] = operands[1]
	// These name a program that git then runs in every repository.
	if words.Has("core.hookspath core.sshcommand core.fsmonitor init.templatedir", key) && g.line.Has("--global --system") {
		g.Write(g.Getenv("HOME")+"/.gitconfig", effect.Edit, value.Unknown)
	}
}
