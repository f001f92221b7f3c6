package remote

import (
	"cmp"
	"slices"

	"github.com/belay-hooks/belay/guardclient/dashclaw"
	"github.com/belay-hooks/belay/internal/host/transcript"
)

// account closes the turn's open actions, shares out its tokens, and reports its coverage.
func (d *dashClaw) account(t turn) (messages []message) {
	c := d.client(t.Last.Host)
	calls := map[string]transcript.Call{}
	for _, call := range t.Calls {
		calls[call.ID] = call
	}
	actions := t.actions()
	for i, tokens := range share(t.Usage, actions, calls) {
		e := actions[i]
		if stillOpen := e.Open && !e.Done; stillOpen || tokens != nil {
			status, summary := ending(e, calls[e.Ref])
			messages = append(messages, about(t.Last, e, dashclaw.Close(status, summary, tokens)))
		}
	}
	if len(actions) == 0 && d.settings.Remote.DashClaw.TrackTextTurns {
		for _, u := range t.Usage {
			tokens := dashclaw.Tokens{In: u.Weighted, Out: u.Output, Model: u.Model}
			messages = append(messages, message{DashClaw: new(c.Conversation(t.Last, tokens))})
		}
	}
	if t.Expected > 0 {
		messages = append(messages, message{DashClaw: new(c.Coverage(t.Last, t.Expected, t.Recorded))})
	}
	return messages
}

// actions are the calls that pay for the turn: those that were let through, or else the others.
func (t turn) actions() []ledgerEntry {
	all := slices.DeleteFunc(slices.Clone(t.Noted), func(e ledgerEntry) bool { return e.Action == "" && !e.Queued })
	passed := slices.DeleteFunc(slices.Clone(all), func(e ledgerEntry) bool { return !e.Open && e.Unenforced == "" })
	if len(passed) > 0 {
		return passed
	}
	return all
}

// ending is the status of an action whose outcome no hook reported.
func ending(e ledgerEntry, call transcript.Call) (status, summary string) {
	ran := call.ID != "" && !call.Failed
	switch {
	case e.Done:
	case call.Stopped, e.Held && !ran:
		return "cancelled", "Not run: the call was not approved"
	case call.Failed:
		return "failed", "Closed by Stop hook: the transcript shows an error"
	}
	return "completed", "Auto-closed by Stop hook"
}

// share splits each model's tokens evenly over the actions that it asked for, since the server
// prices an action by one model. An action that gets none has nil.
func share(usage []transcript.Usage, actions []ledgerEntry, calls map[string]transcript.Call) []*dashclaw.Tokens {
	shares := make([]*dashclaw.Tokens, len(actions))
	if len(usage) == 0 || len(actions) == 0 {
		return shares
	}
	groups := make([][]int, len(usage)) // the actions of each model
	for i, e := range actions {
		model := max(slices.IndexFunc(usage, func(u transcript.Usage) bool { return u.Model == calls[e.Ref].Model }), 0)
		groups[model] = append(groups[model], i)
	}
	usage = slices.Clone(usage)
	for model := range usage {
		if len(groups[model]) == 0 {
			lend(usage, groups, model, actions)
		}
	}
	for model, group := range groups {
		u, n := usage[model], int64(len(group))
		for place, i := range group {
			part := func(total int64) int64 { return (total + n - 1 - int64(place)) / n }
			shares[i] = &dashclaw.Tokens{In: part(u.Weighted), Out: part(u.Output), Model: u.Model}
		}
	}
	return shares
}

// lend finds an action for a model that asked for none, by choice the one that started a
// sub-agent. Where none can be spared, its tokens join another model's.
func lend(usage []transcript.Usage, groups [][]int, model int, actions []ledgerEntry) {
	largest := 0
	for i := range groups {
		if len(groups[i]) > len(groups[largest]) {
			largest = i
		}
	}
	group := groups[largest]
	if len(group) == 1 {
		usage[largest].Weighted += usage[model].Weighted
		usage[largest].Output += usage[model].Output
		return
	}
	spawn := slices.IndexFunc(group, func(i int) bool { return slices.Contains([]string{"Agent", "Task", "Workflow"}, actions[i].Tool) })
	place := cmp.Or(spawn+1, len(group)) - 1
	groups[model] = []int{group[place]}
	groups[largest] = slices.Delete(group, place, place+1)
}
