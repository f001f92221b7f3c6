package config

import (
	"errors"
	"flag"
	"fmt"
	"io"

	"github.com/belay-hooks/belay/internal/base/version"
	"github.com/belay-hooks/belay/internal/host"
)

// Flags are the command-line settings that every hook program takes. An empty one is not set.
type Flags struct {
	Host, Config, EnvFile, AgentID, Mode, Guard string
}

// Parse adds the shared flags, --help and --version to a program's own, and reads args. Once it
// has printed the help or the version to stdout it returns [flag.ErrHelp].
func (f *Flags) Parse(set *flag.FlagSet, about string, args []string, stdout io.Writer) error {
	set.StringVar(&f.Host, "host", "", "the agent host's `name`, or the path of a mapping file (default "+host.Default().Name+")")
	set.StringVar(&f.Config, "config", "", "the settings `file` (default ~/.config/belay/config.toml)")
	set.StringVar(&f.EnvFile, "env-file", "", "a `file` of NAME=value lines, below the environment")
	set.StringVar(&f.AgentID, "agent-id", "", "the `name` under which a remote guard knows the agent")
	set.StringVar(&f.Mode, "mode", "", "the `mode`: enforce, or observe to record and never hold")
	set.StringVar(&f.Guard, "guard", "", "the `guard`: local, ahp or dashclaw")
	showVersion := set.Bool("version", false, "print the version")
	set.SetOutput(io.Discard)

	err := set.Parse(args)
	switch {
	case errors.Is(err, flag.ErrHelp):
		fmt.Fprintf(stdout, "Usage: %s [flags]\n\n%s\n\nFlags:\n", set.Name(), about)
		set.VisitAll(func(one *flag.Flag) {
			value, usage := flag.UnquoteUsage(one)
			fmt.Fprintf(stdout, "  %-22s %s\n", "--"+one.Name+" "+value, usage)
		})
		return err
	case err != nil:
		return fmt.Errorf("%w; see %s --help", err, set.Name())
	case *showVersion:
		fmt.Fprintln(stdout, set.Name(), version.Number)
		return flag.ErrHelp
	case set.NArg() > 0:
		return fmt.Errorf("unexpected argument %q; see %s --help", set.Arg(0), set.Name())
	}
	return nil
}

func (f *Flags) values() []given {
	var values []given
	for _, v := range [...]struct{ key, flag, value string }{
		{"host", "--host", f.Host}, {"agent_id", "--agent-id", f.AgentID}, {"mode", "--mode", f.Mode}, {"guard", "--guard", f.Guard},
	} {
		if v.value != "" {
			values = append(values, given{v.key, word(v.value), Origin{Layer: Flag, Name: v.flag}})
		}
	}
	return values
}
