// Package mask hides the secrets in what a tool gives back, and knows a call that would write a
// mask into a file.
//
// It looks first for the values that the workspace and the user really hold, which it reads anew
// for each result and never stores, and then for the shapes of package secrets.
package mask

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/belay-hooks/belay/event"
	"github.com/belay-hooks/belay/internal/base/secrets"
	"github.com/belay-hooks/belay/internal/base/session"
	"github.com/belay-hooks/belay/internal/base/task"
	"github.com/belay-hooks/belay/internal/base/words"
	"github.com/belay-hooks/belay/internal/state/config"
)

// Secret names a secret, and holds nothing of its value.
type Secret struct {
	Name   string // a variable, or a kind such as "GitHub token"
	Source string // a file or the environment; "" for one that is known by its shape
}

// opening starts every mask.
const opening = "[belay-masked "

// named makes names from files and results fit to stand in any text, quoted or not.
func named(name, source string) Secret {
	const longest = 100
	tame := func(text string) string {
		return strings.Map(func(r rune) rune {
			if r < 128 && (isAlnum(byte(r)) || strings.ContainsRune(" _-./~", r)) {
				return r
			}
			return '_'
		}, strings.Join(strings.Fields(words.Cut(secrets.Mask(text), longest)), " "))
	}
	return Secret{tame(name), tame(source)}
}

func (s Secret) String() string {
	if s.Source == "" {
		return s.Name
	}
	return s.Name + " from " + s.Source
}

// Mask is the text that stands in the secret's place.
func (s Secret) Mask() string { return opening + s.String() + "]" }

// Masker finds the secrets in the results of one call. It is not safe for concurrent use.
type Masker struct {
	ctx      context.Context
	settings *config.Settings
	call     event.Call
	project  string
	store    session.Folder

	effort effort
	known
	learned          learned
	patterns, exempt []*regexp.Regexp
	harmless         map[identity]bool // for the hits that have been looked into
}

// New prepares to mask a call's result. It touches nothing. Only with keep are the list of the
// workspace's secret files and the traces of their values stored for later calls.
func New(ctx context.Context, s *config.Settings, call event.Call, keep bool) *Masker {
	m := &Masker{ctx: ctx, settings: s, call: call, project: cmp.Or(call.Workspace, call.Cwd)}
	if keep {
		m.store = session.Open(session.Root(s.StateDir), "workspace", m.project)
	}
	m.patterns, m.exempt = compile(s.Masking.More.Patterns), compile(s.Masking.Exempt.Patterns)
	return m
}

// Follow makes the texts that come next those of a later call in the same project.
func (m *Masker) Follow(call event.Call) {
	if call.Cwd != "" {
		m.call = call
	}
}

func compile(patterns []string) (compiled []*regexp.Regexp) {
	for _, pattern := range patterns {
		compiled = append(compiled, regexp.MustCompile(pattern)) // it was checked when it was read
	}
	return compiled
}

// hit is one place of a secret in a text.
type hit struct {
	start, end  int
	value       *value // nil for a shape or a pattern
	kind        string
	wanted      bool // the user's own pattern found it
	standsAlone bool // it would be found in any surroundings
}

// Mask gives text with each secret replaced by its mask and every other byte as it was, and
// names the secrets, each once.
func (m *Masker) Mask(text string) (masked string, found []Secret) {
	type origin struct{ name, source string }
	var masks map[origin]string
	return replace(text, m.hits(text), func(h hit) string {
		from := origin{name: h.kind}
		if h.value != nil {
			from = origin{h.value.name, h.value.source}
		}
		if masks == nil {
			masks = map[origin]string{}
		}
		if masks[from] == "" {
			secret := named(from.name, from.source)
			found, masks[from] = append(found, secret), secret.Mask()
		}
		return masks[from]
	}), found
}

// Redact replaces only the known values, and by a bare word, so that shell text and JSON keep their structure.
func (m *Masker) Redact(text string) string {
	if m.effort < usual {
		if needed := min(effortFor(event.Tool{}, text), usual); needed > m.effort {
			m.load(needed)
		}
	}
	return replace(text, merge(text, m.index.search(text)), func(hit) string { return "REDACTED" })
}

// Scrub is [Masker.Redact] for what is recorded of a call before it runs. It reads nothing for text
// without a word that could be a key.
func Scrub(ctx context.Context, s *config.Settings, call event.Call, keep bool, texts ...*string) {
	var m *Masker
	for _, text := range texts {
		if m == nil && effortFor(event.Tool{}, *text) > quick {
			m = New(ctx, s, call, keep)
		}
		if m != nil {
			*text = m.Redact(*text)
		}
	}
}

func (m *Masker) hits(text string) []hit {
	if len(text) < shortest {
		return nil
	}
	if m.effort < thorough {
		if needed := effortFor(m.call.Tool, text); needed > m.effort {
			m.load(needed)
		}
	}
	hits, shapes := m.scan(text)
	for _, s := range shapes {
		hits = append(hits, hit{start: s.Start, end: s.End, kind: s.Kind, standsAlone: s.IsToken()})
	}
	for _, pattern := range m.patterns {
		for _, at := range pattern.FindAllStringSubmatchIndex(text, -1) {
			grouped := len(at) > 2 && at[3] > at[2]
			if grouped {
				at = at[2:] // the first group is the secret, and the rest its surroundings
			}
			hits = append(hits, hit{start: at[0], end: at[1], kind: "value of masking.patterns", wanted: true, standsAlone: !grouped})
		}
	}
	hits = m.withoutHarmless(text, hits)
	m.learnFrom(text, hits)
	m.recall(text)
	return merge(text, append(hits, m.learned.search(text)...))
}

// scan looks for known values and for shapes, side by side if the text is worth a second thread.
func (m *Masker) scan(text string) ([]hit, []secrets.Span) {
	const large = 256 << 10
	if len(text) < large {
		return m.index.search(text), secrets.Leaks(text)
	}
	var shapes []secrets.Span
	done := make(chan error, 1)
	go func() { done <- task.Safely(func() error { shapes = secrets.Leaks(text); return nil }) }()
	known := m.index.search(text)
	if err := <-done; err != nil {
		panic(err) // where the hook can answer for it
	}
	return known, shapes
}

// merge sorts hits and joins those that overlap, and the lines of one key. A known value names the whole.
func merge(text string, hits []hit) []hit {
	slices.SortFunc(hits, func(a, b hit) int { return cmp.Or(a.start-b.start, b.end-a.end) })
	merged := hits[:0]
	for _, h := range hits {
		if len(merged) == 0 {
			merged = append(merged, h)
			continue
		}
		last := &merged[len(merged)-1]
		oneKey := h.value != nil && last.value != nil && h.value.strength == keyLine && h.value.source == last.value.source
		if h.start < last.end || oneKey && secrets.OnlyLineEnds(text[last.end:h.start]) {
			if last.end = max(last.end, h.end); last.value == nil || last.value.source == "" {
				last.value = cmp.Or(h.value, last.value)
			}
		} else {
			merged = append(merged, h)
		}
	}
	return merged
}

func replace(text string, hits []hit, with func(hit) string) string {
	if len(hits) == 0 {
		return text
	}
	var b strings.Builder
	b.Grow(len(text) + len(text)/16)
	done := 0
	for _, h := range hits {
		b.WriteString(text[done:h.start])
		b.WriteString(with(h))
		done = h.end
	}
	b.WriteString(text[done:])
	return b.String()
}
