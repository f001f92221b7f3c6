package checkpoint

import (
	"encoding/binary"
	"encoding/hex"
	"errors"
	"io/fs"
	"strconv"
	"strings"
)

// Hash is the SHA-256 of a content. The zero value stands for none.
type Hash [32]byte

// MarshalText gives the hash in hexadecimal.
func (h Hash) MarshalText() ([]byte, error) { return hex.AppendEncode(nil, h[:]), nil }

// UnmarshalText is the reverse of [Hash.MarshalText].
func (h *Hash) UnmarshalText(text []byte) error {
	if len(text) != hex.EncodedLen(len(h)) {
		return errors.New("not a SHA-256")
	}
	_, err := hex.Decode(h[:], text)
	return err
}

func (h Hash) isSet() bool { return h != Hash{} }

// Name is a path in JSON. It is stored escaped, since JSON would spoil one that is not UTF-8.
type Name string

// MarshalText escapes as a Go string literal does.
func (n Name) MarshalText() ([]byte, error) {
	quoted := strconv.Quote(string(n))
	return []byte(quoted[1 : len(quoted)-1]), nil
}

// UnmarshalText is the reverse of [Name.MarshalText].
func (n *Name) UnmarshalText(text []byte) error {
	name, err := strconv.Unquote(`"` + string(text) + `"`)
	*n = Name(name)
	return err
}

// Kind is what lies at a path. The numbers are stored.
type Kind uint8

// The kinds of entry.
const (
	Absent Kind = iota
	File
	Link // its content is its target
	Folder
	Special // a socket, pipe or device
)

// Skip is why a checkpoint lacks an entry's content, or all that is below a folder. The numbers are stored.
type Skip uint8

// The reasons to skip.
const (
	Saved       Skip = iota
	Rebuildable      // build output, dependencies, caches, sockets
	History          // the workspace's own .git
	TooLarge
	NoRoom
	NoTime
	Unreadable
)

func (s Skip) String() string {
	switch s {
	case Saved:
		return "saved"
	case Rebuildable:
		return "build output"
	case History:
		return "a repository's history"
	case TooLarge:
		return "larger than checkpoint.file_mb"
	case NoRoom:
		return "the store was full"
	case NoTime:
		return "time ran out"
	}
	return "unreadable"
}

// missed reports whether work was left out, which the user must be told.
func (s Skip) missed() bool { return s >= TooLarge }

// Entry is the state of one path.
type Entry struct {
	Path string
	// Hash names the content. For a skipped file it holds the modification time, so that a change still shows.
	Hash Hash
	Size int64
	Mode fs.FileMode // the permissions alone
	Kind Kind
	Skip Skip
}

func (e Entry) hasContent() bool { return e.Skip == Saved && (e.Kind == File || e.Kind == Link) }

// stamp is what changes whenever a file does. The change time catches an edit that put the
// modification time back. The zero value matches no file.
type stamp struct{ modified, changed, inode int64 }

// status is what one look at a path tells.
type status struct {
	stamp
	device int64
	size   int64
	mode   fs.FileMode
	kind   Kind
}

// entry describes a path but for its content.
func (st status) entry(path string) Entry {
	switch st.kind {
	case File:
		return Entry{Path: path, Kind: File, Mode: st.mode, Size: st.size}
	case Folder:
		return Entry{Path: path, Kind: Folder, Mode: st.mode}
	case Special:
		return Entry{Path: path, Kind: Special, Skip: Rebuildable}
	}
	return Entry{Path: path, Kind: st.kind}
}

func (e Entry) skipped(why Skip, at stamp) Entry {
	e.Skip, e.Hash = why, Hash{}
	if why.missed() && e.Kind == File {
		binary.LittleEndian.PutUint64(e.Hash[:], uint64(at.modified))
	} else if !why.missed() {
		e.Size, e.Mode = 0, 0
	}
	return e
}

func appendEntry(b []byte, e Entry) []byte {
	b = append(binary.AppendUvarint(b, uint64(len(e.Path))), e.Path...)
	b = binary.AppendUvarint(append(b, byte(e.Kind), byte(e.Skip)), uint64(e.Mode))
	return append(binary.AppendUvarint(b, uint64(e.Size)), e.Hash[:]...)
}

// decoder reads the store's binary files. Past their end it gives zeros, and sets short.
type decoder struct {
	rest  string
	short bool
}

func (d *decoder) take(n uint64) string {
	if n > uint64(len(d.rest)) {
		d.rest, d.short = "", true
		return ""
	}
	part := d.rest[:n]
	d.rest = d.rest[n:]
	return part
}

func (d *decoder) varying() (n uint64) {
	for i := 0; i < len(d.rest) && i < binary.MaxVarintLen64; i++ {
		if n |= uint64(d.rest[i]&0x7f) << (7 * i); d.rest[i] < 0x80 {
			d.rest = d.rest[i+1:]
			return n
		}
	}
	d.rest, d.short = "", true
	return 0
}

func (d *decoder) fixed() int64 {
	var b [8]byte
	copy(b[:], d.take(8))
	return int64(binary.LittleEndian.Uint64(b[:]))
}

func appendFixed(b []byte, numbers ...int64) []byte {
	for _, n := range numbers {
		b = binary.LittleEndian.AppendUint64(b, uint64(n))
	}
	return b
}

func (d *decoder) hash() (h Hash) {
	copy(h[:], d.take(uint64(len(h))))
	return h
}

func (d *decoder) entry(e *Entry) {
	e.Path = d.take(d.varying())
	if two := d.take(2); two != "" {
		e.Kind, e.Skip = Kind(two[0]), Skip(two[1])
	}
	e.Mode = fs.FileMode(d.varying())
	e.Size = int64(d.varying())
	copy(e.Hash[:], d.take(uint64(len(e.Hash))))
}

// Delta is one path's state at two moments. Both sides have the path, which is absolute.
type Delta struct{ From, To Entry }

// Path is the path that both sides share.
func (d Delta) Path() string { return d.From.Path }

// byPath puts each folder ahead of what it holds.
func byPath(a, b Delta) int { return strings.Compare(a.Path(), b.Path()) }

func entriesByPath(a, b Entry) int { return strings.Compare(a.Path, b.Path) }
