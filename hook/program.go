package hook

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/belay-hooks/belay/adapter"
	"github.com/belay-hooks/belay/event"
	"github.com/belay-hooks/belay/internal/base/task"
	"github.com/belay-hooks/belay/internal/guard/judge"
	"github.com/belay-hooks/belay/internal/host/hold"
	"github.com/belay-hooks/belay/internal/state/config"
	"github.com/belay-hooks/belay/internal/state/journal"
)

// Pretool is the whole of a program that answers one blocking event on stdin: flags, settings,
// deadline, reply and exit. A nil host stands for the one that --host names.
func Pretool(host adapter.Adapter) { os.Exit(pretool.run(host, os.Args[1:], stdio())) }

// Posttool is like [Pretool] for an event that needs no verdict, such as a tool's result. It exits
// with 0, unless another status is how a built-in host is told to replace that result.
func Posttool(host adapter.Adapter) { os.Exit(posttool.run(host, os.Args[1:], stdio())) }

var pretool = program{
	name:   "pretool",
	about:  "Judges the tool call that an agent host sends as JSON on stdin.\nNo objection means no output and exit 0.",
	blocks: true,
	handle: (*Engine).Handle,
}

var posttool = program{
	name: "posttool",
	about: "Records the tool result or other event that an agent host sends as JSON on stdin.\n" +
		"It prints nothing unless the result holds a secret or the call lost work.",
	handle: func(e *Engine, ctx context.Context, host adapter.Adapter, native []byte) adapter.Reply {
		call, known := host.Normalize(native)
		if !known {
			return adapter.Reply{}
		}
		if _, listens := host.(listener); !listens {
			host = warnsOnly{host}
		}
		return e.takeIn(ctx, host, labelled(host, call), native)
	},
}

// warnsOnly is an adapter that knows only verdicts, whose host expects nothing else of posttool
// than a warning and status 0.
type warnsOnly struct{ adapter.Adapter }

func (w warnsOnly) Reply(call event.Call, v event.Verdict) adapter.Reply {
	if v.Decision != event.Warn {
		return adapter.Reply{}
	}
	reply := w.Adapter.Reply(call, v)
	reply.Exit = 0
	return reply
}

// program is a process that a host starts for one event.
type program struct {
	name, about string
	blocks      bool // it fails closed
	handle      func(e *Engine, ctx context.Context, host adapter.Adapter, native []byte) adapter.Reply
}

type streams struct {
	in       io.Reader
	out, err io.Writer
}

func stdio() streams { return streams{os.Stdin, os.Stdout, os.Stderr} }

// process is one run of a program.
type process struct {
	program
	streams
	host      adapter.Adapter
	flags     config.Flags
	deadline  time.Duration
	deliver   bool
	workspace string // the one whose checkpoints a detached process keeps
	settings  *config.Settings
}

const (
	exitRefused = 2
	// grace lets a decision that ran into the deadline be journalled and answered as such.
	grace = 250 * time.Millisecond
)

func (p program) run(host adapter.Adapter, args []string, s streams) int {
	run := &process{program: p, streams: s, host: host}
	reply := run.answer(args)
	if reply.Stdout != "" {
		if _, err := io.WriteString(s.out, reply.Stdout); err != nil && p.blocks {
			reply.Exit = exitRefused // the lost reply may have been a hold
		}
	}
	if reply.Stderr != "" {
		_, _ = io.WriteString(s.err, reply.Stderr)
	}
	if p.name == stop.name {
		return 0 // any other status would keep the agent from stopping
	}
	return reply.Exit
}

func (p *process) answer(args []string) (reply adapter.Reply) {
	defer func() {
		if cause := recover(); cause != nil {
			p.host = nil // it may be what panicked
			reply = p.failure(task.Panic{Cause: cause})
		}
	}()
	start := time.Now()
	engine, err := p.start(args)
	switch {
	case errors.Is(err, flag.ErrHelp):
		return adapter.Reply{}
	case err != nil:
		return p.failure(err)
	}
	engine.remote.ownProcess(p.err)
	engine.detach = func(flags ...string) error {
		_, err := task.Detach(append(flags, args...)...)
		return err
	}
	switch {
	case p.deliver:
		engine.deliver(context.Background())
		return adapter.Reply{}
	case p.workspace != "":
		engine.keepCheckpoints(context.Background(), p.workspace)
		return adapter.Reply{}
	}

	deadline := start.Add(cmp.Or(p.deadline, p.settings.Deadline()))
	ctx, cancel := context.WithDeadline(context.Background(), deadline)
	defer cancel()
	native, err := readEvent(ctx, p.in)
	if err != nil {
		return p.failure(err)
	}
	last, cancelLast := context.WithDeadline(context.Background(), deadline.Add(grace))
	defer cancelLast()
	if reply, err = task.Within(last, func() adapter.Reply { return p.handle(engine, ctx, p.host, native) }); err != nil {
		return p.failure(err)
	}
	return reply
}

// start reads the flags and the settings, and finds the host.
func (p *process) start(args []string) (*Engine, error) {
	set := flag.NewFlagSet(p.name, flag.ContinueOnError)
	set.DurationVar(&p.deadline, "deadline", 0, "give up after this `time` (default 20s, plus a remote guard's waits)")
	set.BoolVar(&p.deliver, "deliver", false, "send the events that wait for a remote guard, and exit")
	set.StringVar(&p.workspace, "checkpoint", "", "save this `folder` and prune the store, and exit")
	if err := p.flags.Parse(set, p.about, args, p.out); err != nil {
		return nil, err
	}
	var broken error
	p.settings, broken = judge.LoadSettings(config.Sources{Flags: p.flags})
	if p.host == nil {
		host, err := adapter.Open(p.settings.Host)
		if err != nil {
			return nil, err
		}
		p.host = host
	}
	if broken != nil {
		return nil, fmt.Errorf("%w; mend the settings, and check them with `belay config`", broken)
	}
	return newEngine(p.settings), nil
}

// failure answers for a fault that came before, or instead of, a verdict.
func (p *process) failure(err error) adapter.Reply {
	v := fault(err)
	observed := false
	if s := p.settings; s != nil && p.blocks {
		// A file with a mistake in it is not trusted to switch enforcement off.
		observed = s.Mode == config.Observe && (s.Origin("mode").Layer == config.Flag || errors.Is(err, errInput))
		entry := journal.Entry{Kind: journal.Decision, Host: s.Host, Observed: observed}
		_ = journal.Append(s.StateDir, entry.With(v))
	}
	switch {
	case !p.blocks || observed:
		v.Decision = event.Warn
		return adapter.Reply{Stderr: hold.Text(v) + "\n"}
	case p.host == nil:
		return adapter.Reply{Stderr: hold.Text(v) + "\n", Exit: exitRefused}
	}
	return p.host.Reply(event.Call{}, v)
}
