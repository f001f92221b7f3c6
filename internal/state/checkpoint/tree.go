package checkpoint

import (
	"crypto/sha256"
	"fmt"
	"iter"
	"slices"
)

// A list of entries is stored as a tree of small pieces. Where a piece ends depends only on the
// paths or hashes in it, so two lists share every piece but those around their differences,
// whatever the shape of the folders. An edit costs about 4 kB, and a comparison reads only that.
const (
	leafPiece  = 'e' // entries follow
	innerPiece = 'h' // the hashes of other pieces follow

	fanOut   = 12
	maxPiece = 64 << 10
)

// writeList stores entries, which come in a fixed order, and gives the hash that names them.
func (p *pack) writeList(entries iter.Seq[Entry]) Hash {
	var level []Hash
	piece := []byte{leafPiece}
	finish := func() {
		hash := sha256.Sum256(piece)
		p.put(hash, piece)
		level, piece = append(level, hash), piece[:1]
	}
	for e := range entries {
		if piece = appendEntry(piece, e); endsPiece(e.Path) || len(piece) > maxPiece {
			finish()
		}
	}
	finish()
	for piece[0] = innerPiece; len(level) > 1; {
		below := level
		level = nil
		for i, hash := range below {
			// A piece of one hash could leave the level as long as it was.
			alone := len(piece) == 1
			if piece = append(piece, hash[:]...); hash[0]%fanOut == 0 && !alone || i == len(below)-1 {
				finish()
			}
		}
	}
	return level[0]
}

// endsPiece is true for one path in fanOut, by its FNV-1a hash.
func endsPiece(path string) bool {
	sum := uint32(2166136261)
	for i := range len(path) {
		sum = (sum ^ uint32(path[i])) * 16777619
	}
	return sum>>8%fanOut == 0
}

// readPiece gives what one piece holds: entries, or more pieces.
func (p *pack) readPiece(hash Hash) (entries []Entry, pieces []Hash, err error) {
	content, err := p.read(hash)
	if err != nil || len(content) == 0 {
		return nil, nil, fmt.Errorf("the checkpoint's list of files cannot be read: %w", errDamaged)
	}
	for d := (decoder{rest: string(content[1:])}); d.rest != ""; {
		if content[0] == leafPiece {
			entries = append(entries, Entry{})
			d.entry(&entries[len(entries)-1])
		} else {
			pieces = append(pieces, d.hash())
		}
	}
	return entries, pieces, nil
}

// compareLists gives the paths at which two lists differ, as they are written in them. The zero hash is an empty list.
func (p *pack) compareLists(from, to Hash) ([]Delta, error) {
	var sides [2][]Entry
	for left, right := []Hash{from}, []Hash{to}; len(left)+len(right) > 0; {
		nextLeft, err := p.expand(left, right, func(e Entry) { sides[0] = append(sides[0], e) })
		if err != nil {
			return nil, err
		}
		if right, err = p.expand(right, left, func(e Entry) { sides[1] = append(sides[1], e) }); err != nil {
			return nil, err
		}
		left = nextLeft
	}
	return differences(sides[0], sides[1]), nil
}

// differences pairs entries by their paths.
func differences(from, to []Entry) []Delta {
	slices.SortFunc(from, entriesByPath)
	slices.SortFunc(to, entriesByPath)
	deltas := make([]Delta, 0, max(len(from), len(to)))
	for len(from)+len(to) > 0 {
		var d Delta
		switch {
		case len(to) == 0 || len(from) > 0 && from[0].Path < to[0].Path:
			d, from = Delta{from[0], Entry{Path: from[0].Path}}, from[1:]
		case len(from) == 0 || to[0].Path < from[0].Path:
			d, to = Delta{Entry{Path: to[0].Path}, to[0]}, to[1:]
		default:
			d, from, to = Delta{from[0], to[0]}, from[1:], to[1:]
		}
		if d.From != d.To {
			deltas = append(deltas, d)
		}
	}
	return deltas
}

// expand reads the pieces that the other side lacks. It hands on their entries, and returns the pieces below them.
func (p *pack) expand(pieces, others []Hash, take func(Entry)) (below []Hash, err error) {
	shared := map[Hash]bool{{}: true}
	for _, hash := range others {
		shared[hash] = true
	}
	for _, hash := range pieces {
		if shared[hash] {
			continue
		}
		entries, more, err := p.readPiece(hash)
		if err != nil {
			return nil, err
		}
		for _, e := range entries {
			take(e)
		}
		below = append(below, more...)
	}
	return below, nil
}

func (p *pack) readList(list Hash) (entries []Entry, err error) {
	for pieces := []Hash{list}; len(pieces) > 0 && err == nil; {
		pieces, err = p.expand(pieces, nil, func(e Entry) { entries = append(entries, e) })
	}
	return entries, err
}

// mark adds a list's pieces and contents to needed, and gives the room that the added ones take.
// What is damaged is passed over.
func (p *pack) mark(list Hash, needed map[Hash]bool) (size int64) {
	add := func(hash Hash) bool {
		at, stored := p.find(hash)
		if !stored || needed[hash] {
			return false
		}
		needed[hash], size = true, size+at.size+int64(catalogRecord)
		return true
	}
	if !add(list) {
		return 0
	}
	entries, pieces, _ := p.readPiece(list)
	for _, e := range entries {
		if e.hasContent() {
			add(e.Hash)
		}
	}
	for _, piece := range pieces {
		size += p.mark(piece, needed)
	}
	return size
}
