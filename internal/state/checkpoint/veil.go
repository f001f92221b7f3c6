package checkpoint

import (
	"encoding/binary"
	"os"
)

// veiled is a file whose bytes lie inverted on the disk, so that a search of the home folder prints
// no saved secret. That is no encryption: only the permissions keep other users out.
type veiled struct{ file *os.File }

func (v veiled) ReadAt(b []byte, offset int64) (int, error) {
	n, err := v.file.ReadAt(b, offset)
	invert(b[:n])
	return n, err
}

// WriteAt leaves b as it was, but needs it to itself meanwhile.
func (v veiled) WriteAt(b []byte, offset int64) (int, error) {
	invert(b)
	defer invert(b)
	return v.file.WriteAt(b, offset)
}

func invert(b []byte) {
	for ; len(b) >= 8; b = b[8:] {
		binary.NativeEndian.PutUint64(b, ^binary.NativeEndian.Uint64(b))
	}
	for i := range b {
		b[i] = ^b[i]
	}
}
