package hook

import (
	"errors"
	"runtime/debug"
)

// Limits of a call that is to be judged, far above what a model can write in one reply. A result
// may be larger: see maxInput.
const (
	maxCall   = 16 << 20
	maxValues = 200_000
)

var (
	errCallTooLarge  = errors.New("the call is over the limit of 16 MiB; split it into smaller ones")
	errTooManyValues = errors.New("the call is over the limit of 200,000 JSON values; split it into smaller ones")
)

// admit refuses a call that would cost too much even to read, and bounds the garbage of a large one.
func admit(native []byte) error {
	const roomToWork = 128 << 20
	switch {
	case len(native) <= maxValues:
		return nil
	case len(native) > maxCall:
		return errCallTooLarge
	case countValues(native) > maxValues:
		return errTooManyValues
	}
	// The unused end of the input's buffer takes no memory, though the collector counts it.
	debug.SetMemoryLimit(int64(roomToWork + cap(native) - len(native)))
	return nil
}

// countValues counts the members and items in JSON, which need not be valid.
func countValues(text []byte) (n int) {
	quoted := false
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '\\':
			i++
		case c == '"':
			quoted = !quoted
		case !quoted && (c == ',' || c == '[' || c == '{'):
			n++
		}
	}
	return n
}
