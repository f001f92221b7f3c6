package config

import "time"

// Checkpoints are the settings of the store of checkpoints.
type Checkpoints struct {
	Enabled bool
	// AllowCovered lets a loss pass unasked if the checkpoint holds all of it.
	AllowCovered bool

	FileMB, MaxMB, StoreMB, KeepDays int
	MaxTime                          time.Duration
}

func defaultCheckpoints() Checkpoints {
	return Checkpoints{Enabled: true, FileMB: 50, MaxMB: 100, MaxTime: 2 * time.Second, StoreMB: 1000, KeepDays: 14}
}

func (c *Checkpoints) keys() []key {
	allowCovered := boolean(&c.AllowCovered)
	allowCovered.stricter = func(allow, _ bool) bool { return !allow }
	return []key{
		{name: "checkpoint.enabled", field: safeguard(&c.Enabled), help: "false saves only the files that a call names"},
		{name: "checkpoint.allow_covered", field: allowCovered, shareable: true,
			help: "true lets a loss pass unasked if the checkpoint holds all of it"},
		{name: "checkpoint.file_mb", field: integer(&c.FileMB), help: "the largest file that a checkpoint saves"},
		{name: "snapshot.max_mb", field: integer(&c.MaxMB), help: "the most that is saved of the files that one call names"},
		{name: "snapshot.max_time", field: duration(&c.MaxTime, time.Second), help: "the longest that a call waits for its checkpoint"},
		{name: "snapshot.store_mb", field: integer(&c.StoreMB), help: "the most that all checkpoints take together"},
		{name: "snapshot.keep_days", field: integer(&c.KeepDays), help: "how long a checkpoint is kept"},
	}
}
