package mask

import (
	"context"
	"crypto/sha256"
	"encoding/binary"
	"net/url"
	"slices"
	"time"

	"github.com/belay-hooks/belay/event"
	"github.com/belay-hooks/belay/internal/base/fields"
	"github.com/belay-hooks/belay/internal/base/session"
	"github.com/belay-hooks/belay/internal/state/config"
)

// trace is what is kept of a value, so that it is still known after its file was removed or
// rewritten, maybe by the very call that printed it. It can confirm the value, but not give it.
type trace struct {
	Name   string        `json:"name"`
	Source string        `json:"source"`
	Forms  []fingerprint `json:"forms"` // the value as it is, then its encodings
	Gone   time.Time     `json:"gone,omitzero"`
}

// fingerprint stands for one text.
type fingerprint struct {
	Size int    `json:"size"`
	Head uint16 `json:"head"` // says where the sum is worth taking
	Sum  uint64 `json:"sum"`
}

const (
	tracesKind = "traces-1" // with the version of their format
	traceLife  = time.Hour
	mostTraces = 200 // of present values, and again of former ones

	shortHead, longHead = 8, 16
	headBits            = 12
	longestTraced       = 1 << 10
)

// Prepare takes the traces of the workspace's values before a call that may change their files.
func Prepare(ctx context.Context, s *config.Settings, call event.Call) {
	New(ctx, s, call, true).read(effortFor(call.Tool, ""))
}

// trace loads the traces of former values. After a change it first stores those of the values just read.
func (m *Masker) trace(changed bool) {
	store := m.stored(tracesKind)
	traces, _ := session.Load[[]trace](store)
	if changed {
		old := len(traces)
		if traces = m.retraced(traces); old+len(traces) > 0 {
			_ = m.store.Save(store, traces) // without them, only the values that are still there are known
		}
	}
	if former := slices.DeleteFunc(traces, func(t trace) bool { return t.Gone.IsZero() || t.isSpent() }); len(former) > 0 {
		m.former = indexFormer(former)
	}
}

func (t trace) isSpent() bool {
	return len(t.Forms) == 0 || !t.Gone.IsZero() && time.Since(t.Gone).Abs() > traceLife
}

// retraced gives the traces of the present values, and then those of the ones that went last.
func (m *Masker) retraced(old []trace) (traces []trace) {
	present := map[fingerprint]bool{}
	for _, v := range m.values {
		if v.traced && v.strength != weak && v.strength != keyLine && len(v.text) >= shortHead && len(v.text) <= longestTraced {
			t := m.traceOf(v)
			if present[t.Forms[0]] = true; len(traces) < mostTraces {
				traces = append(traces, t)
			}
		}
	}
	old = slices.DeleteFunc(old, func(t trace) bool { return t.isSpent() || present[t.Forms[0]] })
	for _, t := range old[:min(len(old), mostTraces)] {
		if t.Gone.IsZero() {
			t.Gone = time.Now()
		}
		traces = append(traces, t)
	}
	return traces
}

func (m *Masker) traceOf(v value) trace {
	quoted := fields.JSON(v.text)
	forms := slices.Compact([]string{v.text, string(quoted[1 : len(quoted)-1]), url.QueryEscape(v.text)})
	for _, n := range inBase64(&v) {
		forms = append(forms, n.text)
	}
	secret := named(v.name, v.source)
	t := trace{Name: secret.Name, Source: secret.Source}
	for _, form := range forms {
		t.Forms = append(t.Forms, fingerprint{len(form), headOf(form[:headSizeOf(len(form))]), m.sumOf(form)})
	}
	return t
}

func headSizeOf(size int) int {
	if size < longHead {
		return shortHead
	}
	return longHead
}

// headOf hashes eight or sixteen bytes to so few bits that they tell next to nothing.
func headOf(text string) uint16 {
	const odd = 0x9E3779B97F4A7C15
	hash := binary.LittleEndian.Uint64([]byte(text[:shortHead])) * odd
	if len(text) == longHead {
		hash = (hash>>32 ^ hash ^ binary.LittleEndian.Uint64([]byte(text[shortHead:longHead]))) * odd
	}
	return uint16(hash >> (64 - headBits))
}

func (m *Masker) sumOf(text string) uint64 {
	const kept = 48 // bits
	sum := sha256.Sum256([]byte(m.project + fieldEnd + text))
	return binary.LittleEndian.Uint64(sum[:]) >> (64 - kept)
}

// formerIndex finds the forms of former values by their heads.
type formerIndex struct {
	has   [1 << headBits]bool
	forms map[uint16][]formerForm
}

type formerForm struct {
	fingerprint
	name, source string
}

func indexFormer(traces []trace) *formerIndex {
	x := &formerIndex{forms: map[uint16][]formerForm{}}
	for _, t := range traces {
		for _, f := range t.Forms {
			if int(f.Head) < len(x.has) && f.Size >= shortHead {
				x.has[f.Head], x.forms[f.Head] = true, append(x.forms[f.Head], formerForm{f, t.Name, t.Source})
			}
		}
	}
	return x
}

// recall learns the former values that text holds.
func (m *Masker) recall(text string) {
	if m.former == nil {
		return
	}
	for _, size := range [...]int{shortHead, longHead} {
		for rest := text; len(rest) >= size; rest = rest[1:] {
			// A long run of one character must not cost a sum at each of its places.
			if head := headOf(rest[:size]); m.former.has[head] && rest[1:size] != rest[:size-1] {
				m.recallAt(rest, head, size)
			}
		}
	}
}

func (m *Masker) recallAt(text string, head uint16, headSize int) {
	for _, f := range m.former.forms[head] {
		if f.Size > len(text) || headSizeOf(f.Size) != headSize {
			continue
		}
		if found := text[:f.Size]; m.sumOf(found) == f.Sum && !m.fitsExemption(found) {
			m.learn(value{text: found, name: f.name, source: f.source, strength: strong})
		}
	}
}
