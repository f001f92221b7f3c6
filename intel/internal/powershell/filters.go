package powershell

import (
	"slices"
	"strings"

	"github.com/belay-hooks/belay/intel/internal/value"
	"github.com/belay-hooks/belay/internal/base/powershell/syntax"
)

const (
	// A filter that is longer, or builds more text, is taken to keep every file.
	maxFilter, maxFilterText = 2000, 64 << 10
	// someFiles is the pattern of a listing that has been narrowed.
	someFiles = "what the listing finds"
)

// filter tells whether one object is kept.
type filter func(trial *interpreter, o objects) maybe

// trial gives a copy of the interpreter that has no effects, in the present state.
func (in *interpreter) trial() interpreter {
	trial := *in
	trial.filtering, trial.shown, trial.listings, trial.nesting = true, false, nil, 0
	return trial
}

func (f filter) try(trial interpreter, o object) maybe {
	trial.frame = &frame{kind: scriptFrame, arrived: trial.st.ended()}
	return f(&trial, o.alone())
}

// blockFilter makes a filter of a script block that looks at $_.
func blockFilter(b object) filter {
	return func(trial *interpreter, o objects) maybe {
		if b.code.End-b.code.Start > maxFilter || len(b.code.Finish) != 1 {
			return unsure()
		}
		trial.source = b.code.source
		trial.set("_", o)
		return truth(trial.value(b.code.Finish[0]))
	}
}

// keep gives the objects that f may keep. written is the filter's text.
func (in *interpreter) keep(v objects, f filter, written string) (kept objects) {
	for _, o := range v {
		switch {
		case !in.step(len(written)):
		case o.kind == file && in.hole(o.text).Found != nil:
			kept = append(kept, in.narrow(o, f, written))
		case o.kind == process && !value.Known(o.text):
			kept = append(kept, in.keep(processesLike(o.text, written), f, written)...)
		case f.try(in.trial(), o).yes:
			kept = append(kept, o)
		}
	}
	return in.someOf(kept).asList()
}

// narrow leaves it to the policy to try f on the files that it finds, since the disk is not walked here.
func (in *interpreter) narrow(listing object, f filter, written string) object {
	h, trial := in.hole(listing.text), in.trial()
	all, some := h.Found, *h.Found
	some.Pattern, some.Match = someFiles, func(path string, dir bool) bool {
		o := object{kind: file, text: value.Clean(path)}
		if dir {
			o.kind = folder
		}
		if strings.Contains(written, `\`) { // it was written for Windows' paths
			o.text = strings.ReplaceAll(o.text, "/", `\`)
		}
		return all.Match(path, dir) && f.try(trial, o).yes
	}
	h.Found = &some
	listing.text = in.p.New(h)
	return listing
}

// testListings is test for an if. A variable that stands for a listing's files is narrowed on
// each side, and its name is added to narrowed.
func (in *interpreter) testListings(n syntax.Node, narrowed *[]string) (yes, no state) {
	var names []string
	outer := in.listings
	in.listings = &names
	yes, no = in.test(n)
	in.listings = outer
	written := in.source.text[n.Pos().Start:n.Pos().End]
	if names = slices.Compact(names); len(names) != 1 || len(written) > maxFilter {
		return yes, no
	}
	name := names[0]
	holds := func(trial *interpreter, o objects) maybe {
		trial.set(name, o)
		return truth(trial.value(n))
	}
	side := func(st state, f filter) state {
		in.st = st
		if v := in.get(name); v.is(file) && in.hole(v[0].text).Found != nil && !st.dead {
			in.update(name, objects{in.narrow(v[0], f, written)})
		}
		return in.st
	}
	*narrowed = append(*narrowed, name)
	return side(yes, holds), side(no, func(trial *interpreter, o objects) maybe { return holds(trial, o).not() })
}
