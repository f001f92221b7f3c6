package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/belay-hooks/belay/intel/effect"
	"github.com/belay-hooks/belay/intel/internal/value"
	"github.com/belay-hooks/belay/internal/base/words"
)

const (
	// A loop of unknown length is followed twice, to see what one round leaves for the next.
	unsureRounds = 2
	// A while loop is followed for as long as its condition surely holds, up to this many rounds.
	sureRounds = 64
	// Once a for loop has had this many words and signs of scripts parsed, its other items are followed together.
	costlyLoop = 50_000
)

// loop gathers what happens in the body of the innermost loop.
type loop struct {
	broke, continued *state
	spawns, pauses   bool
}

// looping follows rounds, which gives the state after its last one.
func (sh *shell) looping(endless bool, rounds func() *state) result {
	outer, this := sh.loop, &loop{}
	sh.loop = this
	end := rounds()
	sh.loop = outer
	if endless && this.spawns && !this.pauses && this.broke == nil {
		sh.p.Does(effect.System, effect.Fork, "it starts processes in an endless loop")
	}
	return mayFail(sh.join(end, this.broke))
}

func (sh *shell) round(body []*syntax.Stmt, st *state) *state {
	st = sh.join(sh.either(sh.list(body, st)), sh.loop.continued)
	sh.loop.continued = nil
	return st
}

func (sh *shell) while(cmd *syntax.WhileClause, st *state) result {
	endless := len(cmd.Cond) == 1 && isEndless(sh.text(cmd.Cond[0]), cmd.Until)
	return sh.looping(endless, func() *state {
		var done *state
		for sure, unsure := 0, 0; st != nil && sure < sureRounds && unsure < unsureRounds; sure++ {
			test := sh.condition(cmd.Cond, st)
			if cmd.Until {
				test.ok, test.fail = test.fail, test.ok
			}
			if test.fail != nil {
				unsure++
			}
			done, st = sh.join(done, test.fail), sh.round(cmd.Do, test.ok)
		}
		return sh.join(done, st)
	})
}

func isEndless(condition string, until bool) bool {
	condition = strings.Trim(condition, "[]() ")
	if until {
		return words.Has("false /bin/false", condition)
	}
	return words.Has("true /bin/true : 1", condition)
}

func (sh *shell) forClause(cmd *syntax.ForClause, st *state) result {
	over, ok := cmd.Loop.(*syntax.WordIter)
	if !ok {
		sh.scan(cmd.Loop, st)
		counted, _ := cmd.Loop.(*syntax.CStyleLoop)
		return sh.looping(counted != nil && counted.Cond == nil, func() *state {
			once := sh.join(st, sh.round(cmd.Do, st))
			return sh.join(once, sh.round(cmd.Do, once))
		})
	}
	items := sh.values(st, "@")
	if over.InPos.IsValid() {
		items = sh.fields(over.Items, st)
		sh.trace(st, items...)
	}
	return sh.looping(false, func() *state {
		for parsed := sh.p.Parsed(); len(items) > 0 && st != nil && !sh.p.Stopped(); {
			item, count := items[0], 1
			if sh.p.Parsed()-parsed > costlyLoop {
				item, count = sh.anyOf(items)
			}
			items = items[count:]
			next := *st
			sh.set(&next, over.Name.Value, item)
			if after := sh.round(cmd.Do, &next); value.Known(item) {
				st = after
			} else { // it may stand for no item at all
				st = sh.join(st, after)
			}
		}
		return st
	})
}

// anyOf gives one item that stands for as many of the first items as it can, and their count.
func (sh *shell) anyOf(items []string) (item string, count int) {
	const most = 64
	notNumber := func(item string) bool { return item == "" || strings.Trim(item, "0123456789") != "" }
	if !slices.ContainsFunc(items, notNumber) {
		return value.Number, len(items)
	}
	count = min(len(items), most)
	return sh.p.Either(items[:count]...), count
}
