// Package cli is the belay command. Each subcommand is one file and one field of commands.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/belay-hooks/belay/internal/base/version"
	"github.com/belay-hooks/belay/internal/base/words"
)

type commands struct {
	globals

	Status  statusCmd  `cmd:"" help:"Show at a glance what is guarded, and how."`
	Explain explainCmd `cmd:"" help:"Show what a command would do, and the verdict on it. Nothing is run."`
	Log     logCmd     `cmd:"" help:"Show the recent holds and what became of them, or one entry in full."`
	Report  reportCmd  `cmd:"" help:"Sum up a session or a period, for a person or for CI."`
	Allow   allowCmd   `cmd:"" help:"Let a held call through once or for good, or list what waits."`
	Suggest suggestCmd `cmd:"" help:"Propose exceptions for what you keep approving. Nothing is changed."`
	Pause   pauseCmd   `cmd:"" help:"Stop holding calls for a while."`
	Resume  resumeCmd  `cmd:"" help:"End a pause."`
	Trust   trustCmd   `cmd:"" help:"Accept what this project's .belay.toml relaxes, at its present content."`
	checkpointCommands
	auditCommands
	Replay     replayCmd     `cmd:"" help:"Show which of your past tool calls would have been held. Nothing is run."`
	Rules      rulesCmd      `cmd:"" help:"List the rules, or check the examples of your own."`
	Doctor     doctorCmd     `cmd:"" help:"Probe every host, and check the guard."`
	Settings   configCmd     `cmd:"" name:"config" help:"Show each setting and where it came from."`
	Completion completionCmd `cmd:"" help:"Print the completion script for a shell."`
	Uninstall  uninstallCmd  `cmd:"" help:"Take Belay's hooks out of every host, and delete its programs."`
	Help       helpCmd       `cmd:"" help:"Show the help of a command."`
	Release    versionCmd    `cmd:"" name:"version" help:"Print the version."`
}

type helpCmd struct {
	Command []string `arg:"" optional:"" help:"The command."`
}

// Run ends the process if it finds the command, as --help does.
func (c helpCmd) Run(parsed *kong.Context) error {
	_, err := parsed.Parse(append(c.Command, "--help"))
	return err
}

type versionCmd struct{}

func (versionCmd) Run(a *app) error {
	if a.JSON {
		return a.printJSON(map[string]string{"version": version.Number})
	}
	a.say("belay %s", version.Number)
	return nil
}

// globals are the flags of every subcommand.
type globals struct {
	JSON    bool             `help:"Print JSON."`
	Config  string           `help:"Use this settings file." placeholder:"FILE"`
	EnvFile string           `help:"Read NAME=value lines from this file, below the environment." placeholder:"FILE"`
	Version kong.VersionFlag `help:"Print the version."`
}

// app is what a subcommand runs with.
type app struct {
	globals
	ctx            context.Context
	stdout, stderr io.Writer
	colour         bool
}

// errReported ends a command with status 1 after it has printed its own findings.
var errReported = errors.New("already reported")

// Main runs the command and gives its exit status: 1 for a failure, and 2 for wrong usage.
func Main(args []string) int {
	var all commands
	parser := kong.Must(&all, kong.Name("belay"), kong.Vars{"version": "belay " + version.Number},
		kong.Description("Belay guards a coding agent's tool calls. This is the person's side of it."),
		kong.ConfigureHelp(kong.HelpOptions{Compact: true}))
	a := &app{ctx: context.Background(), stdout: os.Stdout, stderr: os.Stderr, colour: wantsColour(os.Stdout)}
	if len(args) == 0 {
		args = []string{"--help"}
	} else if args[0] == completeWord {
		if a.complete(parser.Model.Node, args[1:]) {
			return 0
		}
		return 1
	}
	chosen, err := parser.Parse(endOfFlags(args))
	if err == nil {
		a.globals = all.globals
		err = chosen.Run(a)
	}
	if err == nil {
		return 0
	}
	if _, misused := errors.AsType[*kong.ParseError](err); misused {
		fmt.Fprintf(a.stderr, "belay: %s; see belay --help\n", words.Plain(err.Error()))
		return 2
	}
	if !errors.Is(err, errReported) {
		for line := range strings.SplitSeq(err.Error(), "\n") {
			a.remark("%s", line)
		}
	}
	return 1
}
