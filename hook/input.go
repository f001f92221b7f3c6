package hook

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/belay-hooks/belay/internal/base/files"
)

const (
	maxInput = 64 << 20
	// inputWait is how long a host may stay silent before its event is whole.
	inputWait = 5 * time.Second
	// inputPause is the silence after which a whole event is taken from a stdin that stays open.
	inputPause = 50 * time.Millisecond
)

var errInput = errors.New("cannot read the hook's input")

// readEvent reads until the end of the input, or until it pauses after a whole JSON value.
func readEvent(ctx context.Context, in io.Reader) ([]byte, error) {
	var received inbox
	done := make(chan error, 1)
	go func() {
		_, err := io.Copy(&received, io.LimitReader(in, maxInput+1))
		done <- err
	}()
	pause := time.NewTicker(inputPause)
	defer pause.Stop()
	for seen, silence := 0, time.Duration(0); silence < inputWait && ctx.Err() == nil; {
		select {
		case err := <-done:
			data := received.bytes()
			if len(data) > maxInput {
				return nil, fmt.Errorf("%w: it is over the limit of %d MiB; split the call into smaller ones", errInput, maxInput>>20)
			} else if err != nil {
				return nil, fmt.Errorf("%w: %w; run `belay doctor`", errInput, err)
			}
			return data, nil
		case <-pause.C:
			data := received.bytes()
			if silence += inputPause; len(data) > seen {
				seen, silence = len(data), 0
			} else if silence == inputPause && json.Valid(files.TrimBOM(data)) {
				return data, nil
			}
		case <-ctx.Done():
		}
	}
	return nil, fmt.Errorf("%w: no whole event came on stdin before the deadline; send one JSON object and close it", errInput)
}

// inbox is a buffer that can be looked at while it fills.
type inbox struct {
	mu   sync.Mutex
	data bytes.Buffer
}

func (b *inbox) Write(p []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.data.Write(p)
}

func (b *inbox) bytes() []byte {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.data.Bytes()
}
