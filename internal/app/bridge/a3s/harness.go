package a3s

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/belay-hooks/belay/internal/app/bridge"
	"github.com/belay-hooks/belay/internal/base/fields"
)

// maxLine bounds one message. What exceeds it is refused unread.
const maxLine = 32 << 20

type harness struct {
	pipeline bridge.Pipeline
	// Messages and the events of a batch have their own slots, since the first wait for the second.
	messages, events *bridge.Jobs
	// Only the reader uses these three.
	recorded chan struct{}        // closed once the events so far are taken in
	lastBeat map[string]time.Time // of idle and heartbeat
	folders  map[string]string    // by session

	mu   sync.Mutex
	out  io.Writer
	fail context.CancelCauseFunc
}

// Serve answers the messages on in, one a line, until in or ctx ends. Requests are judged at the
// same time, so replies may come in any order. Those in progress at the end are still answered.
func Serve(ctx context.Context, pipeline bridge.Pipeline, in io.Reader, out io.Writer) error {
	outer := ctx
	ctx, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	work, stopWork := bridge.Linger(ctx, bridge.Grace)
	defer stopWork()
	h := &harness{
		pipeline: pipeline, messages: bridge.NewJobs(), events: bridge.NewJobs(),
		lastBeat: map[string]time.Time{}, folders: map[string]string{}, out: out, fail: fail,
		recorded: make(chan struct{}),
	}
	close(h.recorded)

	done := make(chan struct{})
	go func() {
		defer close(done)
		defer h.events.Wait()
		defer h.messages.Wait()
		for lines := h.read(ctx, in); ; {
			select {
			case l, more := <-lines:
				if !more {
					return
				}
				bridge.Survive(func() { h.take(work, l) })
			case <-ctx.Done():
				return
			}
		}
	}()
	// A host that has stopped reading would keep the last replies, and so this process, waiting.
	patience, stopWaiting := bridge.Linger(work, time.Second)
	defer stopWaiting()
	select {
	case <-done:
	case <-patience.Done():
	}
	if outer.Err() != nil {
		return nil
	}
	return context.Cause(ctx)
}

type line struct {
	text []byte
	cut  bool
}

// read runs by itself, since nothing can interrupt a read of standard input.
func (h *harness) read(ctx context.Context, in io.Reader) <-chan line {
	lines := make(chan line)
	go func() {
		defer close(lines)
		for reader := bufio.NewReaderSize(in, 64<<10); ; {
			l, err := readLine(reader)
			select {
			case lines <- l:
			case <-ctx.Done():
				return
			}
			if err != nil {
				if !errors.Is(err, io.EOF) {
					h.fail(fmt.Errorf("read from a3s-code: %w", err))
				}
				return
			}
		}
	}()
	return lines
}

func readLine(reader *bufio.Reader) (line, error) {
	var l line
	for {
		part, err := reader.ReadSlice('\n')
		l.cut = l.cut || len(l.text)+len(part) > maxLine
		if !l.cut {
			l.text = append(l.text, part...)
		}
		if !errors.Is(err, bufio.ErrBufferFull) {
			return l, err
		}
	}
}

func (h *harness) write(reply any) {
	text := fields.Encode(reply)
	h.mu.Lock()
	defer h.mu.Unlock()
	if _, err := h.out.Write(text); err != nil {
		h.fail(fmt.Errorf("write to a3s-code: %w", err))
	}
}
