package checkpoint

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/belay-hooks/belay/internal/base/files"
)

// The seal holds the pack's generation, and the stamps that its two files had when Belay last
// finished with them. So two looks show that something else wrote to them, or that a hook was killed.
const sealName = "seal"

func (p *pack) stamps() []byte {
	b := appendFixed(nil, p.generation)
	for _, kind := range [...]string{"pack", "catalog"} {
		st, _ := look(p.file(kind)) // a missing file has a stamp of zeros
		b = appendFixed(b, st.size, st.modified, st.changed, st.inode)
	}
	return b
}

// seal writes in place, which needs no new room on the disk. A torn seal only costs a check.
func (p *pack) seal() error {
	f, err := os.OpenFile(filepath.Join(p.dir, sealName), os.O_WRONLY|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	stamps := p.stamps()
	_, err = f.Write(stamps)
	return errors.Join(err, f.Truncate(int64(len(stamps))), f.Close())
}

// openPack gives the pack in dir, and reports whether it is as Belay left it.
func openPack(dir string) (p *pack, sealed bool) {
	seal, _ := files.Read(filepath.Join(dir, sealName), 1<<10) // none is a broken one
	p = &pack{dir: dir, generation: (&decoder{rest: string(seal)}).fixed()}
	if bytes.Equal(seal, p.stamps()) {
		return p, true
	}
	p.generation = 0
	names, _ := os.ReadDir(dir)
	for _, e := range names {
		if number, ok := strings.CutPrefix(e.Name(), "catalog-"); ok {
			generation, _ := strconv.ParseInt(number, 10, 64)
			p.generation = max(p.generation, generation)
		}
	}
	return p, false
}

// inOrder gives the hashes of a loaded pack as their contents lie in it.
func (p *pack) inOrder() []Hash {
	return slices.SortedFunc(maps.Keys(p.places), func(a, b Hash) int { return cmp.Compare(p.places[a].offset, p.places[b].offset) })
}

// damaged reads every content, and names those that are not what their hash says.
func (p *pack) damaged(ctx context.Context) ([]Hash, error) {
	p.load()
	var bad []Hash
	for _, hash := range p.inOrder() {
		if err := p.copyTo(ctx, io.Discard, hash); ctx.Err() != nil {
			return nil, context.Cause(ctx)
		} else if err != nil {
			bad = append(bad, hash)
		}
	}
	return bad, nil
}

// mend drops the damaged contents from the catalog, so that they are saved anew.
func (p *pack) mend(ctx context.Context) error {
	bad, err := p.damaged(ctx)
	if err != nil {
		return err
	}
	for _, hash := range bad {
		delete(p.places, hash)
	}
	if p.err != nil {
		return nil // it is never written, so the next process checks again
	}
	for _, hash := range p.inOrder() {
		p.record(hash, p.places[hash])
	}
	if p.err = files.Write(p.file("catalog"), p.records, 0o600); p.err == nil {
		p.err = p.seal()
	}
	p.records = nil
	return nil
}
