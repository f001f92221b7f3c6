package code

import (
	"slices"
	"strings"

	"github.com/belay-hooks/belay/intel/internal/args"
	"github.com/belay-hooks/belay/intel/internal/value"
)

// parsedOptions names the result of argparse, whose attributes are the program's arguments.
const parsedOptions = "(options)"

// commandLine is what a Python program has told argparse so far.
type commandLine struct {
	valued   string
	operands []string
}

// addArgument follows argparse's method of that name.
func (r *reader) addArgument(arguments []val) {
	var spellings []string
	for _, v := range arguments {
		if v.key == "" && v.text != "" && value.Known(v.text) {
			spellings = append(spellings, v.text)
		}
	}
	if _, isSwitch := option(arguments, "action"); isSwitch || len(spellings) == 0 {
		return
	}
	longest := slices.MaxFunc(spellings, func(a, b string) int { return len(a) - len(b) })
	attribute := parsedOptions + "." + strings.ReplaceAll(strings.TrimLeft(longest, "-"), "-", "_")
	r.vars[attribute] = argument(arguments, -1, "default")

	c, list := &r.commandLine, strings.Join(spellings, " ")
	if longest[0] == '-' {
		c.valued += " " + list
	} else {
		c.operands = append(c.operands, attribute)
	}
	line := args.Parse(r.p.Args[min(1, len(r.p.Args)):], c.valued)
	if longest[0] == '-' && line.Has(list) {
		r.vars[attribute] = val{text: line.Value(list)}
	}
	for i, name := range c.operands[:min(len(c.operands), len(line.Operands))] {
		r.vars[name] = val{text: line.Operands[i]}
	}
}
