// Package early grows the main goroutine's stack once, while it is nearly empty. Otherwise it is
// doubled and copied several times, by other packages' initialisers and on the way to a verdict.
//
// It imports nothing, so that it is initialised before them.
package early

func init() { growStack(0) }

// growStack needs a large frame, for which the runtime makes room on entry. With 0 it touches none of it.
//
//go:noinline
func growStack(touch int) byte {
	if touch == 0 {
		return 0
	}
	var room [48 << 10]byte
	room[touch] = 1
	return room[touch/2]
}
