package checkpoint

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"sync"

	"github.com/belay-hooks/belay/internal/base/files"
)

var (
	errDamaged = errors.New("the saved copy is damaged or gone")
	errNoRoom  = errors.New("the store of checkpoints is full")
)

// place is where a content lies in the pack.
type place struct{ offset, size int64 }

const (
	catalogRecord = len(Hash{}) + 2*8
	// small is the largest content that is handled in memory.
	small = 1 << 20
)

// pack holds contents end to end in one file that only grows, and their places in a catalog.
// Pruning writes the next generation of both. It is safe for concurrent use.
type pack struct {
	dir        string
	generation int64

	mu      sync.Mutex
	data    *os.File // nil until a content is needed
	places  map[Hash]place
	written int64  // the length of data
	pending []byte // what follows that
	records []byte // what the catalog lacks
	touched bool   // data was written to since it was sealed
	err     error  // of a write, after which nothing more is stored
	// spare holds what could not or need not be written, for as long as this process lives.
	spare map[Hash][]byte
}

func (p *pack) file(kind string) string {
	return filepath.Join(p.dir, fmt.Sprint(kind, "-", p.generation))
}

// load opens the files on first use, so that an unchanged workspace does not pay for them.
func (p *pack) load() {
	if p.places != nil {
		return
	}
	catalog, err := os.ReadFile(p.file("catalog"))
	if !files.Missing(err) {
		p.err = errors.Join(p.err, err)
	}
	p.places = make(map[Hash]place, len(catalog)/catalogRecord)
	for d := (decoder{rest: string(catalog)}); len(d.rest) >= catalogRecord; {
		p.places[d.hash()] = place{d.fixed(), d.fixed()}
	}
	if p.data, err = os.OpenFile(p.file("pack"), os.O_RDWR|os.O_CREATE, 0o600); err != nil {
		p.err = errors.Join(p.err, err)
		p.data, _ = os.Open(p.file("pack")) // a read-only store still restores
	}
	p.written, _ = p.data.Seek(0, io.SeekEnd)
}

func (p *pack) find(hash Hash) (place, bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.load()
	at, ok := p.places[hash]
	return at, ok
}

func (p *pack) has(hash Hash) bool {
	_, ok := p.find(hash)
	return ok
}

// put stores a small content. If the pack cannot be written, it is kept in memory and commit fails.
func (p *pack) put(hash Hash, content []byte) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.load()
	if _, ok := p.places[hash]; ok {
		return
	}
	if p.err != nil {
		p.hold(hash, content)
		return
	}
	p.record(hash, place{p.written + int64(len(p.pending)), int64(len(content))})
	if p.pending = append(p.pending, content...); len(p.pending) >= small {
		p.flush()
	}
}

func (p *pack) hold(hash Hash, content []byte) {
	if p.spare == nil {
		p.spare = map[Hash][]byte{}
	}
	p.spare[hash] = bytes.Clone(content)
}

func (p *pack) record(hash Hash, at place) {
	p.places[hash] = at
	p.records = appendFixed(append(p.records, hash[:]...), at.offset, at.size)
}

func (p *pack) flush() {
	if len(p.pending) == 0 || p.err != nil {
		return
	}
	p.touched = true
	if _, p.err = (veiled{p.data}).WriteAt(p.pending, p.written); p.err != nil {
		_ = p.data.Truncate(p.written) // a full disk gets back what was written in vain
		return
	}
	p.written, p.pending = p.written+int64(len(p.pending)), p.pending[:0]
	if len(p.records) >= small/8 { // so that a first checkpoint does not hold them all
		p.records, p.err = p.records[:0], files.Append(p.file("catalog"), p.records)
	}
}

// putStream stores a content of any size, and names it by what was really read.
func (p *pack) putStream(ctx context.Context, r io.Reader) (Hash, int64, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.load()
	if p.flush(); p.err != nil {
		return Hash{}, 0, p.err
	}
	p.touched = true
	hash, size, err := copyHashed(ctx, io.NewOffsetWriter(veiled{p.data}, p.written), r)
	if _, known := p.places[hash]; known || err != nil {
		return hash, size, errors.Join(err, p.data.Truncate(p.written))
	}
	p.record(hash, place{p.written, size})
	p.written += size
	return hash, size, nil
}

// forget makes way for a fresh copy of a content that is damaged. In the catalog the later record wins.
func (p *pack) forget(hash Hash) {
	p.mu.Lock()
	defer p.mu.Unlock()
	delete(p.places, hash)
}

// broken gives the reason why nothing can be stored, if there is one.
func (p *pack) broken() error {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.err
}

// commit makes all that was stored known to later processes.
func (p *pack) commit() error {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.flush(); p.err != nil || !p.touched && len(p.records) == 0 {
		return p.err
	}
	if p.err = files.Append(p.file("catalog"), p.records); p.err == nil {
		p.records, p.touched, p.err = nil, false, p.seal()
	}
	return p.err
}

func (p *pack) close() {
	if p.data != nil {
		_ = p.data.Close() // commit has reported on the writes
	}
}

func (p *pack) open(hash Hash) (io.Reader, bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if content, ok := p.spare[hash]; ok {
		return bytes.NewReader(content), true
	}
	p.load()
	at, ok := p.places[hash]
	if start := at.offset - p.written; start >= 0 && at.size >= 0 && at.size <= int64(len(p.pending))-start {
		return bytes.NewReader(bytes.Clone(p.pending[start : start+at.size])), ok
	}
	return io.NewSectionReader(veiled{p.data}, at.offset, at.size), ok
}

// copyTo writes a content to w. Only at the end does it know whether that was damaged.
func (p *pack) copyTo(ctx context.Context, w io.Writer, hash Hash) error {
	r, ok := p.open(hash)
	if !ok {
		return errDamaged
	}
	return copyChecked(ctx, w, r, hash)
}

func (p *pack) read(hash Hash) ([]byte, error) {
	var content bytes.Buffer
	err := p.copyTo(context.Background(), &content, hash)
	return content.Bytes(), err
}

func copyChecked(ctx context.Context, w io.Writer, r io.Reader, want Hash) error {
	got, _, err := copyHashed(ctx, w, r)
	if err == nil && got != want {
		return errDamaged
	}
	return err
}

var copyBuffers sync.Pool

func copyHashed(ctx context.Context, w io.Writer, r io.Reader) (hash Hash, size int64, err error) {
	buffer, _ := copyBuffers.Get().(*[64 << 10]byte)
	if buffer == nil {
		buffer = new([64 << 10]byte)
	}
	defer copyBuffers.Put(buffer)
	sum := sha256.New()
	size, err = io.CopyBuffer(io.MultiWriter(w, sum), interruptible{ctx, r}, buffer[:])
	sum.Sum(hash[:0])
	return hash, size, err
}

type interruptible struct {
	ctx context.Context
	io.Reader
}

func (r interruptible) Read(b []byte) (int, error) {
	if r.ctx.Err() != nil {
		return 0, context.Cause(r.ctx)
	}
	return r.Reader.Read(b)
}
