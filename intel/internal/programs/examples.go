package programs

import "github.com/belay-hooks/belay/intel/internal/code"

// Example is the evidence of one row of a table: two shell commands, for the machine that
// package testmachine builds.
type Example struct {
	Runs   func(name string) bool // tells the row's programs, of which Hit must name one
	Hit    string                 // is held
	Miss   string                 // looks alike, and passes
	Detail string                 // if set, what an effect of Hit says
}

// Examples lists those of every row. Only tests call it.
func Examples() []Example {
	var all []Example
	add := func(names, prefixes list, hit, miss, detail string) {
		all = append(all, Example{func(name string) bool { return isNamed(names, prefixes, name) }, hit, miss, detail})
	}
	for _, domain := range tools {
		for _, t := range domain {
			for _, v := range t.verbs {
				add(t.names, t.prefixes, v.hit, v.miss, v.detail)
			}
		}
	}
	for _, domain := range handlers {
		for _, h := range domain {
			add(h.names, h.prefixes, h.hit, h.miss, "")
		}
	}
	for _, c := range gitCommands {
		add(list{"git"}, nil, c.hit, c.miss, "")
	}
	for _, row := range sqlClients {
		add(row.names, nil, row.hit, row.miss, "")
	}
	for _, row := range outputs {
		add(row.names, nil, row.hit, row.miss, "")
	}
	for _, row := range runners {
		add(row.names, nil, row.hit, row.miss, "")
	}
	for _, row := range wrappers {
		add(row.names, nil, row.hit, row.miss, "")
	}
	for _, row := range abbreviators {
		add(row.names, nil, row.hit, row.miss, "")
	}
	for _, row := range shorteners {
		add(row.names, nil, row.hit, row.miss, "")
	}
	for _, row := range scaffolders {
		add(row.names, row.prefixes, row.hit, row.miss, "")
	}
	for hit, miss := range code.Examples {
		add(list{"python3", "node", "php"}, nil, hit, miss, "")
	}
	return all
}
