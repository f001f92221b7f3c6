package proc

import (
	"strings"

	"github.com/belay-hooks/belay/event"
	"github.com/belay-hooks/belay/intel/effect"
	"github.com/belay-hooks/belay/intel/internal/value"
	"github.com/belay-hooks/belay/internal/base/secrets"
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
		if found := secrets.Find(r.New); len(found) > 0 && len(secrets.Find(r.Old)) == 0 {
			e.Secret = found[0]
		}
		count := strings.Count(text, r.Old)
		if !r.All {
			count = min(count, 1)
		}
		if whole = whole && count > 0 && (r.Old != "" || text == "") && p.Charge(len(text)+count*len(r.New)); whole {
			text = strings.Replace(text, r.Old, r.New, count)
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
