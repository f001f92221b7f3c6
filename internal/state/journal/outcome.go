package journal

import (
	"cmp"
	"hash/maphash"
	"strings"
	"time"

	"github.com/belay-hooks/belay/event"
)

// Fate is what became of a held call.
type Fate string

// The fates.
const (
	Ran    Fate = "ran"     // a result followed: a person said yes, or the hold was not enforced
	NotRun Fate = "not-run" // none did
	Passed Fate = "passed"  // the agent repeated the call, and a grant or an exception let it through
)

// Outcome is a hold's fate, as the entries after it tell.
type Outcome struct {
	Fate Fate
	By   string // as in [Entry.PassedBy]
	// Open is set while a person may still answer: the code has not expired, or the turn has not ended.
	Open bool
}

// Outcomes works out the fate of each hold from a journal's entries, which it must see in order.
// It keeps a few words for each hold, and nothing of other entries.
type Outcomes struct {
	seed   maphash.Seed
	byID   map[string]*hold
	byCode map[string]*hold
	// The rest are keyed by a hash, since a call's text may be long.
	byCall   map[uint64]*hold // those that wait for a result
	byInput  map[uint64]*hold // the latest of each call that the agent may repeat
	prompted map[uint64][]*hold
}

type hold struct {
	Outcome
	refused bool      // the host was told not to run it
	closes  time.Time // when nobody can answer any more
}

const (
	codeLife = 15 * time.Minute
	// promptLife ends the wait for a session that was killed, and so never ended its turn.
	promptLife = 12 * time.Hour
)

// NewOutcomes has seen no entry.
func NewOutcomes() *Outcomes {
	return &Outcomes{
		seed: maphash.MakeSeed(), byID: map[string]*hold{}, byCode: map[string]*hold{},
		byCall: map[uint64]*hold{}, byInput: map[uint64]*hold{}, prompted: map[uint64][]*hold{},
	}
}

// ReadOutcomes goes through the whole journal in the state folder dir.
func ReadOutcomes(dir string) (*Outcomes, error) {
	o := NewOutcomes()
	return o, NewReader(dir).Each(o.See)
}

// Of gives the outcome of a hold, and the zero value for any other entry.
func (o *Outcomes) Of(id string) Outcome {
	h := o.byID[id]
	if h == nil {
		return Outcome{}
	}
	outcome := h.Outcome
	outcome.Open = h.Fate == NotRun && time.Now().Before(h.closes)
	return outcome
}

// See takes in the next entry.
func (o *Outcomes) See(e Entry) {
	switch {
	case e.Kind == Decision && e.Type != event.PrePrompt && e.Held():
		o.seeHold(e)
	case e.Kind == Decision && e.Type != event.PrePrompt:
		o.seePass(e)
	case e.Type == event.PostAction:
		o.seeResult(e)
	case e.Kind == Turn || e.Type == event.PrePrompt || e.Type == event.PostResponse || e.Type == event.Session:
		o.closePrompts(e)
	case e.Code != "" && o.byCode[e.Code] != nil: // a person has answered
		o.byCode[e.Code].closes = time.Time{}
	}
}

func (o *Outcomes) seeHold(e Entry) {
	h := &hold{Outcome: Outcome{Fate: NotRun, By: e.PassedBy}}
	switch {
	case e.Observed:
	case e.Code != "":
		h.refused, h.closes, o.byCode[e.Code] = true, e.Time.Add(codeLife), h
	case e.Verdict == event.Ask.String():
		h.closes = e.Time.Add(promptLife)
		o.prompted[o.agentOf(e)] = append(o.prompted[o.agentOf(e)], h)
	default:
		h.refused = true
	}
	o.byID[e.ID], o.byCall[o.callOf(e)], o.byInput[o.inputOf(e)] = h, h, h
}

func (o *Outcomes) seePass(e Entry) {
	delete(o.byCall, o.callOf(e)) // some hosts use an id again
	by, h := e.PassedBy, o.byInput[o.inputOf(e)]
	if e.Code != "" {
		by, h = ByGrant+e.Code, o.byCode[e.Code]
	}
	if h != nil && by != "" && h.Fate == NotRun {
		h.Fate, h.By = Passed, by
	}
}

func (o *Outcomes) seeResult(e Entry) {
	// A host may report a call that it refused as one that failed.
	if h := o.byCall[o.callOf(e)]; h != nil && (!h.refused || !e.Failed) {
		h.Fate = Ran
	}
	delete(o.byCall, o.callOf(e))
}

func (o *Outcomes) closePrompts(e Entry) {
	for _, h := range o.prompted[o.agentOf(e)] {
		h.closes = time.Time{}
	}
	delete(o.prompted, o.agentOf(e))
}

func (o *Outcomes) hash(parts ...string) uint64 {
	return maphash.String(o.seed, strings.Join(parts, "\x00"))
}

func (o *Outcomes) agentOf(e Entry) uint64 { return o.hash(e.Host, e.Session, e.Agent) }

// callOf pairs a call with its result. Where the host gives no id, the input has to do.
func (o *Outcomes) callOf(e Entry) uint64 {
	return o.hash(e.Host, e.Session, e.Tool, cmp.Or(e.Call, e.Input))
}

func (o *Outcomes) inputOf(e Entry) uint64 {
	return o.hash(e.Host, e.Session, e.Project, e.Tool, e.Input)
}
