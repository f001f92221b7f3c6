package proc

import (
	"strings"

	"github.com/belay-hooks/belay/event"
	"github.com/belay-hooks/belay/intel/effect"
	"github.com/belay-hooks/belay/intel/internal/value"
)

// Edit records that parts of the file at word are replaced. Where they all apply, the effect
// holds the whole result; otherwise it holds the old and new parts.
func (p *Proc) Edit(word string, replacements []event.Replacement) {
	e := p.Locate(word, true)
	e.Kind, e.Op = effect.Write, effect.Edit
	text, whole := "", false
	if onDisk(e) {
		text = p.Peek(p.content(word, e))
		whole = value.Known(text)
	}
	var parts strings.Builder
	for _, r := range replacements {
		parts.WriteString(r.Old + "\n" + r.New + "\n")
		if found := p.findSecrets(r.New); len(found) > 0 && len(p.findSecrets(r.Old)) == 0 {
			e.Secret = found[0]
		}
		if whole {
			text, whole = p.replace(text, r)
		}
	}
	if e.Content, e.Whole = parts.String(), whole; whole {
		e.Content = text
	} else if !p.Exists(word) {
		e.Op = effect.Create // the edit fails, or makes the file
	}
	p.Emit(e)
	if whole {
		p.store(e, text)
	}
}

// replace applies one replacement, and reports whether it fits.
func (p *Proc) replace(text string, r event.Replacement) (string, bool) {
	if r.Old == "" && text != "" || !p.Scan(4*len(text)) {
		return text, false
	}
	if r.All {
		count := strings.Count(text, r.Old)
		if count == 0 || !p.Charge(count*len(r.New)) {
			return text, false
		}
		return strings.ReplaceAll(text, r.Old, r.New), true
	}
	before, after, found := strings.Cut(text, r.Old)
	if !found || !p.Charge(len(r.New)) {
		return text, false
	}
	return before + r.New + after, true
}
