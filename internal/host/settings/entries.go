package settings

import (
	"cmp"
	"encoding/json"
	"strconv"

	"github.com/belay-hooks/belay/internal/base/fields"
	"github.com/belay-hooks/belay/internal/host"
)

// hookEntries describes the hooks of one file.
type hookEntries struct {
	belay        []string // each of Belay's entries, with all that decides whether it runs
	weak, broken bool

	rules host.Settings
}

// place is where in the tree of hooks a value stands.
type place struct {
	path   string // with the matchers on the way
	event  string
	depth  int
	listed bool // it is an item of a list
}

func (c content) entries() hookEntries {
	e := hookEntries{rules: c.host.Settings}
	e.walk(c.Raw("hooks"), place{})
	return e
}

func (e *hookEntries) walk(raw json.RawMessage, at place) {
	const deepest = 6
	var list []json.RawMessage
	if at.depth++; at.depth > deepest+1 {
		return
	}
	if json.Unmarshal(raw, &list) != nil {
		e.object(fields.Parse(raw), at)
		return
	}
	for i, item := range list {
		next := at
		if next.listed = true; e.rules.ByPosition {
			next.path += "/" + strconv.Itoa(i)
		}
		e.walk(item, next)
	}
}

func (e *hookEntries) object(o fields.Object, at place) {
	if o.Err() != nil {
		return
	}
	if NamesBelay(string(o.Raw(o.First("command", "exec", "bash")))) || o.Has("trusted_hash") {
		entry, _ := json.Marshal(o.All()) // sorts the keys and drops the layout
		e.belay = append(e.belay, at.path+string(entry))
		e.weak = e.weak || string(o.Raw("async")) == "true" || o.Has("if") || string(o.Raw("enabled")) == "false"
		return
	}
	if at.listed && e.rules.Spoils != nil && e.rules.Spoils(at.event, o) {
		e.broken = true
	}
	for key, child := range o.All() {
		e.walk(child, place{path: at.path + string(o.Raw("matcher")) + "/" + key, event: cmp.Or(at.event, key), depth: at.depth})
	}
}
