// Package opening serves the programs that run as a session opens. They work without the host's
// event, and so do not wait long for it.
package opening

import (
	"context"
	"io"
	"time"

	"github.com/belay-hooks/belay/adapter"
	"github.com/belay-hooks/belay/internal/base/task"
)

// Patiently gives up on work that would keep the session waiting.
func Patiently[T any](work func() T) (T, error) {
	const patience = 100 * time.Millisecond
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	return task.Within(ctx, work)
}

// ReadEvent gives the host's event, or nil if none comes at once.
func ReadEvent(stdin io.Reader) []byte {
	data, _ := Patiently(func() []byte {
		data, _ := io.ReadAll(io.LimitReader(stdin, 64<<20))
		return data
	})
	return data
}

// builtIn is what the built-in adapters can do beyond the public interface.
type builtIn interface {
	Sender(native []byte) adapter.Adapter
	Silence() string
}

// Borrower gives the other host that has started an entry of this one's, or nil.
func Borrower(host adapter.Adapter, native []byte) adapter.Adapter {
	if h, ok := host.(builtIn); ok {
		return h.Sender(native)
	}
	return nil
}

// Silence is what to print for a host when there is nothing to say.
func Silence(host adapter.Adapter) string {
	if h, ok := host.(builtIn); ok {
		return h.Silence()
	}
	return ""
}
