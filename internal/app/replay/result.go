package replay

import (
	"cmp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/belay-hooks/belay/event"
	"github.com/belay-hooks/belay/internal/guard/judge"
)

// Result is what a replay found.
type Result struct {
	Transcripts int      `json:"transcripts"`
	Calls       int      `json:"calls"`
	Held        int      `json:"held"`
	Rules       []*Group `json:"rules"` // the busiest first
	Secrets     []*Leak  `json:"secrets"`
	Problems    []string `json:"problems,omitempty"`

	mu sync.Mutex
}

// Group is the calls that one rule would have held.
type Group struct {
	Rule    string         `json:"rule"`
	Verdict event.Decision `json:"verdict"` // the strictest among them
	Count   int            `json:"count"`
	Calls   []*Held        `json:"calls"` // the commonest first

	bySubject map[string]*Held
}

// Held is a part of a call that would have been held, with its latest occurrence.
type Held struct {
	Subject string    `json:"subject"`
	Count   int       `json:"count"`
	Reason  string    `json:"reason"`
	Time    time.Time `json:"time,omitzero"`
	Project string    `json:"project"`
	Session string    `json:"session"`
}

// maxDistinct keeps memory flat: past it, a group's new calls are only counted.
const maxDistinct = 1000

func (r *Result) hold(past pastCall, v event.Verdict) {
	r.mu.Lock()
	defer r.mu.Unlock()
	i := slices.IndexFunc(r.Rules, func(g *Group) bool { return g.Rule == v.Rule })
	if i < 0 {
		i, r.Rules = len(r.Rules), append(r.Rules, &Group{Rule: v.Rule, bySubject: map[string]*Held{}})
	}
	group := r.Rules[i]
	r.Held, group.Count, group.Verdict = r.Held+1, group.Count+1, max(group.Verdict, v.Decision)

	held := group.bySubject[v.Subject]
	if held == nil {
		if len(group.Calls) == maxDistinct {
			return
		}
		held = &Held{Subject: strings.Clone(v.Subject)}
		group.bySubject[held.Subject], group.Calls = held, append(group.Calls, held)
	}
	if held.Count++; !past.Time.Before(held.Time) {
		held.Reason, held.Time, held.Project, held.Session = v.Reason, past.Time, judge.Project(past.Call), past.Call.Session
	}
}

func (r *Result) sort() {
	r.Rules = append([]*Group{}, r.Rules...)
	slices.SortFunc(r.Rules, func(a, b *Group) int { return cmp.Or(b.Count-a.Count, cmp.Compare(a.Rule, b.Rule)) })
	for _, group := range r.Rules {
		slices.SortFunc(group.Calls, func(a, b *Held) int { return cmp.Or(b.Count-a.Count, cmp.Compare(a.Subject, b.Subject)) })
	}
}
