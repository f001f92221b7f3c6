package probe

import (
	"context"
	"slices"
	"sync"

	"github.com/belay-hooks/belay/internal/host/setup"
)

// NotFound is the result of a host that is neither on this machine nor wired.
const NotFound = "not found"

// Survey probes every host at once. Its verdicts replace those that sessions are reminded of.
func Survey(ctx context.Context, opts Options) []Row {
	hosts, found := setup.All(), setup.Detect(opts.Machine)
	rows := make([]Row, len(hosts))
	var group sync.WaitGroup
	for i, host := range hosts {
		opts := opts
		opts.Host = host
		group.Go(func() {
			if !slices.Contains(found, host) && len(inspect(opts).entries) == 0 {
				rows[i] = Row{Host: host.Name, Result: NotFound}
				return
			}
			r := Run(ctx, opts)
			opts.remember(r)
			rows[i] = r.Row(host)
		})
	}
	group.Wait()
	return rows
}

// Wired names the hosts that have an entry for pretool in their settings. It starts no process.
func Wired(opts Options) (names []string) {
	for _, opts.Host = range setup.All() {
		if len(inspect(opts).entries) > 0 {
			names = append(names, opts.Host.Name)
		}
	}
	return names
}
