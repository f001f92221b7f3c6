package journal

import (
	"cmp"
	"hash/maphash"
	"time"

	"github.com/belay-hooks/belay/event"
)

// Fate is what became of a held call.
type Fate string

// The fates.
const (
	Ran    Fate = "ran"     // a result followed: a person said yes, or the hold was not enforced
	NotRun Fate = "not-run" // none did
	Passed Fate = "passed"  // a grant or an exception let its repetition through, or a pause the call itself
)

// Outcome is a hold's fate, as the entries after it tell.
type Outcome struct {
	Fate Fate
	By   string // as in [Entry.PassedBy]
	// Open is set while a person may still answer: the code has not expired, or the turn has not ended.
	Open bool
}

const (
	codeLife = 15 * time.Minute
	// promptLife ends the wait for a session that was killed, and so never ended its turn.
	promptLife = 12 * time.Hour
	// mostWatched bounds memory. Nothing that comes this many holds after a hold changes its fate.
	mostWatched = 5000
)

// Outcomes works out the fate of each hold from a journal's entries, which it must see in order.
type Outcomes struct {
	seed maphash.Seed
	// settled has, by id, the outcomes that differ from what a hold's own entry says.
	settled map[key]Outcome
	watched []*hold // oldest first
	// waiting finds the watched holds by what a later entry would have in common with them.
	waiting map[key][]*hold
}

// key is a hash, since a call's text may be long.
type key uint64

type hold struct {
	id      key
	refused bool // the host was told not to run it
	keys    []key
	first   Outcome
}

// NewOutcomes has seen no entry.
func NewOutcomes() *Outcomes {
	return &Outcomes{seed: maphash.MakeSeed(), settled: map[key]Outcome{}, waiting: map[key][]*hold{}}
}

// ReadOutcomes goes through the whole journal in the state folder dir.
func ReadOutcomes(dir string) (*Outcomes, error) {
	o := NewOutcomes()
	return o, NewReader(dir).Each(o.See)
}

// Of gives the outcome of a hold, and the zero value for any other entry.
func (o *Outcomes) Of(e Entry) Outcome {
	if !e.isHeldCall() {
		return Outcome{}
	}
	if outcome, settled := o.settled[o.key("id", e.ID)]; settled {
		return outcome
	}
	return e.firstOutcome()
}

func (e Entry) isCall() bool     { return e.Kind == Decision && e.Type != event.PrePrompt }
func (e Entry) isHeldCall() bool { return e.isCall() && e.Held() }

// isPrompt reports whether the host put the hold to a person.
func (e Entry) isPrompt() bool { return e.Verdict == event.Ask.String() && e.Code == "" && !e.Observed }

func (e Entry) endsTurn() bool {
	return e.Kind == Turn || e.Type == event.PrePrompt || e.Type == event.PostResponse || e.Type == event.Session
}

// firstOutcome is that of a hold which nothing has followed.
func (e Entry) firstOutcome() Outcome {
	if e.PassedBy != "" {
		return Outcome{Fate: Passed, By: e.PassedBy}
	}
	age := time.Since(e.Time)
	return Outcome{Fate: NotRun, Open: e.isPrompt() && age < promptLife || e.Code != "" && age < codeLife}
}

// See takes in the next entry.
func (o *Outcomes) See(e Entry) {
	switch {
	case e.isHeldCall():
		o.seeHold(e)
	case e.isCall():
		o.seePass(e)
	case e.Type == event.PostAction:
		o.seeResult(e)
	case e.endsTurn():
		o.close(o.turnOf(e))
		delete(o.waiting, o.turnOf(e))
	case e.Code != "": // a person has answered
		o.close(o.key("code", e.Code))
	}
}

func (o *Outcomes) seeHold(e Entry) {
	h := &hold{id: o.key("id", e.ID), refused: !e.isPrompt() && !e.Observed, first: e.firstOutcome()}
	if e.Call != "" {
		delete(o.waiting, o.callOf(e, e.Call)) // some hosts use an id again
	}
	h.keys = []key{o.callOf(e, e.Call), o.repetitionOf(e)}
	if e.isPrompt() {
		h.keys = append(h.keys, o.turnOf(e))
	} else if e.Code != "" {
		h.keys = append(h.keys, o.key("code", e.Code))
	}
	for _, k := range h.keys {
		o.waiting[k] = append(o.waiting[k], h)
	}
	if o.watched = append(o.watched, h); len(o.watched) > mostWatched {
		o.forgetOldest()
	}
}

func (o *Outcomes) forgetOldest() {
	oldest := o.watched[0]
	o.watched = o.watched[1:]
	for _, k := range oldest.keys {
		if holds := o.waiting[k]; len(holds) > 0 && holds[0] == oldest {
			o.keep(k, holds[1:])
		}
	}
}

func (o *Outcomes) seePass(e Entry) {
	delete(o.waiting, o.callOf(e, e.Call)) // the next result is this call's
	by, same := e.PassedBy, o.repetitionOf(e)
	if e.Code != "" {
		by, same = ByGrant+e.Code, o.key("code", e.Code)
	}
	if h := o.takeLatest(same); h != nil && by != "" && o.outcome(h).Fate == NotRun {
		o.settled[h.id] = Outcome{Fate: Passed, By: by}
	}
	o.close(o.repetitionOf(e)) // earlier tries of the call need no answer now
	delete(o.waiting, o.repetitionOf(e))
}

func (o *Outcomes) seeResult(e Entry) {
	h := o.takeLatest(o.callOf(e, e.Call))
	if h == nil { // a host may give the result an id that the call lacked
		h = o.takeLatest(o.callOf(e, ""))
	}
	// A host may report a call that it refused as one that failed.
	if h != nil && (!h.refused || !e.Failed) {
		o.settled[h.id] = Outcome{Fate: Ran, By: o.outcome(h).By}
	}
}

// close notes that nobody can answer these holds any more.
func (o *Outcomes) close(k key) {
	for _, h := range o.waiting[k] {
		if o.outcome(h).Open {
			o.settled[h.id] = Outcome{Fate: NotRun}
		}
	}
}

func (o *Outcomes) outcome(h *hold) Outcome { return cmp.Or(o.settled[h.id], h.first) }

func (o *Outcomes) takeLatest(k key) *hold {
	holds := o.waiting[k]
	if len(holds) == 0 {
		return nil
	}
	o.keep(k, holds[:len(holds)-1])
	return holds[len(holds)-1]
}

func (o *Outcomes) keep(k key, holds []*hold) {
	if o.waiting[k] = holds; len(holds) == 0 {
		delete(o.waiting, k)
	}
}

func (o *Outcomes) key(parts ...string) key {
	var h maphash.Hash
	h.SetSeed(o.seed)
	for _, part := range parts {
		h.WriteString(part)
		h.WriteByte(0)
	}
	return key(h.Sum64())
}

func (o *Outcomes) turnOf(e Entry) key { return o.key("turn", e.Host, e.Session, e.Agent) }

// callOf pairs a call with its result. With no id the input has to do, as the tool's name may differ between the two.
func (o *Outcomes) callOf(e Entry, id string) key {
	if id == "" {
		return o.key("input", e.Host, e.Session, e.Input)
	}
	return o.key("call", e.Host, e.Session, e.Tool, id)
}

func (o *Outcomes) repetitionOf(e Entry) key {
	return o.key("again", e.Host, e.Session, e.Project, e.Tool, e.Input)
}
