package scope

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/belay-hooks/belay/adapter"
	"github.com/belay-hooks/belay/internal/base/files"
	"github.com/belay-hooks/belay/internal/base/words"
	"github.com/belay-hooks/belay/internal/guard/judge"
	"github.com/belay-hooks/belay/internal/guard/remote"
	"github.com/belay-hooks/belay/internal/state/config"
	"github.com/belay-hooks/belay/internal/state/journal"
)

const about = "Writes the blocked tools, those of the DashClaw role and those in blocked_tools, into the\n" +
	"host's own settings. It removes only what it added, and always exits with 0."

// fetchLimit leaves time for the rest within the ten seconds of a session-start hook.
const fetchLimit = 6 * time.Second

// Main is the whole of scope-sync. Whatever goes wrong is one line on stderr.
func Main(args []string, stdout, stderr io.Writer) {
	say := func(text any) {
		fmt.Fprintln(stderr, "belay: scope-sync: "+words.Plain(journal.Masked(fmt.Sprint(text))))
	}
	defer func() {
		if cause := recover(); cause != nil {
			say(cause)
		}
	}()
	if err := run(args, stdout, say); err != nil && !errors.Is(err, flag.ErrHelp) {
		say(err)
	}
}

func run(args []string, stdout io.Writer, say func(any)) error {
	var flags config.Flags
	if err := flags.Parse(flag.NewFlagSet("scope-sync", flag.ContinueOnError), about, args, stdout); err != nil {
		return err
	}
	s, err := judge.LoadSettings(config.Sources{Flags: flags})
	if err != nil {
		return err
	}
	host, err := adapter.Open(s.Host)
	if err != nil {
		return err
	}

	ctx, cancel := context.WithTimeout(context.Background(), fetchLimit)
	defer cancel()
	guard := remote.New(s)
	role, err := guard.FetchRole(ctx, host.Framework())
	if err != nil {
		return fmt.Errorf("nothing was changed, because the role could not be fetched: %w", err)
	}
	sum, err := write(s, host.Framework(), role)
	if err != nil {
		return err
	}
	// The model reads this line, so a setup that blocks nothing is spared it.
	if name := host.Framework(); sum != (Summary{}) || s.Guard == "dashclaw" && (name == "claude-code" || name == "codex") {
		fmt.Fprintln(stdout, sum)
	}
	if warning := guard.Demo(ctx); warning != "" {
		say(warning)
	}
	return nil
}

// write syncs the host's settings. Other hosts have none that deny, and rely on pretool.
func write(s *config.Settings, host string, role []string) (Summary, error) {
	if s.StateDir != "" {
		// Sessions that start together take turns. A lock that cannot be had stops none.
		if held, err := files.Lock(filepath.Join(s.StateDir, "scope.lock"), time.Second); err == nil {
			defer held.Close()
		}
	}
	switch host {
	case "claude-code":
		project, err := filepath.Abs(s.Getenv("CLAUDE_PROJECT_DIR"))
		if err == nil {
			_, err = os.Stat(project)
		}
		if err == nil {
			s, err = s.ForProject(project)
		}
		if err != nil {
			return Summary{}, err
		}
		return Claude(project, cmp.Or(s.AgentID, host), blocked(s, role))
	case "codex":
		// These settings serve every project, so one project's list stays out of them.
		return Codex(cmp.Or(s.Getenv("CODEX_HOME"), filepath.Join(s.Home, ".codex")), blocked(s, role))
	}
	return Summary{}, nil
}

// blocked is empty in observe mode, which holds nothing.
func blocked(s *config.Settings, role []string) []string {
	if s.Mode == config.Observe {
		return nil
	}
	local := slices.DeleteFunc(slices.Clone(s.Remote.BlockedTools), func(tool string) bool { return slices.Contains(role, tool) })
	return slices.Concat(role, local)
}
