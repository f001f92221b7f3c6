package setup

import (
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

// Command is a hook's command line, taken apart.
type Command struct {
	Env   []string // the NAME=value words ahead of a program
	Words []string // of all its programs, in order
	// Simple is set if the line starts one program with plain arguments, and does nothing else.
	Simple bool
}

// Split reads a command line, with the NAME=value pairs in env as its variables. It runs nothing.
func Split(line string, env []string) Command {
	file, err := syntax.NewParser().Parse(strings.NewReader(line), "")
	if err != nil {
		return Command{Words: strings.Fields(line)}
	}
	c := Command{Simple: len(file.Stmts) == 1}
	config := &expand.Config{
		Env:       expand.ListEnviron(env...),
		ProcSubst: func(*syntax.ProcSubst) (string, error) { return "", nil },
	}
	for node := range syntax.Preorder(file) {
		switch node := node.(type) {
		case *syntax.CallExpr:
			for _, assign := range node.Assigns {
				if value, err := expand.Literal(config, assign.Value); err == nil {
					c.Env = append(c.Env, assign.Name.Value+"="+value)
				}
			}
			for _, arg := range node.Args {
				words, _ := expand.Fields(config, arg) // a word that needs a command run is left out
				c.Words = append(c.Words, words...)
			}
		case *syntax.File, *syntax.Stmt, *syntax.Word, *syntax.Lit, *syntax.SglQuoted, *syntax.DblQuoted:
		default:
			c.Simple = false
		}
	}
	return c
}

// Flag gives the value of the last --name among the words.
func (c Command) Flag(name string) (value string) {
	for i, word := range c.Words {
		if rest, ok := strings.CutPrefix(word, "--"+name+"="); ok {
			value = rest
		} else if word == "--"+name && i+1 < len(c.Words) {
			value = c.Words[i+1]
		}
	}
	return value
}

// Join quotes words for a shell, in a way that a host's own splitting reads too. A dollar sign is
// cut off from what follows it, because one host fills in variables even inside quotes.
func Join(words []string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		if quoted[i] = word; NeedsQuotes(word) {
			quoted[i] = "'" + strings.NewReplacer(`'`, `'\''`, `$`, `$''`).Replace(word) + "'"
		}
	}
	return strings.Join(quoted, " ")
}

// NeedsQuotes reports whether a shell would read word as anything but itself.
func NeedsQuotes(word string) bool {
	return word == "" || strings.ContainsAny(word, " \t\r\n!\"#$&'()*;<>?[\\]^`{|}~")
}
