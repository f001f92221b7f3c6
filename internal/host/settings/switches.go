package settings

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/belay-hooks/belay/internal/base/words"
	"github.com/belay-hooks/belay/internal/host"
)

// offSwitch is a setting that switches some of Belay's hooks off.
type offSwitch struct {
	key  string
	hook string // for a list, which hook or plugin it names
}

// Switch names the setting by which the file switches Belay's hooks off, if any.
func (f File) Switch() string {
	c, _ := f.parse(f.Read()) // nothing is read of a broken file
	if all := c.offSwitches(); len(all) > 0 {
		return all[0].key
	}
	return ""
}

// addsSwitch reports whether a change throws a switch for any host that reads the file. One that
// is thrown already excuses no other, as it may have no effect where it stands.
func (f File) addsSwitch(before, after string) bool {
	return slices.ContainsFunc(f.readers(), func(reader *host.Facts) bool {
		asRead := File{Path: f.Path, Host: reader}
		old, oldErr := asRead.parse(before)
		next, err := asRead.parse(after)
		if repaired := oldErr != nil && err == nil; repaired {
			return len(next.offSwitches()) > 0
		}
		return !includes(old.offSwitches(), next.offSwitches())
	})
}

// readers are the file's host and those that borrow it. Each reads it by its own rules.
func (f File) readers() []*host.Facts {
	scope := host.User
	if f.Project {
		scope = host.Project
	}
	readers := []*host.Facts{f.Host}
	for _, h := range host.All() {
		if h.Borrows.From == f.Host && slices.Contains(h.Borrows.Scopes, scope) {
			readers = append(readers, h)
		}
	}
	return readers
}

func (c content) offSwitches() (all []offSwitch) {
	keys := c.host.Settings
	for _, key := range keys.OffIfTrue {
		if c.is(key, "true") {
			all = append(all, offSwitch{key: key})
		}
	}
	for _, key := range keys.OffIfFalse {
		if c.is(key, "false") {
			all = append(all, offSwitch{key: key})
		}
	}
	for _, key := range keys.OffIfListed {
		for _, hook := range c.lists([]string{key}) {
			if words.Mentions(strings.ToLower(hook), "belay pretool") {
				all = append(all, offSwitch{key, hook})
			}
		}
	}
	for _, key := range keys.OffIfNegated {
		for _, id := range c.negatedPlugins(key) {
			all = append(all, offSwitch{key, id})
		}
	}
	return all
}

// negatedPlugins gives the ids of Belay's that a list of plugins takes out. Each of its items is a
// name, or a table with one.
func (c content) negatedPlugins(key string) (ids []string) {
	list, length := c.List(key)
	for i := range length {
		item := strconv.Itoa(i)
		name := cmp.Or(list.String(item), list.Object(item).String("package"))
		pattern, negated := strings.CutPrefix(name, "-")
		// The host fills in what is in braces from a variable or a file.
		mayBeAny := negated && strings.Contains(pattern, "{") || strings.HasPrefix(name, "{") && !namesPath(name)
		for _, id := range [...]string{"belay", "belay.records"} {
			if mayBeAny || negated && words.Glob(pattern, id) {
				ids = append(ids, id)
			}
		}
	}
	return ids
}

// namesPath reports whether a name goes on with a slash after its last brace, as no id of Belay's does.
func namesPath(name string) bool {
	return strings.Contains(name[strings.LastIndexByte(name, '}')+1:], "/")
}
