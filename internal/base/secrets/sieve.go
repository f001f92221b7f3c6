package secrets

// sieve finds the places in a text where one of many words may start, by a hash of three bytes in
// either case.
type sieve [1 << sieveBits]uint8

const sieveBits = 14

// slot hashes the lowest three bytes.
func slot(bytes uint64) uint32 { return uint32(bytes) << 8 * 0x9E3779B1 >> (32 - sieveBits) }

// mark is the cell of the word that text starts with. [sieve.next] stops where it is not 0.
func (s *sieve) mark(text string) *uint8 {
	return &s[slot(uint64(text[0])|uint64(text[1])<<8|uint64(text[2])<<16|0x202020)]
}

// next gives the first marked place from a given one on, with its mark, which is 0 if there is none.
func (s *sieve) next(text string, at int) (int, uint8) {
	const step = 6 // eight bytes hold six words of three
	for rest := text[min(at, len(text)):]; len(rest) >= 8; rest, at = rest[step:], at+step {
		w := uint64(rest[0]) | uint64(rest[1])<<8 | uint64(rest[2])<<16 | uint64(rest[3])<<24 |
			uint64(rest[4])<<32 | uint64(rest[5])<<40 | uint64(rest[6])<<48 | uint64(rest[7])<<56
		w |= 0x2020202020202020
		if s[slot(w)]|s[slot(w>>8)]|s[slot(w>>16)]|s[slot(w>>24)]|s[slot(w>>32)]|s[slot(w>>40)] != 0 {
			break
		}
	}
	for ; at+2 < len(text); at++ {
		if cell := *s.mark(text[at:]); cell != 0 {
			return at, cell
		}
	}
	return len(text), 0
}
