// Package command is the bridge program's command line.
package command

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/belay-hooks/belay/hook"
	"github.com/belay-hooks/belay/internal/app/bridge/a3s"
	"github.com/belay-hooks/belay/internal/base/version"
	"github.com/belay-hooks/belay/internal/base/words"
	"github.com/belay-hooks/belay/internal/guard/judge"
	"github.com/belay-hooks/belay/internal/state/config"
)

const usage = `Usage: bridge HOST [flags]

Guards an agent host that keeps a connection open.

Hosts:
  a3s-code   be its harness, on stdin and stdout
  openclaw   answer its gateway's exec approvals, or receive its webhooks

"bridge HOST --help" lists the flags.
`

// Main runs a bridge until its host or a signal ends it, and gives the exit code.
func Main(args []string) int {
	log.SetFlags(0)
	log.SetPrefix("bridge: ")
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second signal ends the process at once
	if err := run(ctx, args); err != nil && !errors.Is(err, flag.ErrHelp) {
		log.Print(words.Plain(err.Error()))
		return 2
	}
	return 0
}

func run(ctx context.Context, args []string) error {
	if len(args) == 0 {
		return errors.New("name a host, a3s-code or openclaw; see bridge --help")
	}
	switch args[0] {
	case "a3s-code":
		return runA3S(ctx, args[1:])
	case "openclaw":
		return runOpenClaw(ctx, args[1:])
	case "--help", "-help", "-h", "help":
		fmt.Print(usage)
	case "--version", "-version":
		fmt.Println("bridge", version.Number)
	default:
		return fmt.Errorf("unknown host %q%s; see bridge --help", args[0], words.Hint(args[0], []string{"a3s-code", "openclaw"}))
	}
	return nil
}

func runA3S(ctx context.Context, args []string) error {
	const about = "Answers a3s-code's JSON-RPC messages, one a line, on stdin and stdout."
	engine, _, err := start(flag.NewFlagSet("bridge a3s-code", flag.ContinueOnError), about, args)
	if err != nil {
		return err
	}
	defer flush(engine)
	return a3s.Serve(ctx, engine, os.Stdin, os.Stdout)
}

// start reads the flags and the settings.
func start(set *flag.FlagSet, about string, args []string) (*hook.Engine, *config.Settings, error) {
	var flags config.Flags
	if err := flags.Parse(set, about, args, os.Stdout); err != nil {
		return nil, nil, err
	}
	if flags.Host != "" {
		return nil, nil, errors.New("--host is for the hook programs; a bridge's host is its first argument")
	}
	settings, err := judge.LoadSettings(config.Sources{Flags: flags})
	if err != nil {
		return nil, nil, err
	}
	for _, notice := range settings.Notices {
		log.Print(words.Plain(notice))
	}
	engine, err := hook.New(hook.Options(flags))
	return engine, settings, err
}

var flushWait = time.Second

// flush lets the last events, such as a session's end, reach a remote guard. What it does not take
// in time stays in the spool.
func flush(engine *hook.Engine) {
	ctx, cancel := context.WithTimeout(context.Background(), flushWait)
	defer cancel()
	engine.Flush(ctx)
}
