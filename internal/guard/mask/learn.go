package mask

import (
	"strings"

	"github.com/belay-hooks/belay/internal/base/secrets"
)

// learned are the secrets that a result gave away itself, as by a name before one. They are masked
// wherever else it has them, and in each of its fields, which a host may want replaced one by one.
type learned struct {
	values []value
	seen   map[string]bool
	index  index
	// whole has the weak values that stood in a password's place. A field may be one and nothing else.
	whole map[string]*value
}

const mostLearned = 2000

func (m *Masker) learn(v value) {
	l := &m.learned
	if l.seen == nil {
		l.seen = map[string]bool{}
	}
	if !l.seen[v.text] && !m.seen[v.text] && len(l.values) < mostLearned && len(v.text) >= shortest {
		v.text = strings.Clone(v.text)
		l.values, l.seen[v.text] = append(l.values, v), true
		l.index.include(&v)
	}
}

// learnFrom takes the hits that would not be found without their surroundings.
func (m *Masker) learnFrom(text string, hits []hit) {
	for _, h := range hits {
		switch found := text[h.start:h.end]; {
		case h.value != nil && h.value.strength == weak:
			m.learnWhole(h.value)
		case h.value != nil, h.standsAlone, m.learned.seen[found], len(m.learned.values) == mostLearned:
		case h.kind == secrets.KeyBlock:
			for _, line := range keyLines(found) {
				m.learn(value{text: line, name: h.kind, strength: keyLine})
			}
		default:
			v := value{text: found, name: h.kind, strength: source{known: &m.known}.strengthOf(found)}
			if m.learn(v); v.strength == weak {
				m.learnWhole(&v)
			}
		}
	}
}

func (m *Masker) learnWhole(v *value) {
	if m.learned.whole == nil {
		m.learned.whole = map[string]*value{}
	}
	m.learned.whole[v.text] = v
}

func (l *learned) search(text string) []hit {
	if v := l.whole[text]; v != nil {
		return []hit{{end: len(text), value: v}}
	}
	return l.index.search(text)
}

// keyLines gives the lines of a key that are long enough to be known on their own.
func keyLines(key string) (lines []string) {
	const least = 12
	for line := range strings.FieldsSeq(strings.NewReplacer(`\n`, " ", `\r`, " ").Replace(key)) {
		if len(line) >= least {
			lines = append(lines, line)
		}
	}
	return lines
}
