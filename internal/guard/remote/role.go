package remote

import (
	"context"
	"encoding/json"
	"slices"

	"github.com/belay-hooks/belay/internal/base/fields"
	"github.com/belay-hooks/belay/internal/base/files"
	"github.com/belay-hooks/belay/internal/state/spool"
)

// role is the stored list of the tools that the guard's role for this agent forbids.
type role struct {
	Version int      `json:"version"`
	Blocked []string `json:"blocked_tools"`
}

const roleVersion = 1

func (l *Link) rolePath(host string) string { return l.path("role-" + spool.Name(host) + ".json") }

// Role gives the tools that the agent's role forbade when [Link.FetchRole] last succeeded. Where
// that could not store its answer, the guard is asked again.
func (l *Link) Role(ctx context.Context, host string) []string {
	if l.settings.Guard != "dashclaw" {
		return nil
	}
	if spool.Writable(l.dir) != nil {
		ctx, cancel := context.WithTimeout(ctx, hurry)
		defer cancel()
		if tools, err := l.FetchRole(ctx, host); err == nil {
			return tools
		}
	}
	return l.storedRole(host)
}

func (l *Link) storedRole(host string) []string {
	var r role
	if data, err := files.Read(l.rolePath(host), 1<<20); err != nil || json.Unmarshal(data, &r) != nil {
		return nil
	}
	return r.Blocked
}

// FetchRole asks the guard which tools the agent's role forbids, and stores the answer for
// pretool where it can. Only DashClaw has roles.
func (l *Link) FetchRole(ctx context.Context, host string) ([]string, error) {
	d, ok := l.reporter.(*dashClaw)
	if !ok {
		return nil, nil
	}
	tools, err := d.client(host).BlockedTools(ctx, host)
	if err == nil && l.dir != "" && !slices.Equal(tools, l.storedRole(host)) {
		_ = files.Write(l.rolePath(host), fields.JSON(role{roleVersion, tools}), 0o600)
	}
	return tools, err
}

// Demo is a warning if the guard is a demonstration server, and else "".
func (l *Link) Demo(ctx context.Context) string {
	if d, ok := l.reporter.(*dashClaw); ok {
		if demo, _ := d.client("").Health(ctx); demo {
			return demoNotice
		}
	}
	return ""
}
