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

func (g *Guard) rolePath(host string) string { return g.path("role-" + fileName(host) + ".json") }

// Role gives the tools that the agent's role forbade when [Guard.FetchRole] last succeeded. Where
// that could not store its answer, the guard is asked again.
func (g *Guard) Role(ctx context.Context, host string) []string {
	if g.settings.Guard != "dashclaw" {
		return nil
	}
	if spool.Writable(g.dir) != nil {
		ctx, cancel := context.WithTimeout(ctx, hurry)
		defer cancel()
		if tools, err := g.FetchRole(ctx, host); err == nil {
			return tools
		}
	}
	return g.storedRole(host)
}

func (g *Guard) storedRole(host string) []string {
	var r role
	if data, err := files.Read(g.rolePath(host), 1<<20); err != nil || json.Unmarshal(data, &r) != nil {
		return nil
	}
	return r.Blocked
}

// FetchRole asks the guard which tools the agent's role forbids, and stores the answer for
// pretool where it can. Only DashClaw has roles.
func (g *Guard) FetchRole(ctx context.Context, host string) ([]string, error) {
	d, ok := g.server.(*dashClaw)
	if !ok {
		return nil, nil
	}
	tools, err := d.client(host).BlockedTools(ctx, host)
	if err == nil && g.dir != "" && !slices.Equal(tools, g.storedRole(host)) {
		_ = files.Write(g.rolePath(host), fields.JSON(role{roleVersion, tools}), 0o600)
	}
	return tools, err
}

// Demo is a warning if the guard is a demonstration server, and else "".
func (g *Guard) Demo(ctx context.Context) string {
	if d, ok := g.server.(*dashClaw); ok {
		if demo, _ := d.client("").Health(ctx); demo {
			return demoNotice
		}
	}
	return ""
}
