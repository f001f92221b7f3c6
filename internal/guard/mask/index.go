package mask

import (
	"encoding/base64"
	"strings"
)

// index finds the known values in a text.
type index struct {
	needles []needle
	// table is built once the work done without it would have paid for it.
	work  int
	table *table
}

const (
	anchorSize = 4
	tableBits  = 16
	// worthATable is the work, in needles times bytes, from which one pass beats a pass for each needle.
	worthATable = 2 << 20
)

// table finds the needles whose anchor hashes like four bytes of text. It counts them from 1.
type table struct {
	first [1 << tableBits]int32
	next  []int32
}

func newIndex(values []value) index {
	x := index{needles: make([]needle, 0, 8*len(values))}
	for i := range values {
		x.include(&values[i])
	}
	return x
}

func (x *index) include(v *value) {
	x.table, x.work = nil, 0
	x.add(needle{value: v, text: v.text})
	if v.strength != weak && v.strength != keyLine && len(v.text) >= 6 {
		for _, n := range inBase64(v) {
			x.add(n)
		}
	}
}

// inBase64 gives the three forms that a value has, by the count of bytes before it.
func inBase64(v *value) (forms [3]needle) {
	for lead := range forms {
		code := base64.RawStdEncoding.EncodeToString([]byte("  "[:lead] + v.text))
		from, to := (lead*8+5)/6, (lead+len(v.text))*8/6
		forms[lead] = needle{value: v, text: code[from:to], encoded: true, sharesFirst: lead > 0, sharesLast: to < len(code)}
	}
	return forms
}

// add anchors a needle twice where it can, since a line end or a colour code may split one anchor.
func (x *index) add(n needle) {
	from, anchors := 0, 0
	for size := anchorSize; size > 0 && anchors < 2; {
		at := runOf(n.text, from, size)
		switch {
		case at >= 0:
			n.anchor, n.lead = at, n.text[at:at+size]
			x.needles, from, anchors = append(x.needles, n), at+size, anchors+1
		case anchors > 0:
			return
		default:
			size--
		}
	}
	if anchors == 0 { // with no letter or digit, it starts in one of the ways to spell its first character
		for _, n.lead = range [...]string{n.text[:1], "%", `\`} {
			x.needles = append(x.needles, n)
		}
	}
}

// runOf finds so many letters and digits in a row, or gives -1.
func runOf(text string, from, size int) int {
	for at := from; at < len(text); at++ {
		if !isAlnum(text[at]) {
			from = at + 1
		} else if at+1-from == size {
			return from
		}
	}
	return -1
}

func (x *index) search(text string) (hits []hit) {
	try := func(n *needle, at int) {
		if h, ok := n.around(text, at); ok && (len(hits) == 0 || hits[len(hits)-1] != h) {
			hits = append(hits, h)
		}
	}
	const toStart = 64 // a search, as if it were so many bytes
	x.work += len(x.needles) * (len(text) + toStart)
	onePass := x.work >= worthATable
	if onePass {
		t := x.built()
		for at, i := t.find(text, 0); i != 0; at, i = t.find(text, at+1) {
			for ; i != 0; i = t.next[i-1] {
				if n := &x.needles[i-1]; text[at:at+anchorSize] == n.lead {
					try(n, at)
				}
			}
		}
	}
	for i := range x.needles {
		n := &x.needles[i]
		for at := 0; !onePass || len(n.lead) < anchorSize; at++ {
			skipped := strings.Index(text[at:], n.lead)
			if skipped < 0 {
				break
			}
			at += skipped
			try(n, at)
		}
	}
	return hits
}

func (x *index) built() *table {
	if x.table == nil {
		x.table = &table{next: make([]int32, len(x.needles))}
		for i, n := range x.needles {
			if len(n.lead) == anchorSize {
				first := &x.table.first[slot(n.lead)]
				x.table.next[i], *first = *first, int32(i+1)
			}
		}
	}
	return x.table
}

func slot(text string) uint32 {
	_ = text[3]
	return (uint32(text[0]) | uint32(text[1])<<8 | uint32(text[2])<<16 | uint32(text[3])<<24) * 0x9E3779B1 >> (32 - tableBits)
}

// find is the inner loop: the first place from here on that may hold an anchor, and the first needle for it.
func (t *table) find(text string, at int) (int, int32) {
	for rest := text[at:]; len(rest) >= anchorSize+3; rest, at = rest[4:], at+4 {
		if t.first[slot(rest)]|t.first[slot(rest[1:])]|t.first[slot(rest[2:])]|t.first[slot(rest[3:])] != 0 {
			break
		}
	}
	for ; at+anchorSize <= len(text); at++ {
		if first := t.first[slot(text[at:])]; first != 0 {
			return at, first
		}
	}
	return at, 0
}
