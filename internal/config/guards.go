package config

import "time"

// Remote holds the settings of the remote guards.
type Remote struct{}

func defaultRemote() Remote { return Remote{} }

// remoteKeys binds the remote guards' settings to their fields in s.
func (s *Settings) remoteKeys() []key { return nil }

// impliedGuard is the guard that the other settings select when none is named.
func (s *Settings) impliedGuard() string { return "local" }

// checkRemote runs once every layer is applied. It may add to s.Notices.
func (s *Settings) checkRemote() error { return nil }

// remoteWait is the time that a remote guard adds to a decision, approvals included.
func (s *Settings) remoteWait() time.Duration { return 0 }
