// Package scope is scope-sync, which writes the blocked tools into a host's own settings.
package scope

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"time"

	"github.com/belay-hooks/belay/adapter"
	"github.com/belay-hooks/belay/internal/app/opening"
	"github.com/belay-hooks/belay/internal/base/files"
	"github.com/belay-hooks/belay/internal/base/task"
	"github.com/belay-hooks/belay/internal/base/words"
	"github.com/belay-hooks/belay/internal/guard/judge"
	"github.com/belay-hooks/belay/internal/guard/remote"
	"github.com/belay-hooks/belay/internal/host/deny"
	"github.com/belay-hooks/belay/internal/host/setup"
	"github.com/belay-hooks/belay/internal/state/config"
	"github.com/belay-hooks/belay/internal/state/journal"
)

const about = "Writes the blocked tools, those of the DashClaw role and those in blocked_tools, into the\n" +
	"host's own settings. It removes only what it added, and always exits with 0."

// fetchLimit leaves time for the rest within the ten seconds of a session-start hook.
const fetchLimit = 6 * time.Second

// Main is the whole of scope-sync. Whatever goes wrong is one line on stderr.
func Main(args []string, stdin io.Reader, stdout, stderr io.Writer) {
	say := func(text any) {
		fmt.Fprintln(stderr, "belay: scope-sync: "+words.Plain(journal.Masked(fmt.Sprint(text))))
	}
	if err := task.Safely(func() error { return run(args, stdin, stdout, say) }); err != nil && !errors.Is(err, flag.ErrHelp) {
		say(err)
	}
}

func run(args []string, stdin io.Reader, stdout io.Writer, say func(any)) error {
	var flags config.Flags
	if err := flags.Parse(flag.NewFlagSet("scope-sync", flag.ContinueOnError), about, args, stdout); err != nil {
		return err
	}
	s, mistake := judge.LoadSettings(config.Sources{Flags: flags})
	host, err := adapter.Open(s.Host)
	if borrower := borrower(s, flags, stdin); borrower != nil {
		host, err = borrower, nil
	}
	fmt.Fprint(stdout, opening.Silence(host)) // a host that needs it has no settings to report on
	if err = cmp.Or(mistake, err); err != nil {
		return err
	}

	ctx, cancel := context.WithTimeout(context.Background(), fetchLimit)
	defer cancel()
	guard := remote.New(s)
	role, err := guard.FetchRole(ctx, host.Framework())
	if err != nil {
		return fmt.Errorf("nothing was changed, because the role could not be fetched: %w", err)
	}
	if h := setup.Named(host.Framework()); h != nil && h.Deny != nil { // other hosts rely on pretool
		sum, err := write(s, h, role)
		if err != nil {
			return err
		}
		// The model reads this line, so a setup that blocks nothing is spared it.
		if sum != (deny.Summary{}) || s.Guard == "dashclaw" {
			fmt.Fprintln(stdout, sum)
		}
	}
	if warning := guard.Demo(ctx); warning != "" {
		say(warning)
	}
	return nil
}

// borrower gives the host that runs this entry, if it is the default host's and another does.
func borrower(s *config.Settings, flags config.Flags, stdin io.Reader) adapter.Adapter {
	usual := setup.Default()
	if cmp.Or(flags.Host, usual.Name) != usual.Name || s.Getenv(usual.ProjectVars[0]) == "" {
		return nil
	}
	lender, _ := adapter.Open(usual.Name)
	return opening.Borrower(lender, opening.ReadEvent(stdin))
}

// write syncs the host's settings.
func write(s *config.Settings, h *setup.Host, role []string) (deny.Summary, error) {
	if s.StateDir != "" {
		// Sessions that start together take turns. A lock that cannot be had stops none.
		if held, err := files.Lock(filepath.Join(s.StateDir, "scope.lock"), time.Second); err == nil {
			defer held.Close()
		}
	}
	m := setup.Machine{Home: s.Home, Getenv: s.Getenv}
	if h.Deny.PerProject { // one project's list stays out of settings that serve them all
		var err error
		if m.Project, err = h.ProjectOf(m); err == nil {
			s, err = s.ForProject(m.Project)
		}
		if err != nil {
			return deny.Summary{}, err
		}
	}
	return h.Deny.Sync(m, cmp.Or(s.AgentID, h.Name), blocked(s, role))
}

// blocked is empty in observe mode, which holds nothing.
func blocked(s *config.Settings, role []string) []string {
	if s.Mode == config.Observe {
		return nil
	}
	local := slices.DeleteFunc(slices.Clone(s.Remote.BlockedTools), func(tool string) bool { return slices.Contains(role, tool) })
	return slices.Concat(role, local)
}
