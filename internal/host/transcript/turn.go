// Package transcript reads the records that agent hosts keep of their sessions: the tokens and
// tool calls of the latest turn, and the tool calls of the past.
package transcript

import (
	"cmp"
	"slices"
)

// Usage counts the tokens of one model.
type Usage struct {
	Model      string `json:"model,omitempty"`
	Input      int64  `json:"input"` // neither read from the cache nor written to it
	CacheWrite int64  `json:"cache_write"`
	CacheRead  int64  `json:"cache_read"`
	Output     int64  `json:"output"`
	// Weighted is all input, with each message's cache reads at a tenth, which is what they cost.
	Weighted int64 `json:"weighted"`
}

// NewUsage takes a count below zero for none.
func NewUsage(model string, input, cacheWrite, cacheRead, output int64) *Usage {
	u := Usage{model, max(input, 0), max(cacheWrite, 0), max(cacheRead, 0), max(output, 0), 0}
	u.Weighted = u.Input + u.CacheWrite + (u.CacheRead+5)/10
	return &u
}

// plus adds other to u, sign times.
func (u Usage) plus(other Usage, sign int64) Usage {
	return Usage{
		cmp.Or(u.Model, other.Model), u.Input + sign*other.Input, u.CacheWrite + sign*other.CacheWrite,
		u.CacheRead + sign*other.CacheRead, u.Output + sign*other.Output, u.Weighted + sign*other.Weighted,
	}
}

// Call is a tool call as the transcript shows it.
type Call struct {
	ID    string `json:"id"`
	Name  string `json:"name,omitempty"` // as the host's hooks spell it
	Model string `json:"model,omitempty"`
	// Acts is set for a tool that runs commands, changes files, starts an agent or is an MCP server's.
	Acts bool `json:"acts,omitempty"`
	// Failed is set when the call ended in an error or was refused.
	Failed bool `json:"failed,omitempty"`
	// Stopped is set when it never ran, since the host or a hook turned it away.
	Stopped bool `json:"stopped,omitempty"`
}

// Turn is what a stretch of a session holds, sub-agents included.
type Turn struct {
	Usage []Usage `json:"usage,omitempty"` // by model, in order of appearance
	Calls []Call  `json:"calls,omitempty"`
	// Unfinished is set when the main transcript does not end in the model's reply.
	Unfinished bool `json:"unfinished,omitempty"`
}

// Total sums the usage of all models, under the name of the first.
func (t Turn) Total() Usage {
	var total Usage
	for _, u := range t.Usage {
		total = total.plus(u, 1)
	}
	return total
}

// Extend takes in the stretch that follows t.
func (t *Turn) Extend(rest Turn) {
	for _, u := range rest.Usage {
		t.addUsage(u)
	}
	for _, c := range rest.Calls {
		t.addCall(c)
	}
	t.Unfinished = rest.Unfinished
}

func (t *Turn) addUsage(u Usage) {
	if u == (Usage{Model: u.Model}) {
		return
	}
	i := slices.IndexFunc(t.Usage, func(have Usage) bool { return have.Model == u.Model || have.Model == "" || u.Model == "" })
	if i < 0 {
		t.Usage = append(t.Usage, u)
		return
	}
	t.Usage[i] = t.Usage[i].plus(u, 1)
}

// addCall notes a call, or more about one: its result comes on a later line, with no name.
func (t *Turn) addCall(c Call) {
	for i := len(t.Calls) - 1; i >= 0; i-- {
		if have := &t.Calls[i]; have.ID == c.ID {
			have.Failed, have.Stopped = c.Failed || have.Failed, c.Stopped || have.Stopped
			return
		}
	}
	if c.Name != "" || c.Failed {
		t.Calls = append(t.Calls, c)
	}
}
