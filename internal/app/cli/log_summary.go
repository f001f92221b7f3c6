package cli

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/belay-hooks/belay/internal/state/journal"
)

// summary is the result of `belay log --summary`, and its JSON.
type summary struct {
	Calls     int            `json:"calls"`
	Holds     int            `json:"holds"`
	Verdicts  map[string]int `json:"verdicts"`
	ByRule    map[string]int `json:"holds_by_rule"`
	Snapshots int            `json:"snapshots"`
	Turns     int            `json:"turns"`
	Tokens    journal.Tokens `json:"tokens"`
	Latency   struct {
		Median float64 `json:"median"`
		P99    float64 `json:"p99"`
		Max    float64 `json:"max"`
	} `json:"latency_ms"`

	micros    []int64
	snapshots map[string]bool
}

func (s *summary) add(e journal.Entry) {
	s.Tokens.Input += e.Tokens.Input
	s.Tokens.Output += e.Tokens.Output
	s.Tokens.CacheRead += e.Tokens.CacheRead
	s.Tokens.CacheWrite += e.Tokens.CacheWrite
	if e.Kind == journal.Turn {
		s.Turns++
	}
	if e.Kind != journal.Decision {
		return
	}
	s.Calls++
	s.Verdicts[e.Verdict]++
	if e.Held() {
		s.Holds++
		s.ByRule[cmp.Or(e.Rule, "(no rule)")]++
	}
	if e.Snapshot != "" {
		s.snapshots[e.Snapshot] = true
		s.Snapshots = len(s.snapshots)
	}
	if e.Micros > 0 {
		s.micros = append(s.micros, e.Micros)
	}
}

func summarize(a *app, reader *journal.Reader, inScope func(journal.Entry) bool) error {
	s := summary{Verdicts: map[string]int{}, ByRule: map[string]int{}, snapshots: map[string]bool{}}
	if err := reader.Each(func(e journal.Entry) {
		if inScope(e) {
			s.add(e)
		}
	}); err != nil {
		return err
	}
	if slices.Sort(s.micros); len(s.micros) > 0 {
		at := func(percent int) float64 { return float64(s.micros[(len(s.micros)*percent+99)/100-1]) / 1000 }
		s.Latency.Median, s.Latency.P99, s.Latency.Max = at(50), at(99), at(100)
	}
	if a.JSON {
		return a.printJSON(s)
	}

	v, t := s.Verdicts, s.Tokens
	a.details("",
		"calls", fmt.Sprintf("%d (%d allowed, %d warned, %d asked, %d denied)", s.Calls, v["allow"], v["warn"], v["ask"], v["deny"]),
		"snapshots", s.Snapshots,
		"tokens", fmt.Sprintf("%d input, %d output, %d read from cache, %d written to it, in %s",
			t.Input, t.Output, t.CacheRead, t.CacheWrite, count(s.Turns, "turn")),
		"latency", fmt.Sprintf("median %.2f ms, p99 %.2f ms, longest %.2f ms", s.Latency.Median, s.Latency.P99, s.Latency.Max),
		"holds", s.Holds)
	rules := slices.Sorted(maps.Keys(s.ByRule))
	slices.SortStableFunc(rules, func(x, y string) int { return s.ByRule[y] - s.ByRule[x] })
	var rows []row
	for _, rule := range rules {
		rows = append(rows, row{s.ByRule[rule], rule})
	}
	a.table("  ", rows)
	return nil
}
