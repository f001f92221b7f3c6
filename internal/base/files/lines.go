package files

import (
	"bufio"
	"bytes"
	"io"
	"iter"
	"math"
	"os"
)

const chunk = 16 << 10

// Lines gives each line from an offset on, with the offset at which it ends.
func Lines(f *os.File, from int64) iter.Seq2[[]byte, int64] {
	return func(yield func([]byte, int64) bool) {
		scanner := bufio.NewScanner(io.NewSectionReader(f, from, math.MaxInt64-from))
		scanner.Buffer(make([]byte, chunk), math.MaxInt)
		scanner.Split(func(data []byte, atEOF bool) (int, []byte, error) {
			size := bytes.IndexByte(data, '\n') + 1
			if size == 0 && atEOF {
				size = len(data)
			}
			if size == 0 {
				return 0, nil, nil
			}
			return size, data[:size], nil
		})
		for end := from; scanner.Scan(); {
			if end += int64(len(scanner.Bytes())); !yield(scanner.Bytes(), end) {
				return
			}
		}
	}
}

// LinesBackward gives each line from the last to the first, with the offset at which it starts.
func LinesBackward(f *os.File) iter.Seq2[[]byte, int64] {
	return func(yield func([]byte, int64) bool) {
		offset, err := f.Seek(0, io.SeekEnd)
		var rest []byte // from offset to the start of the line given last
		for err == nil && (offset > 0 || len(rest) > 0) {
			start := bytes.LastIndexByte(rest[:max(len(rest)-1, 0)], '\n') + 1
			if start > 0 || offset == 0 {
				if !yield(rest[start:], offset+int64(start)) {
					return
				}
				rest = rest[:start]
				continue
			}
			size := min(offset, int64(max(chunk, len(rest))))
			more := make([]byte, size, size+int64(len(rest)))
			offset -= size
			_, err = f.ReadAt(more, offset)
			rest = append(more, rest...)
		}
	}
}
