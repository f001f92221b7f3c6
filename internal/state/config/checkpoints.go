package config

import "time"

// Checkpoints are the settings of the store of checkpoints.
type Checkpoints struct {
	MaxMB, StoreMB, KeepDays int
	MaxTime                  time.Duration
}

func defaultCheckpoints() Checkpoints {
	return Checkpoints{MaxMB: 100, MaxTime: 500 * time.Millisecond, StoreMB: 1000, KeepDays: 14}
}

func (c *Checkpoints) keys() []key {
	return []key{
		{name: "snapshot.max_mb", field: integer(&c.MaxMB), help: "the most that one snapshot saves"},
		{name: "snapshot.max_time", field: duration(&c.MaxTime, time.Second), help: "the longest that one snapshot takes"},
		{name: "snapshot.store_mb", field: integer(&c.StoreMB), help: "the most that all snapshots take together"},
		{name: "snapshot.keep_days", field: integer(&c.KeepDays), help: "how long a snapshot is kept"},
	}
}
