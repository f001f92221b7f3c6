package hook

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"hash/fnv"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/belay-hooks/belay/adapter"
	"github.com/belay-hooks/belay/event"
	"github.com/belay-hooks/belay/internal/base/fields"
	"github.com/belay-hooks/belay/internal/base/files"
	"github.com/belay-hooks/belay/internal/guard/judge"
	"github.com/belay-hooks/belay/internal/host"
	"github.com/belay-hooks/belay/internal/host/dialect"
	"github.com/belay-hooks/belay/internal/state/config"
	"github.com/belay-hooks/belay/internal/state/journal"
)

// lodger is a built-in adapter. Some hosts also run another's entries, so that an event may come
// under the wrong name, and more than once.
type lodger interface {
	Sender(native []byte) adapter.Adapter
	Stamp(native []byte) dialect.Stamp
	Silence() string
}

// identify sets the adapter of the host that really sent an event.
func (p *process) identify(hostFlag string, native []byte) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.host == nil && host.Of(hostFlag).Borrows.From != nil { // a fault came before the host was opened
		p.host, _ = adapter.Open(hostFlag)
	}
	named, builtIn := p.host.(lodger)
	if builtIn && hostFlag == "" { // an entry that lost its flags, whatever host the settings name
		usual, _ := adapter.Open(host.Default().Name)
		named, builtIn = usual.(lodger)
	}
	if !builtIn {
		return
	}
	if other := named.Sender(native); other != nil {
		p.host = other
	}
}

// failEarly answers for a fault in the flags or settings. Only the event tells in whose form.
func (p *process) failEarly(hostFlag string, err error) {
	readEvent(p.in, time.Now().Add(time.Second), func(native []byte, _ error) {
		p.safely(func() error {
			p.identify(hostFlag, native)
			return err
		})
	})
}

// silence is what to print when there is nothing to say.
func (p *process) silence() string {
	if h, builtIn := p.host.(lodger); builtIn {
		return h.Silence()
	}
	return ""
}

// delivery is an event that may come through several entries.
type delivery struct {
	call event.Call
	sent time.Time
	dir  string
	// batch names the events that were sent together, and name this one among them.
	batch, name string
}

// answered is what is kept of a delivery, for the few minutes in which it may come again.
type answered struct {
	Version int           `json:"v"`
	Times   int           `json:"times"`   // how often it was handled
	Entries []string      `json:"entries"` // each that has asked, as often as it has
	Reply   adapter.Reply `json:"reply"`
}

// delivery tells events apart by the settings too, so that a lax entry never answers for a strict one.
func (p *process) delivery(native []byte, toJudge bool) (delivery, bool) {
	h, builtIn := p.host.(lodger)
	if !builtIn || p.settings.StateDir == "" {
		return delivery{}, false
	}
	stamp := h.Stamp(native)
	if stamp.ID == "" {
		return delivery{}, false
	}
	call, known := p.host.Normalize(native)
	var input bytes.Buffer
	_ = json.Compact(&input, call.Tool.Input) // an event with no tool has none
	batch := digest(call.Host, call.Session, call.Agent, call.Type, stamp.ID, toJudge, p.settings.File, p.settings.Mode)
	return delivery{
		call: call, sent: stamp.Sent, dir: filepath.Join(p.settings.StateDir, "deliveries"),
		batch: batch, name: batch + "-" + digest(call.Tool.Kind, call.Tool.Method, call.Cwd, input.String()),
	}, known && call.Fault == "" && !judge.IsProbe(call.Session)
}

func digest(parts ...any) string {
	hash := fnv.New128a()
	for _, part := range parts {
		fmt.Fprintf(hash, "%v\x00", part)
	}
	return fmt.Sprintf("%x", hash.Sum(nil))
}

// once handles an event for the first entry through which it comes. A later entry repeats the
// verdict, and is silent about anything else. What comes through one entry twice is two events.
func (p *process) once(ctx context.Context, args []string, native []byte, handle func() adapter.Reply) adapter.Reply {
	d, repeats := p.delivery(native, p.blocks)
	if !repeats {
		return handle()
	}
	deadline, _ := ctx.Deadline()
	path := filepath.Join(d.dir, d.name)
	held, err := files.Lock(path+".lock", time.Until(deadline))
	if err != nil {
		return handle()
	}
	defer held.Close()

	var a answered
	if data, _ := files.Read(path, 2*maxInput); json.Unmarshal(data, &a) != nil || a.Version != 1 {
		a = answered{Version: 1}
	}
	started, _ := os.Getwd() // which tells a user's entry from a project's that is spelled alike
	entry := digest(args, started)
	others := slices.DeleteFunc(slices.Clone(a.Entries), func(e string) bool { return e == entry })
	reply := a.Reply
	if asked := len(a.Entries) - len(others); asked >= a.Times {
		if reply, a.Times = handle(), a.Times+1; p.blocks {
			a.Reply = reply
		}
	}
	a.Entries = append(a.Entries, entry)
	_ = os.WriteFile(path, fields.Encode(a), 0o600) // without it, the event is only handled again
	if d.call.Type == event.PrePrompt || d.batch[len(d.batch)-1] == '0' {
		files.Sweep(d.dir, "*", 10*time.Minute)
	}
	return reply
}

// backstop refuses a call that pretool has not answered, for a host that runs its entries in turn
// and lets a call run when one times out.
func (p *process) backstop(e *Engine, native []byte) adapter.Reply {
	const shortestTimeout = time.Second
	d, known := p.delivery(native, true)
	if !known || d.call.Type != event.PreAction || time.Since(d.sent) < shortestTimeout || d.wasAnswered() {
		return adapter.Reply{}
	}
	v := event.Verdict{
		Decision: event.Deny, Source: judge.Local,
		Reason: "pretool gave no verdict before the host's timeout; ask your user to run `belay doctor`",
	}
	entry := journal.About(journal.Decision, d.call).With(v)
	entry.Observed = p.settings.Mode == config.Observe
	if e.note(entry); entry.Observed {
		return adapter.Reply{}
	}
	return p.host.Reply(d.call, v)
}

// wasAnswered also looks at the batch, since a call that pretool rewrote arrives with its new input.
func (d delivery) wasAnswered() bool {
	names, _ := fs.Glob(os.DirFS(d.dir), d.batch+"-*")
	return slices.ContainsFunc(names, func(name string) bool {
		var a answered
		data, _ := files.Read(filepath.Join(d.dir, name), 2*maxInput)
		return json.Unmarshal(data, &a) == nil && (name == d.name || a.Reply.Stdout != "")
	})
}
