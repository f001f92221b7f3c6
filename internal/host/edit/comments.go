package edit

import "strings"

// DeleteComments removes the comments that drop picks among those that stand on lines of their
// own in a TOML table, or between it and its neighbours. It leaves other formats as they are.
func (d *Doc) DeleteComments(table Path, drop func(comment string) bool) error {
	if _, isTOML := d.format.(TOML); !isTOML {
		return nil
	}
	list, err := statements(d.src)
	if err != nil {
		return err
	}
	list = append(list, statement{start: len(d.src), end: len(d.src)})
	var kept strings.Builder
	gapStart, afterTable := 0, false
	for _, s := range list {
		inTable := s.path.under(table)
		for line := range strings.Lines(d.src[gapStart:s.start]) {
			if !inTable && !afterTable || !drop(line) {
				kept.WriteString(line)
			}
		}
		kept.WriteString(d.src[s.start:s.end])
		gapStart, afterTable = s.end, inTable
	}
	return d.accept(kept.String(), nil, table, d.data)
}
