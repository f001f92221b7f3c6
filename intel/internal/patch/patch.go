// Package patch turns a patch into the file effects of applying it. It reads the apply_patch
// format, and unified diffs.
package patch

import (
	"path"
	"slices"
	"strings"

	"github.com/belay-hooks/belay/event"
	"github.com/belay-hooks/belay/intel/effect"
	"github.com/belay-hooks/belay/intel/internal/proc"
)

// section is the part of a patch that concerns one file.
type section struct {
	action, file, moveTo string
	lines                []string
}

// Apply records what text would do. In a unified diff, strip leading folders are cut from each name.
func Apply(p *proc.Proc, text string, strip int) {
	if !p.Step(len(text)) || !p.Steps(strings.Count(text, "\n")/4) {
		return
	}
	for _, s := range parse(text, strip) {
		s.file, s.moveTo = expandHome(p, s.file), expandHome(p, s.moveTo)
		switch {
		case !p.Step(0):
		case s.action == "Delete":
			p.Delete(s.file, false)
		case s.action == "Add":
			_, content := sides(s.lines)
			p.Write(s.file, effect.Overwrite, content)
		default:
			if len(s.lines) > 0 {
				p.Edit(s.file, replacements(s.lines))
			}
			if s.moveTo != "" {
				p.Move(s.file, s.moveTo, effect.Overwrite)
			}
		}
	}
}

func parse(text string, strip int) []section {
	var sections []section
	lines := strings.Split(strings.ReplaceAll(text, "\r\n", "\n"), "\n")
	unified := !slices.ContainsFunc(lines, func(line string) bool {
		key, _, _ := header(line)
		return strings.HasSuffix(key, " File") && key != "End of File"
	})
	for i := 0; i < len(lines); i++ {
		key, file, isHeader := header(lines[i])
		switch action, isFile := strings.CutSuffix(key, " File"); {
		case isHeader && isFile && action == "Move":
			from, to, _ := strings.Cut(file, "->")
			sections = append(sections, section{action: action, file: strings.TrimSpace(from), moveTo: strings.TrimSpace(to)})
		case isHeader && isFile && file != "":
			sections = append(sections, section{action: action, file: file})
		case unified && strings.HasPrefix(lines[i], "--- ") && i+1 < len(lines) && strings.HasPrefix(lines[i+1], "+++ "):
			sections = append(sections, unifiedSection(diffName(lines[i], strip), diffName(lines[i+1], strip)))
			i++
		case len(sections) == 0:
		case isHeader && key == "Move to":
			sections[len(sections)-1].moveTo = file
		case !isHeader && lines[i] != "":
			sections[len(sections)-1].lines = append(sections[len(sections)-1].lines, lines[i])
		}
	}
	return sections
}

// header splits a line such as "*** Add File: a". Hosts accept any white space around and between its words.
func header(line string) (key, file string, ok bool) {
	rest, ok := strings.CutPrefix(strings.TrimSpace(line), "***")
	if !ok {
		return "", "", false
	}
	key, file, _ = strings.Cut(rest, ":")
	return strings.Join(strings.Fields(key), " "), strings.TrimSpace(file), true
}

// expandHome settles a leading ~ or ~user, as some hosts do.
func expandHome(p *proc.Proc, file string) string {
	first, _, _ := strings.Cut(file, "/")
	if home := p.Getenv("HOME"); first == "~" || first == "~"+path.Base(home) {
		return home + file[len(first):]
	}
	return file
}

func unifiedSection(before, after string) section {
	switch {
	case after == "/dev/null":
		return section{action: "Delete", file: before}
	case before == "/dev/null":
		return section{action: "Add", file: after}
	}
	return section{action: "Update", file: after}
}

func diffName(line string, strip int) string {
	name, _, _ := strings.Cut(line[len("--- "):], "\t")
	if name == "/dev/null" {
		return name
	}
	if strip == 0 && (strings.HasPrefix(name, "a/") || strings.HasPrefix(name, "b/")) {
		strip = 1
	}
	parts := strings.SplitN(name, "/", max(strip, 0)+1)
	return parts[len(parts)-1]
}

// sides gives the text of a hunk before and after the change.
func sides(lines []string) (before, after string) {
	var was, becomes strings.Builder
	for _, line := range lines {
		if line[0] == ' ' || line[0] == '-' {
			was.WriteString(line[1:] + "\n")
		}
		if line[0] == ' ' || line[0] == '+' {
			becomes.WriteString(line[1:] + "\n")
		}
	}
	return was.String(), becomes.String()
}

func replacements(lines []string) []event.Replacement {
	var all []event.Replacement
	for len(lines) > 0 {
		end := 1 + slices.IndexFunc(lines[1:], func(line string) bool { return strings.HasPrefix(line, "@@") })
		if end == 0 {
			end = len(lines)
		}
		if before, after := sides(lines[:end]); before != after {
			all = append(all, event.Replacement{Old: strings.TrimSuffix(before, "\n"), New: strings.TrimSuffix(after, "\n")})
		}
		lines = lines[end:]
	}
	return all
}
