package journal

import (
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/belay-hooks/belay/internal/base/fields"
	"github.com/belay-hooks/belay/internal/base/files"
)

const (
	formatVersion = 1
	currentName   = "journal.jsonl"
	rotateAt      = 8 << 20  // bytes in the current file
	keepRotated   = 56 << 20 // bytes in all the older ones
)

// Append adds an entry to the journal in the state folder dir, with an id and the time if it has none.
// It takes no lock: one appending write keeps the lines of parallel hooks apart.
func Append(dir string, e Entry) error {
	if dir == "" {
		return errors.New("there is no state folder")
	}
	if e.Version = formatVersion; e.ID == "" {
		e.ID = newID()
	}
	if e.Time.IsZero() {
		e.Time = time.Now().UTC()
	}
	e.clean()

	f, err := files.OpenEnd(filepath.Join(dir, currentName), os.O_RDWR)
	if err != nil {
		return err
	}
	defer f.Close()
	line := fields.Record(e)
	size, torn := tail(f)
	if torn {
		line = slices.Insert(line, 0, '\n')
	}
	if _, err := f.Write(line); err != nil || size < rotateAt {
		return err
	}
	_ = f.Close() // Windows does not rename an open file
	rotate(dir)
	return nil
}

// newID gives ten hexadecimal digits.
func newID() string { return hex.EncodeToString(binary.BigEndian.AppendUint64(nil, rand.Uint64())[:5]) }

// tail gives the file's size, and whether a writer died in the middle of its last line.
func tail(f *os.File) (size int64, torn bool) {
	for {
		info, err := f.Stat()
		if err != nil || info.Size() == size {
			return size, torn
		}
		size = info.Size()
		var last [1]byte
		if _, err := f.ReadAt(last[:], size-1); err != nil || last[0] == '\n' {
			return size, false
		}
		// A write may still be under way. If the size then stands, it is not.
		torn = true
		time.Sleep(time.Millisecond)
	}
}

// rotate retires the current file under a name of its own, so that two hooks that do so at once
// lose nothing, and drops the oldest files.
func rotate(dir string) {
	name := fmt.Sprintf("journal-%019d-%d.jsonl", time.Now().UnixNano(), os.Getpid())
	if err := os.Rename(filepath.Join(dir, currentName), filepath.Join(dir, name)); err != nil {
		return // another hook was first
	}
	var total int64
	for _, path := range slices.Backward(rotated(dir)) {
		if info, err := os.Stat(path); err == nil && total > 0 && total+info.Size() > keepRotated {
			total = keepRotated
			_ = os.Remove(path)
		} else if err == nil {
			total += info.Size()
		}
	}
}

// rotated lists the retired files, oldest first.
func rotated(dir string) []string {
	entries, _ := os.ReadDir(dir)
	var paths []string
	for _, e := range entries {
		if strings.HasPrefix(e.Name(), "journal-") && strings.HasSuffix(e.Name(), ".jsonl") {
			paths = append(paths, filepath.Join(dir, e.Name()))
		}
	}
	return paths
}
