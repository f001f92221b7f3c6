// Package bridge holds what the bridges share. A bridge serves a host that keeps a connection
// open instead of starting a hook program for each event.
package bridge

import (
	"context"
	"log"
	"strings"
	"sync"
	"time"

	"github.com/belay-hooks/belay/adapter"
	"github.com/belay-hooks/belay/event"
	"github.com/belay-hooks/belay/internal/base/task"
	"github.com/belay-hooks/belay/internal/base/words"
)

// Pipeline is the way of every call, as package hook provides it.
type Pipeline interface {
	// Decide gives a verdict by the time that ctx ends.
	Decide(ctx context.Context, a adapter.Adapter, call event.Call) event.Verdict
	// Handle takes in an event that needs no verdict, and gives the adapter's reply to it.
	Handle(ctx context.Context, a adapter.Adapter, native []byte) adapter.Reply
}

// Record takes in an event that nobody waits for. These hosts take no reply to one, so what a hook
// would tell the user, of a loss or of a secret that the model saw, is logged.
func Record(ctx context.Context, p Pipeline, a adapter.Adapter, call event.Call) {
	Survive(func() { p.Handle(ctx, unanswered{a, call}, nil) })
}

// unanswered is the adapter of one event that is translated already.
type unanswered struct {
	adapter.Adapter
	call event.Call
}

func (u unanswered) Normalize([]byte) (event.Call, bool) { return u.call, true }

func (unanswered) Reply(_ event.Call, v event.Verdict) adapter.Reply {
	for line := range strings.Lines(v.Reason) {
		log.Print(words.Plain(strings.TrimSpace(strings.TrimPrefix(line, "belay: "))))
	}
	return adapter.Reply{}
}

// Decide is the pipeline's verdict, or a refusal if that panics: a host that gets no answer may go ahead.
func Decide(ctx context.Context, p Pipeline, a adapter.Adapter, call event.Call) (v event.Verdict) {
	if !Survive(func() { v = p.Decide(ctx, a, call) }) {
		return event.Verdict{Decision: event.Deny, Reason: "internal error; report this as a bug in Belay"}
	}
	return v
}

// Survive runs work, and reports false if it panicked. Every goroutine of a bridge goes through it,
// so that one event cannot leave all later ones unguarded.
func Survive(work func()) bool {
	err := task.Safely(func() error {
		work()
		return nil
	})
	if err != nil {
		log.Print(words.Plain(err.Error()))
	}
	return err == nil
}

// Grace is how long calls that are being judged may go on once a bridge is told to stop.
const Grace = 2 * time.Second

// maxJobs bounds memory: beyond it a bridge stops reading until a job ends.
const maxJobs = 128

// Jobs runs a bounded number of functions at once.
type Jobs struct {
	slots   chan struct{}
	running sync.WaitGroup
}

// NewJobs gives an empty set of jobs.
func NewJobs() *Jobs { return &Jobs{slots: make(chan struct{}, maxJobs)} }

// Go waits for a free slot, then runs job in the background.
func (j *Jobs) Go(job func()) { j.GoUnless(nil, job) }

// GoUnless is [Jobs.Go], but gives up and reports false if quit is closed first.
func (j *Jobs) GoUnless(quit <-chan struct{}, job func()) bool {
	select {
	case j.slots <- struct{}{}:
	case <-quit:
		return false
	}
	j.running.Go(func() {
		defer func() { <-j.slots }()
		Survive(job)
	})
	return true
}

// Beside runs a job that only waits, and so takes no slot.
func (j *Jobs) Beside(job func()) { j.running.Go(func() { Survive(job) }) }

// Wait returns when all jobs have ended.
func (j *Jobs) Wait() { j.running.Wait() }

// Linger gives a context that ends some time after ctx does.
func Linger(ctx context.Context, extra time.Duration) (context.Context, context.CancelFunc) {
	late, cancel := context.WithCancel(context.WithoutCancel(ctx))
	stop := context.AfterFunc(ctx, func() { time.AfterFunc(extra, cancel) })
	return late, func() { stop(); cancel() }
}

// RiskLevel gives a decision on the scale that AHP's replies use.
func RiskLevel(d event.Decision) string {
	switch d {
	case event.Allow:
		return "low"
	case event.Deny:
		return "high"
	}
	return "medium"
}
