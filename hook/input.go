package hook

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/belay-hooks/belay/internal/base/files"
	"github.com/belay-hooks/belay/internal/base/task"
)

const (
	maxInput = 64 << 20
	// inputWait is how long a host may stay silent before its event is whole.
	inputWait = 5 * time.Second
	// inputPause is the silence after which a whole event is taken from a stdin that stays open.
	inputPause = 50 * time.Millisecond
)

const cannotRead = "cannot read the hook's input"

var (
	errInput    = errors.New(cannotRead)
	errTooLarge = errors.New(cannotRead + ": it is over the limit of 64 MiB")
	errNoEvent  = errors.New(cannotRead + ": no whole event came on stdin before the deadline; send one JSON object and close it")
)

// inbox gathers a host's event. The usual host closes its end at once, and then no goroutine is
// started. For one that does not, a timer looks at what has come.
type inbox struct {
	use      func(native []byte, err error)
	deadline time.Time

	mu      sync.Mutex
	data    []byte
	seen    int // how much of data the timer has looked at
	silence time.Duration
	taken   bool
}

// readEvent reads until the end of the input, or until it pauses after a whole JSON value. It
// calls use once: at the end on this goroutine, or after a pause on another.
func readEvent(in io.Reader, deadline time.Time, use func(native []byte, err error)) {
	box := &inbox{use: use, deadline: deadline}
	timer := time.AfterFunc(inputPause, box.look)
	err := box.fill(in)
	timer.Stop()
	box.hand(box.data, err)
}

func (b *inbox) fill(in io.Reader) error {
	for data := make([]byte, 0, 2<<10); len(data) <= maxInput; {
		if len(data) == cap(data) {
			data = append(make([]byte, 0, roomAfter(len(data))), data...)
		}
		n, err := in.Read(data[len(data):cap(data)])
		data = data[:len(data)+n]
		b.mu.Lock()
		b.data = data
		b.mu.Unlock()
		if errors.Is(err, io.EOF) && len(data) <= maxInput {
			return nil
		} else if err != nil && !errors.Is(err, io.EOF) {
			return fmt.Errorf("%w: %w; run `belay doctor`", errInput, err)
		}
	}
	return errTooLarge
}

// roomAfter gives the size of the next buffer. A large input gets all the room at once, since pages
// that stay untouched cost nothing and each copy does.
func roomAfter(size int) int {
	if size < 2<<20 {
		return 4 * size
	}
	return maxInput + 1
}

// look runs after each pause, for as long as the input stays open.
func (b *inbox) look() {
	if err := task.Safely(b.takeIfDue); err != nil {
		b.hand(nil, err)
	}
}

func (b *inbox) takeIfDue() error {
	b.mu.Lock()
	if b.silence += inputPause; len(b.data) > b.seen {
		b.seen, b.silence = len(b.data), 0
	}
	data, silence, taken := b.data, b.silence, b.taken
	b.mu.Unlock()
	switch {
	case taken:
	case silence == inputPause && json.Valid(files.TrimBOM(data)):
		b.hand(data, nil)
	case silence >= inputWait || time.Now().After(b.deadline):
		return errNoEvent
	default:
		time.AfterFunc(inputPause, b.look)
	}
	return nil
}

func (b *inbox) hand(data []byte, err error) {
	b.mu.Lock()
	first := !b.taken
	b.taken = true
	b.mu.Unlock()
	if first {
		b.use(data, err)
	}
}
