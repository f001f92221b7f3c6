package cli

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/alecthomas/kong"

	"github.com/belay-hooks/belay/adapter"
	"github.com/belay-hooks/belay/internal/state/config"
	"github.com/belay-hooks/belay/internal/state/journal"
	"github.com/belay-hooks/belay/internal/state/permit"
)

type completionCmd struct {
	Shell string `arg:"" enum:"bash,zsh,fish" help:"bash, zsh or fish."`
}

// completeWord is the first argument with which the scripts ask belay itself for candidates, so
// that they cannot fall behind its commands.
const completeWord = "__complete"

func (c completionCmd) Run(a *app, parsed *kong.Context) error {
	var script string
	switch c.Shell {
	case "bash":
		script = `_belay() {
	local IFS=$'\n'
	COMPREPLY=($("${COMP_WORDS[0]}" __complete "${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null))
}
complete -o default -F _belay belay
`
	case "zsh":
		script = `#compdef belay
_belay() {
	local -a found
	found=(${(f)"$("${words[1]}" __complete "${(@)words[2,CURRENT]}" 2>/dev/null)"})
	if (( $#found )); then compadd -a found; else _files; fi
}
if [[ $funcstack[1] == _belay ]]; then _belay "$@"; else compdef _belay belay; fi
`
	case "fish":
		script = `function __belay_complete
	set -l words (commandline -opc)
	set -l last (commandline -ct)
	set -e words[1]
	belay __complete $words "$last" 2>/dev/null; or __fish_complete_path "$last"
end
complete -c belay -f -a '(__belay_complete)'
`
	}
	_, err := fmt.Fprintf(a.stdout, "%s# Completes %s.\n", script, strings.Join(commandNames(parsed.Model.Node), ", "))
	return err
}

// complete prints the candidates for the last of words, and reports whether there are any.
func (a *app) complete(root *kong.Node, words []string) bool {
	if len(words) == 0 {
		return false
	}
	before, typed, last := splitWord(words[:len(words)-1], words[len(words)-1])
	found := false
	for _, candidate := range a.candidates(root, before, last) {
		if strings.HasPrefix(candidate, last) {
			found = true
			a.say("%s%s", typed, candidate)
		}
	}
	return found
}

// splitWord finds the value that is being typed in --flag=value and in a list with commas. Typed is
// the part of the word before it, which the shell wants back.
func splitWord(before []string, word string) (_ []string, typed, last string) {
	// bash makes a word of the equals sign.
	before = slices.DeleteFunc(slices.Clone(before), func(w string) bool { return w == "=" })
	if word == "=" {
		return before, "", ""
	}
	if flag, _, joined := strings.Cut(word, "="); joined && strings.HasPrefix(flag, "--") {
		before = append(before, flag)
	}
	end := strings.LastIndexAny(word, "=,") + 1
	return before, word[:end], word[end:]
}

func (a *app) candidates(root *kong.Node, before []string, last string) []string {
	node := root
	for _, word := range before {
		if i := slices.IndexFunc(node.Children, func(child *kong.Node) bool { return child.Name == word }); i >= 0 {
			node = node.Children[i]
		}
	}
	var flags []string
	for _, flag := range slices.Concat(node.AllFlags(true)...) {
		if len(before) > 0 && before[len(before)-1] == "--"+flag.Name && !flag.IsBool() {
			return a.values(root, flag.Name, flag.Value)
		}
		flags = append(flags, "--"+flag.Name)
	}
	switch {
	case strings.HasPrefix(last, "-"):
		return flags
	case len(node.Positional) > 0:
		return a.values(root, node.Name, node.Positional[0])
	}
	return commandNames(node)
}

func commandNames(node *kong.Node) []string {
	var names []string
	for _, child := range node.Children {
		names = append(names, child.Name)
	}
	return names
}

// values gives what a flag, or a command's argument, of this name may be.
func (a *app) values(root *kong.Node, name string, value *kong.Value) []string {
	s, _ := a.settings() // what could be read is enough to offer
	switch {
	case value.Enum != "":
		return value.EnumSlice()
	case name == "host":
		return adapter.Names()
	case name == "rule" || name == "rules":
		return ruleIDs(append(builtInRules(), ownRules(s)...))
	case name == "help":
		return commandNames(root)
	case name == "pause":
		return []string{"15m", "30m", "1h"}
	case name == "allow" || name == "log" || name == "session":
		return recentIDs(s, name)
	case name == "undo", name == "diff", name == "rewind":
		return checkpointIDs(s)
	}
	return nil
}

// recentIDs gives the ids of the latest holds or sessions, the newest first, and for allow the codes that wait.
func recentIDs(s *config.Settings, name string) []string {
	var ids []string
	if name == "allow" {
		for _, r := range permit.Open(s.StateDir).Waiting() {
			ids = append(ids, r.Code)
		}
	}
	const most = 50
	entries, _, _ := latest(journal.NewReader(s.StateDir), func(e journal.Entry) bool { // what could be read is enough to offer
		return e.Held() || name == "log" && happening(e) != "" || name == "session" && e.Session != ""
	}, most)
	for _, e := range slices.Backward(entries) {
		id := e.ID
		if name == "session" {
			id = e.Session
		}
		if !slices.Contains(ids, id) && !strings.ContainsFunc(id, needsQuotes) {
			ids = append(ids, id)
		}
	}
	if name == "session" {
		return append(ids, "last")
	}
	return ids
}

// needsQuotes matters because bash puts a candidate on the command line as it is.
func needsQuotes(r rune) bool {
	return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("-_.:", r)
}
