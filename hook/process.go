package hook

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"sync"
	"time"

	"github.com/belay-hooks/belay/adapter"
	"github.com/belay-hooks/belay/event"
	_ "github.com/belay-hooks/belay/internal/base/early" // grows the stack
	"github.com/belay-hooks/belay/internal/base/task"
	"github.com/belay-hooks/belay/internal/guard/judge"
	"github.com/belay-hooks/belay/internal/host/hold"
	"github.com/belay-hooks/belay/internal/state/config"
	"github.com/belay-hooks/belay/internal/state/journal"
)

const (
	exitRefused = 2
	// grace lets a decision that ran into the deadline be journalled and answered as such.
	grace = 250 * time.Millisecond
	// settingsWait bounds the reading of the settings, which say how long the rest may take.
	settingsWait = 5 * time.Second
)

// system is the outside of a process.
type system struct {
	in       io.Reader
	out, err io.Writer
	exit     func(status int)
}

// process is one run of a program. It works on the goroutine that it starts on, since each further
// one costs a hook time. A watchdog answers in its place if it is stuck.
type process struct {
	program
	system
	ended sync.Once

	// The watchdog reads these, so they are set under the lock.
	mu       sync.Mutex
	host     adapter.Adapter
	settings *config.Settings
	sound    bool // the settings have no mistake
}

// options are the flags of a hook program.
type options struct {
	config.Flags
	deadline time.Duration
	backstop bool
	// The jobs of a detached process.
	deliver    bool
	checkpoint string
}

// main runs the program as this process. It never returns.
func (p program) main(host adapter.Adapter) {
	p.run(host, os.Args[1:], system{os.Stdin, os.Stdout, os.Stderr, os.Exit})
	select {} // another goroutine has taken the event, and will exit
}

// run calls sys.exit once, whatever happens, though maybe later and from another goroutine.
func (p program) run(host adapter.Adapter, args []string, sys system) {
	run := &process{program: p, system: sys, host: host}
	run.safely(func() error { return run.serve(args) })
}

func (p *process) safely(work func() error) {
	if err := task.Safely(work); err != nil {
		p.fail(err)
	}
}

func (p *process) serve(args []string) error {
	start := time.Now()
	watchdog := time.AfterFunc(settingsWait, func() { p.fail(task.ErrLate) })
	opts, err := p.parse(args)
	if errors.Is(err, flag.ErrHelp) {
		p.end(adapter.Reply{})
		return nil
	}
	if err == nil {
		err = p.load(opts.Flags)
	}
	if err != nil {
		p.failEarly(opts.Host, err)
		return nil
	}
	engine := p.engine(args)
	if opts.deliver || opts.checkpoint != "" {
		watchdog.Stop() // nobody waits for a detached process
		engine.runDetached(opts)
		p.end(adapter.Reply{})
		return nil
	}

	deadline := start.Add(cmp.Or(opts.deadline, p.settings.Deadline()))
	watchdog.Reset(time.Until(deadline) + grace)
	readEvent(p.in, deadline, func(native []byte, err error) {
		p.safely(func() error {
			if err == nil && p.blocks {
				err = admit(native)
			}
			if err == nil {
				ctx, cancel := context.WithDeadline(context.Background(), deadline)
				defer cancel()
				p.end(p.answer(ctx, engine, opts, args, native))
			}
			return err
		})
	})
	return nil
}

func (p *process) answer(ctx context.Context, e *Engine, o options, args []string, native []byte) adapter.Reply {
	p.identify(o.Host, native)
	if o.backstop {
		return p.backstop(e, native)
	}
	return p.once(ctx, args, native, func() adapter.Reply { return p.handle(e, ctx, p.host, native) })
}

func (p *process) parse(args []string) (o options, _ error) {
	set := flag.NewFlagSet(p.name, flag.ContinueOnError)
	set.DurationVar(&o.deadline, "deadline", 0, "give up after this `time` (default 20s, plus a remote guard's waits)")
	set.BoolVar(&o.deliver, "deliver", false, "send the events that wait for a remote guard, a collector or a notification, and exit")
	set.StringVar(&o.checkpoint, "checkpoint", "", "save this `folder` and prune the store, and exit")
	set.BoolVar(&o.backstop, "backstop", false, "only refuse a call that pretool, in the entry before, did not answer")
	set.String("entry", "", "a `name` that tells this entry from another with the same flags")
	err := o.Parse(set, p.about, args, p.out)
	return o, err
}

// load reads the settings, and finds the host.
func (p *process) load(flags config.Flags) (err error) {
	settings, mistake := judge.LoadSettings(config.Sources{Flags: flags})
	host := p.host
	if host == nil {
		host, err = adapter.Open(settings.Host)
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.settings, p.sound = settings, mistake == nil; err != nil {
		return err
	}
	if p.host = host; mistake != nil {
		return fmt.Errorf("%w; mend the settings, and check them with `belay config`", mistake)
	}
	return nil
}

func (p *process) engine(args []string) *Engine {
	e := newEngine(p.settings)
	e.watched, e.remote.stderr = true, p.err
	e.detach = func(flags ...string) error {
		_, err := task.Detach(append(flags, args...)...)
		return err
	}
	return e
}

func (e *Engine) runDetached(o options) {
	if o.deliver {
		e.deliver(context.Background())
	} else {
		e.keepCheckpoints(context.Background(), o.checkpoint)
	}
}

// end hands over the first reply that it is given, and exits.
func (p *process) end(reply adapter.Reply) {
	p.ended.Do(func() { p.exit(p.write(reply)) })
}

func (p *process) write(reply adapter.Reply) (status int) {
	if reply.Stdout = cmp.Or(reply.Stdout, p.silence()); reply.Stdout != "" {
		if _, err := io.WriteString(p.out, reply.Stdout); err != nil && p.blocks {
			reply.Exit = exitRefused // the lost reply may have been a hold
		}
	}
	if reply.Stderr != "" {
		_, _ = io.WriteString(p.err, reply.Stderr)
	}
	return reply.Exit
}

// fail answers for a fault that came before, or instead of, a verdict.
func (p *process) fail(err error) {
	p.ended.Do(func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		v := event.Verdict{Decision: event.Warn, Reason: "internal error"}
		if p.blocks {
			v.Decision = event.Deny
		}
		_ = task.Safely(func() error { // the watchdog's goroutine has nobody else to recover it
			v = p.verdictOn(err)
			return nil
		})
		reply := adapter.Reply{Stderr: hold.Text(v) + "\n"}
		if v.Decision.Holds() {
			reply.Exit = exitRefused
		}
		// The host's own form is better, but its adapter may be what panicked.
		_ = task.Safely(func() error {
			if _, builtIn := p.host.(listener); builtIn || p.host != nil && v.Decision.Holds() {
				reply = p.host.Reply(event.Call{}, v)
			}
			return nil
		})
		p.exit(p.write(reply))
	})
}

// verdictOn is a refusal, or a warning where nothing is to be refused.
func (p *process) verdictOn(err error) event.Verdict {
	if !p.blocks {
		return p.warning(err)
	}
	v, s := fault(err), p.settings
	if s == nil {
		return v
	}
	// A file with a mistake in it is not trusted to switch enforcement off.
	observed := s.Mode == config.Observe && (p.sound || s.Origin("mode").Layer == config.Flag)
	entry := journal.Entry{Kind: journal.Decision, Host: s.Host, Observed: observed}.With(v)
	ctx, cancel := context.WithTimeout(context.Background(), grace) // the disk may be what is stuck
	defer cancel()
	_, _ = task.Within(ctx, func() error { return journal.Append(s.StateDir, entry) })
	if observed {
		v.Decision = event.Warn
	}
	return v
}
