package mask

import (
	"context"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/belay-hooks/belay/internal/base/files"
	"github.com/belay-hooks/belay/internal/base/gitstate"
	"github.com/belay-hooks/belay/internal/base/places"
	"github.com/belay-hooks/belay/internal/base/secrets"
	"github.com/belay-hooks/belay/internal/base/words"
)

const (
	fixtureWords  = "test tests testing testdata fixture fixtures spec specs mock mocks example examples sample samples e2e template dist"
	templateNames = "*example* *sample* *template* *.dist"
	// dependencies are the folders of other people's published code.
	dependencies = "/node_modules/ /site-packages/ /pkg/mod/ /.cargo/registry/ /ruby/gems/ /usr/local/go/ /usr/lib/"

	// Past these limits a hit is masked without further ado.
	mostDoubts = 2000
	mostNamed  = 200
	gitTime    = 2 * time.Second
)

// isFixture reports whether a path in a repository is that of test data or an example.
func isFixture(path string) bool {
	return slices.ContainsFunc(words.Split(path), func(word string) bool { return words.Has(fixtureWords, word) && word != "dist" }) ||
		strings.HasSuffix(path, ".dist")
}

// withoutHarmless drops the hits that the user exempted, and those that are public as test data
// or examples. It is reached only where something was found, so it may read files and ask git.
func (m *Masker) withoutHarmless(text string, hits []hit) []hit {
	if len(hits) == 0 {
		return nil
	}
	if m.harmless == nil {
		m.harmless = map[identity]bool{}
	}
	var doubts []doubt
	for _, h := range hits {
		key := h.key(text)
		if _, decided := m.harmless[key]; decided {
			continue
		}
		if m.harmless[key] = m.isExempt(text, h); !m.harmless[key] && !h.wanted && len(doubts) < mostDoubts {
			doubts = append(doubts, doubt{h, key, probe(text, h)})
		}
	}
	m.settleByNamedFiles(text, doubts)
	m.settleByGit(doubts)
	return slices.DeleteFunc(hits, func(h hit) bool { return m.harmless[h.key(text)] })
}

// doubt is a hit that may be harmless.
type doubt struct {
	hit
	key   identity
	probe string // one line of it, to look for in files
}

// identity is what hits share that are judged as one.
type identity struct {
	text          string
	known, wanted bool
}

func (h hit) key(text string) identity {
	if h.value != nil {
		return identity{text: h.value.text, known: true}
	}
	return identity{text: text[h.start:h.end], wanted: h.wanted}
}

// probe is a hit's text or, of a key, a line from the middle: the first is the same in many keys.
func probe(text string, h hit) string {
	found := text[h.start:h.end]
	if h.value != nil {
		found = h.value.text
	}
	if h.kind != secrets.KeyBlock && !strings.Contains(found, "\n") {
		return found
	}
	lines := strings.Fields(strings.NewReplacer(`\n`, " ", `\r`, " ").Replace(found))
	if len(lines) > 2 {
		return lines[len(lines)/2]
	}
	return slices.MaxFunc(lines, func(a, b string) int { return len(a) - len(b) })
}

func (m *Masker) isExempt(text string, h hit) bool {
	found := text[h.start:h.end]
	if h.value != nil {
		found = h.value.text
	} else if fitsAny(m.exemptNames, h.kind) || slices.ContainsFunc(m.spared, func(v string) bool { return strings.Contains(v, probe(text, h)) }) {
		return true
	}
	return m.fitsExemption(found)
}

func (m *Masker) fitsExemption(text string) bool {
	return slices.ContainsFunc(m.exempt, func(pattern *regexp.Regexp) bool { return pattern.MatchString(text) })
}

// settleByNamedFiles clears the shapes that come from an exempt file, from a dependency, or from
// test data where there is no repository to ask.
func (m *Masker) settleByNamedFiles(text string, doubts []doubt) {
	var shapes []hit
	for _, d := range doubts {
		if d.value == nil {
			shapes = append(shapes, d.hit)
		}
	}
	if len(shapes) == 0 {
		return
	}
	for _, file := range append(m.namedFiles(text, shapes), m.exemptFiles...) {
		if !m.fitsPath(m.settings.Masking.Exempt.Files, file) && !m.isPublished(file) {
			continue
		}
		data, _ := files.Read(file, 4*largestFile) // one that cannot be read clears nothing
		content := string(data)
		for _, d := range doubts {
			if d.value == nil && !m.harmless[d.key] && strings.Contains(content, d.probe) {
				m.harmless[d.key] = true
			}
		}
	}
}

func (m *Masker) isDependency(file string) bool {
	path := "/" + strings.TrimPrefix(m.label(file), "/")
	return words.Mentions(path, dependencies) && !strings.Contains(path, "/node_modules/.cache/")
}

func (m *Masker) isPublished(file string) bool {
	if m.isDependency(file) {
		return true
	}
	if !places.Within(file, m.project) || !isFixture(m.label(file)) || m.isSecretFile(file) {
		return false
	}
	_, inRepo := gitstate.Find(filepath.Dir(file), nil)
	return !inRepo
}

// settleByGit clears what the last commit holds as test data. A known value must come from such a
// file itself, or be the one that a template gives as its example.
func (m *Masker) settleByGit(doubts []doubt) {
	var probes, pathspecs []string
	for _, d := range doubts {
		switch {
		case m.harmless[d.key]:
		case d.value == nil:
			probes = append(probes, d.probe)
		case d.value.file != "" && !d.value.demanded && places.Within(d.value.file, m.project):
			if isFixture(d.value.source) || !secrets.Random(d.value.text) {
				probes = append(probes, d.probe)
			}
		}
	}
	if len(probes) == 0 || !filepath.IsAbs(m.project) {
		return
	}
	repo, inRepo := gitstate.Find(m.project, m.settings.Environ)
	if !inRepo {
		return
	}
	for word := range strings.FieldsSeq(fixtureWords) {
		pathspecs = append(pathspecs, ":(top,icase)*"+word+"*")
	}
	ctx, cancel := context.WithTimeout(m.ctx, gitTime)
	defer cancel()
	holders := repo.Committed(ctx, probes, pathspecs...)
	for _, d := range doubts {
		m.harmless[d.key] = m.harmless[d.key] || slices.ContainsFunc(holders[d.probe], func(path string) bool {
			if d.value == nil {
				return isFixture(path)
			}
			own := filepath.Join(repo.Top, path) == d.value.file && isFixture(path)
			return own || words.Fits(templateNames, filepath.Base(path)) && !secrets.Random(d.value.text)
		})
	}
}

// namedFiles gives the paths that the call names, and those that a search printed before these
// hits. They need not exist.
func (m *Masker) namedFiles(text string, hits []hit) (found []string) {
	add := func(path string) {
		if rest, ok := strings.CutPrefix(path, "~/"); ok {
			path = filepath.Join(m.settings.Home, rest)
		} else if !filepath.IsAbs(path) {
			path = filepath.Join(m.call.Cwd, path)
		}
		if len(found) < mostNamed && !slices.Contains(found, path) {
			found = append(found, path)
		}
	}
	for _, path := range m.call.Tool.Paths {
		add(path)
	}
	const longestCommand, longestLine = 4 << 10, 1 << 10
	endsWord := func(r rune) bool { return strings.ContainsRune(" \t\n;&|<>()'\"=", r) }
	for word := range strings.FieldsFuncSeq(words.Cut(m.call.Tool.Command, longestCommand), endsWord) {
		if strings.ContainsAny(word, "./") && !strings.Contains(word, "://") {
			add(word)
		}
	}
	for _, h := range hits {
		before := text[max(h.start-longestLine, 0):h.start]
		if path, _, ok := strings.Cut(before[strings.LastIndexByte(before, '\n')+1:], ":"); ok && strings.Contains(path, "/") {
			add(path)
		}
	}
	return found
}
