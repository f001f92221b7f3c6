package config

import (
	"net/url"
	"path/filepath"
	"strings"

	"github.com/belay-hooks/belay/event"
)

// This file reads patterns as people mean them.

// Wildcards are the characters that have a meaning in a pattern.
const Wildcards = `*?[]{}\`

// Escape gives the pattern that matches only text.
func Escape(text string) string {
	var b strings.Builder
	for i := range len(text) {
		if strings.IndexByte(Wildcards, text[i]) >= 0 {
			b.WriteByte('\\')
		}
		b.WriteByte(text[i])
	}
	return b.String()
}

// LiteralPath gives the pattern that matches only this path.
func LiteralPath(name string) string {
	pattern := Escape(filepath.ToSlash(name))
	if rest, padded := strings.CutSuffix(pattern, " "); padded {
		return rest + "[ ]" // a bare one would be trimmed
	}
	return pattern
}

// each changes every item of a list as it is read.
func each(f field[[]string], change func(string) string) field[[]string] {
	parse := f.parse
	f.parse = func(raw any) ([]string, error) {
		items, err := parse(raw)
		for i, item := range items {
			if meant := change(strings.TrimSpace(item)); meant != "" {
				items[i] = meant
			}
		}
		return items, err
	}
	return f
}

func pathList(f field[[]string]) field[[]string] {
	return each(f, func(p string) string {
		for _, here := range [...]string{"$PWD/", "${PWD}/"} {
			p = strings.TrimPrefix(p, here)
		}
		if filepath.VolumeName(p) != "" && !strings.Contains(p, "/") {
			p = filepath.ToSlash(p) // as Windows shows it
		}
		return withTilde(p)
	}).doubted(pathFlaw)
}

func hostList(f field[[]string]) field[[]string] { return each(f, bareHost).doubted(hostFlaw) }

func branchList(f field[[]string]) field[[]string] {
	return each(f, func(b string) string { return strings.TrimPrefix(b, "refs/heads/") }).doubted(branchFlaw)
}

// withTilde spells the home folder in the one way that patterns know.
func withTilde(path string) string {
	for _, home := range [...]string{"$HOME", "${HOME}", "%USERPROFILE%", "$env:USERPROFILE"} {
		if rest, ok := strings.CutPrefix(path, home); ok && (rest == "" || rest[0] == '/') {
			return "~/" + strings.TrimPrefix(rest, "/")
		}
	}
	return path
}

// StartsAtHome reports whether a pattern begins with a name for the home folder, such as ~ or $HOME.
func StartsAtHome(pattern string) bool { return strings.HasPrefix(withTilde(pattern)+"/", "~/") }

// InHome writes the home folder out, where a pattern begins with it.
func (s *Settings) InHome(pattern string) string {
	if !StartsAtHome(pattern) {
		return pattern
	}
	return LiteralPath(s.Home) + withTilde(pattern)[1:]
}

// bareHost takes the host out of a URL that has no path, or out of user@host:port.
func bareHost(host string) string {
	address := host
	if !strings.Contains(host, "://") {
		address = "//" + host
	}
	u, err := url.Parse(address)
	if err != nil || strings.Trim(u.Path, "/*") != "" || strings.Contains(host, "?") || u.Hostname() == "" {
		return host
	}
	if isIPv6 := u.Scheme == "" && strings.Contains(u.Hostname(), ":"); isIPv6 { // whose last group is no port
		return host
	}
	return u.Hostname()
}

// splitProgram reads program = "make deploy" as make with an argument. A path may have spaces in its folders.
func (r *Rule) splitProgram() {
	r.Program = strings.TrimSpace(r.Program)
	words := strings.Fields(r.Program)
	if len(words) < 2 || isAnchored(r.Program) && strings.Contains(words[len(words)-1], "/") {
		return
	}
	if !r.isExact() {
		r.Program, r.Args = words[0], append(words[1:], r.Args...)
	}
}

// isExact knows the shape of an exception that `belay allow` wrote, which means its every letter.
func (r Rule) isExact() bool {
	return r.Verdict == event.Allow && r.Overrides != "" && len(r.Projects) > 0 && r.Args != nil
}

// ToolKinds lets the usual name of a tool, in any case, stand for the same tool on every host.
func ToolKinds(name string) []event.ToolKind {
	switch name = strings.ToLower(name); name {
	case "bash", "shell":
		return []event.ToolKind{event.Shell}
	case "edit", "write":
		return []event.ToolKind{event.ToolKind(name), event.Patch}
	case "read", "grep", "glob", "agent", "patch", "powershell":
		return []event.ToolKind{event.ToolKind(name)}
	case "task":
		return []event.ToolKind{event.Agent}
	case "webfetch", "fetch":
		return []event.ToolKind{event.Fetch}
	case "websearch":
		return []event.ToolKind{event.WebSearch}
	}
	return nil
}
