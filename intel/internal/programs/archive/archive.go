// Package archive lists the files in a tar or zip archive. It reads the headers itself, since the
// standard readers build tables at start-up that every hook call would pay for.
package archive

import (
	"bufio"
	"bytes"
	"cmp"
	"compress/flate"
	"encoding/binary"
	"io"
	"strconv"
	"strings"

	"github.com/belay-hooks/belay/internal/base/files"
)

// An archive past these limits counts as unreadable.
const (
	maxBytes = 32 << 20 // read, after decompression
	maxNames = 10_000
)

// Names lists the members that are no folders, and reports whether file is a tar, gzipped tar or zip archive that could be read whole.
func Names(file string) ([]string, bool) {
	f, err := files.Open(file)
	if err != nil {
		return nil, false
	}
	defer f.Close()
	buffered := bufio.NewReader(f)
	var stream io.Reader = buffered
	switch magic, _ := buffered.Peek(2); string(magic) {
	case "PK":
		info, err := f.Stat()
		if err != nil {
			return nil, false
		}
		return zipNames(f, info.Size())
	case "\x1f\x8b":
		skipGzipHeader(buffered)
		stream = flate.NewReader(buffered)
	}
	return tarNames(io.LimitReader(stream, maxBytes))
}

// skipGzipHeader moves to the compressed data. If the header is cut short, reading that fails.
func skipGzipHeader(r *bufio.Reader) {
	const hasChecksum, hasExtra, hasName, hasComment = 2, 4, 8, 16
	var fixed [10]byte
	_, _ = io.ReadFull(r, fixed[:])
	flags := fixed[3]
	if flags&hasExtra != 0 {
		_, _ = io.ReadFull(r, fixed[:2])
		_, _ = r.Discard(int(binary.LittleEndian.Uint16(fixed[:])))
	}
	for _, field := range []byte{hasName, hasComment} {
		if flags&field != 0 {
			_, _ = r.ReadSlice(0)
		}
	}
	if flags&hasChecksum != 0 {
		_, _ = r.Discard(2)
	}
}

func tarNames(r io.Reader) (names []string, whole bool) {
	const block, longestHeader = 512, 1 << 16
	header, longName := make([]byte, block), ""
	for len(names) < maxNames {
		if _, err := io.ReadFull(r, header); err != nil {
			return nil, false
		}
		if header[0] == 0 {
			return names, true
		}
		size, err := strconv.ParseUint(strings.TrimSpace(text(header[124:136])), 8, 40)
		if err != nil {
			return nil, false
		}
		kind, name := header[156], text(header[:100])
		if prefix := text(header[345:500]); prefix != "" && text(header[257:263]) == "ustar" {
			name = prefix + "/" + name
		}
		body := io.LimitReader(r, int64(size+block-1)/block*block)
		switch kind {
		case 'L', 'x': // the next member's name, in GNU's form and in POSIX's
			data, _ := io.ReadAll(io.LimitReader(body, longestHeader)) // a short read fails at the next header
			if longName = text(data); kind == 'x' {
				_, longName, _ = strings.Cut(longName, " path=")
				longName, _, _ = strings.Cut(longName, "\n")
			}
		case 'g', 'K':
		case '5':
			longName = ""
		default:
			names, longName = append(names, cmp.Or(longName, name)), ""
		}
		if _, err := io.Copy(io.Discard, body); err != nil {
			return nil, false
		}
	}
	return nil, false
}

func text(field []byte) string {
	before, _, _ := bytes.Cut(field, []byte{0})
	return string(before)
}

// zipNames reads the central directory, which the record at the end of the file points to.
func zipNames(f io.ReaderAt, size int64) (names []string, whole bool) {
	const endRecord, longestComment, entryHeader = 22, 1 << 16, 46
	tail := make([]byte, min(size, endRecord+longestComment))
	if _, err := f.ReadAt(tail, size-int64(len(tail))); err != nil {
		return nil, false
	}
	at := bytes.LastIndex(tail, []byte("PK\x05\x06"))
	if at < 0 || len(tail)-at < endRecord {
		return nil, false
	}
	length, offset := binary.LittleEndian.Uint32(tail[at+12:]), binary.LittleEndian.Uint32(tail[at+16:])
	directory, err := io.ReadAll(io.NewSectionReader(f, int64(offset), min(int64(length), maxBytes)))
	for len(directory) >= entryHeader && len(names) < maxNames {
		lengthAt := func(i int) int { return int(binary.LittleEndian.Uint16(directory[i:])) }
		nameEnd := entryHeader + lengthAt(28)
		end := nameEnd + lengthAt(30) + lengthAt(32)
		if end > len(directory) {
			break
		}
		if name := string(directory[entryHeader:nameEnd]); !strings.HasSuffix(name, "/") {
			names = append(names, name)
		}
		directory = directory[end:]
	}
	return names, err == nil && len(directory) == 0 && len(names) > 0
}
