// Package settings tells whether a change to an agent host's settings leaves Belay's hooks in force.
package settings

import (
	"path/filepath"
	"strings"

	"github.com/belay-hooks/belay/internal/base/files"
	"github.com/belay-hooks/belay/internal/base/words"
)

// File is one of a host's settings files.
type File struct {
	Path, Host string
	Project    bool // it belongs to a project, not to the user or the administrator
}

var hosts = []struct {
	name, folder, variable, user, project, managed string
}{
	{"claude-code", ".claude", "CLAUDE_CONFIG_DIR", "settings.json", "settings.json settings.local.json", "/etc/claude-code/* /Library/Application*Support/ClaudeCode/*"},
	{"codex", ".codex", "CODEX_HOME", "config.toml hooks.json", "config.toml hooks.json", "/etc/codex/*"},
	{"gemini-cli", ".gemini", "GEMINI_CLI_HOME", "settings.json trustedFolders.json", "settings.json", "/etc/gemini-cli/* /Library/Application*Support/GeminiCli/*"},
	{"kimi-cli", ".kimi", "KIMI_SHARE_DIR", "config.toml", "", ""},
	{"kimi-cli", ".kimi-code", "KIMI_CODE_HOME", "config.toml", "", ""},
	{"hermes", ".hermes", "HERMES_HOME", "config.yaml shell-hooks-allowlist.json .env", "", ""},
}

// All lists the settings files of the user and of a project, whether or not they exist.
func All(home, project string, getenv func(string) string) []File {
	var all []File
	for _, h := range hosts {
		folders := []string{filepath.Join(home, h.folder)}
		if moved := getenv(h.variable); moved != "" && h.name == "gemini-cli" {
			folders = append(folders, filepath.Join(moved, h.folder))
		} else if moved != "" {
			folders = append(folders, moved)
		}
		for _, folder := range folders {
			for name := range strings.FieldsSeq(h.user) {
				all = append(all, File{Path: filepath.Join(folder, name), Host: h.name})
			}
		}
		for name := range strings.FieldsSeq(h.project) {
			if project != "" {
				all = append(all, File{filepath.Join(project, h.folder, name), h.name, true})
			}
		}
	}
	return all
}

// ByName recognises the settings of any project or profile, and the administrator's, by their path.
func ByName(path string) (File, bool) {
	slashed := filepath.ToSlash(path)
	for _, h := range hosts {
		if words.Fits(h.managed, slashed) || h.name == "hermes" && words.Glob("*/.hermes/profiles/*", slashed) && words.Has(h.user, filepath.Base(path)) {
			return File{Path: path, Host: h.name}, true
		}
		if filepath.Base(filepath.Dir(path)) == h.folder && words.Has(h.project, filepath.Base(path)) {
			return File{path, h.name, true}, true
		}
	}
	return File{}, false
}

// Read gives the file's text, or "" if it has none.
func (f File) Read() string {
	data, _ := files.Read(f.Path, 8<<20) // a host ignores a file that it cannot read, too
	return string(data)
}

// AddedFolders lists the folders that the file adds to the workspace.
func (f File) AddedFolders() []string {
	s, _ := f.parse(f.Read()) // a broken file adds nothing
	return s.addedFolders()
}

// NamesBelay reports whether text mentions one of Belay's hooks.
func NamesBelay(text string) bool { return words.Mentions(text, "pretool belay/bin") }
