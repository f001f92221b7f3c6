package mask

import (
	"cmp"
	"encoding/base64"
	"net/url"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/belay-hooks/belay/internal/base/secrets"
	"github.com/belay-hooks/belay/internal/base/words"
)

// value is a secret that the workspace or the user holds.
type value struct {
	text         string
	name, source string
	file         string // "" for the environment
	strength     strength
	demanded     bool // the user named its variable
	traced       bool // it is remembered when its file no longer has it
}

// strength says how unlike ordinary text a value is, and so where it is masked.
type strength int

const (
	weak    strength = iota // a short word or number: only in a password's place
	plain                   // as a whole word
	strong                  // anywhere
	keyLine                 // anywhere, and with the other lines of its key
)

const (
	shortest = 4
	longest  = 64 << 10
	// shortestRandom is the least that counts by its looks.
	shortestRandom = 12
)

// pair is a name with its value, as a file or the environment has it.
type pair struct{ name, text string }

// source is a file or the environment, while its values are gathered.
type source struct {
	*known
	label, file string
	pairs       []pair
	// dedicated is set for a file that is meant for secrets alone, whatever their names.
	dedicated bool
	// traced is set for a file that every call reads.
	traced bool
}

// known is what a Masker has read.
type known struct {
	values      []value
	seen        map[string]bool
	index       index
	spared      []string        // the values of exempt variables
	exemptFiles []string        // the exempt files among the secret ones
	wordy       map[string]bool // the files that the quick effort must read
	onlyWords   bool            // long keys need not be gathered
	former      *formerIndex

	moreNames, exemptNames []string
	projectName            string
}

func (s source) gather() {
	for _, p := range s.pairs {
		s.take(p)
	}
}

func (s source) take(p pair) {
	if p.text = strings.TrimSpace(p.text); len(p.text) < shortest || len(p.text) > longest {
		return
	}
	if fitsAny(s.exemptNames, p.name) {
		s.spared, s.wordy[s.file] = append(s.spared, p.text), true
		return
	}
	level := silent
	if s.dedicated || mayBeSecret(p.name) {
		level = secrecyOf(words.Split(p.name))
	}
	if level == silent && s.dedicated {
		level = hinted
	}
	switch {
	case fitsAny(s.moreNames, p.name):
		s.keep(value{name: p.name, text: p.text, strength: max(s.strengthOf(p.text), plain), demanded: true})
		s.takeParts(p, level)
	case s.takeParts(p, level), level < hinted, isPath(p.text):
	case level == sure && !secrets.Placeholder(p.text):
		s.add(p.name, p.text)
		s.takeDecoded(p)
		s.takePieces(p)
	default:
		if len(p.text) >= shortestRandom && secrets.Random(p.text) && !secrets.Placeholder(p.text) {
			s.add(p.name, p.text)
			s.takeDecoded(p)
		}
		s.takePieces(p)
	}
}

// takeParts finds secrets inside a value, and reports whether the rest of it is none.
func (s source) takeParts(p pair, level secrecy) (whole bool) {
	switch scheme, rest, _ := strings.Cut(p.text, " "); {
	case strings.Contains(p.text, "-----BEGIN ") && p.text[0] != '{':
		s.takeShapes(p.name, p.text)
		return true
	case p.text[0] == '{' && strings.Contains(p.text, `":`):
		for _, inner := range jsonPairs(p.text) {
			s.take(pair{p.name + "." + inner.name, inner.text})
		}
		return true
	case level >= hinted && (scheme == "Bearer" || scheme == "Basic"):
		s.take(pair{p.name, rest})
		return true
	}
	if level >= hinted && words.Has("auth _auth", p.name) { // as Docker and npm keep a login
		if _, password, ok := strings.Cut(decoded(p.text), ":"); ok && !secrets.Placeholder(password) {
			s.add("password in "+p.name, password)
		}
	}
	isURL := s.takeLogins(p, level)
	s.takeFields(p)
	if (level != open || isURL) && !s.onlyWords {
		s.takeShapes(p.name, p.text)
	}
	return isURL
}

// takeLogins finds the passwords of URLs, and reports whether the value is one.
func (s source) takeLogins(p pair, level secrecy) (isURL bool) {
	text := p.text
	if before, _, ok := strings.Cut(text, "@tcp("); ok && !strings.Contains(text, "://") { // Go's MySQL driver
		text = "://" + before + "@"
	}
	if !strings.Contains(text, "://") {
		return false
	}
	for _, address := range strings.Split(text, "://")[1:] {
		// People leave slashes and at signs in passwords unescaped.
		login, query, _ := strings.Cut(address, "?")
		if !strings.Contains(login, "@") && !strings.Contains(login, "/") && strings.Contains(query, "@") {
			login = address
		}
		user, password, _ := strings.Cut(login[:max(strings.LastIndexByte(login, '@'), 0)], ":")
		port, _, inPath := strings.Cut(password, "/")
		switch {
		case strings.Contains(user, "/"), inPath && strings.Trim(port, "0123456789") == "":
		case password != user && !secrets.Placeholder(password) && password != "x-oauth-basic":
			s.addEncoded("password in "+p.name, password)
		case len(user) >= 20 && secrets.Random(user):
			s.addEncoded("token in "+p.name, user)
		}
		if tail := login[strings.LastIndexByte(login, '/')+1:]; level >= hinted && len(tail) >= 20 && secrets.Random(tail) && !strings.Contains(tail, "@") {
			s.add("token in "+p.name, tail)
		}
	}
	return true
}

// takeFields finds the secrets among the fields of a query, a connection string or a list of options.
func (s source) takeFields(p pair) {
	if !strings.Contains(strings.TrimRight(p.text, "="), "=") || !mayBeSecret(p.text) && !strings.Contains(p.text, "sig=") {
		return
	}
	for field := range strings.FieldsFuncSeq(p.text, func(r rune) bool { return strings.ContainsRune("?&;, ", r) }) {
		name, text, _ := strings.Cut(field, "=")
		level := secrecyOf(words.Split(name))
		if level == sure || strings.EqualFold(name, "pwd") || (level == hinted || name == "sig") && secrets.Random(text) {
			if text = strings.Trim(text, `"'`); !secrets.Placeholder(text) && !isPath(text) {
				s.addEncoded(name+" in "+p.name, text)
			}
		}
	}
}

// takeShapes keeps the tokens in text, and each line of its keys.
func (s source) takeShapes(name, text string) {
	for _, leak := range secrets.Leaks(text) {
		found := text[leak.Start:leak.End]
		if leak.Kind != secrets.KeyBlock {
			s.add(cmp.Or(name, leak.Kind), found)
			continue
		}
		for _, line := range keyLines(found) {
			s.keep(value{name: cmp.Or(name, leak.Kind), text: line, strength: keyLine})
		}
	}
}

// takePieces keeps the parts of a value that look made by a machine, such as a list's items, a
// login's password, a variable's default or one of several lines.
func (s source) takePieces(p pair) {
	if !strings.ContainsFunc(p.text, partsPieces) {
		return
	}
	text := strings.NewReplacer(`\n`, " ", ":-", " ").Replace(p.text)
	for piece := range strings.FieldsFuncSeq(text, partsPieces) {
		if len(piece) >= shortestRandom && secrets.Random(piece) && !secrets.Placeholder(piece) {
			s.add(p.name, piece)
		}
	}
}

func partsPieces(r rune) bool { return r <= ' ' || strings.ContainsRune("\"'`,;:=[]{}\\", r) }

// takeDecoded keeps what a value hides in base64, as Kubernetes and npm store passwords.
func (s source) takeDecoded(p pair) {
	if text := strings.TrimSpace(decoded(p.text)); len(text) >= 6 && !secrets.Placeholder(text) {
		s.add(p.name, text)
	}
}

// decoded is "" for what is not text in base64.
func decoded(code string) string {
	data, err := base64.StdEncoding.DecodeString(code)
	text := strings.TrimSuffix(string(data), "\n")
	if err != nil || !utf8.ValidString(text) || strings.ContainsFunc(text, unicode.IsControl) {
		return ""
	}
	return text
}

func (s source) addEncoded(name, text string) {
	if plain, err := url.PathUnescape(text); err == nil && plain != text {
		s.add(name, plain)
	}
	s.add(name, text)
}

func (s source) add(name, text string) {
	s.keep(value{name: name, text: text, strength: s.strengthOf(text)})
}

// keep passes over a value that is known already, so the first source names it.
func (s source) keep(v value) {
	if len(v.text) < shortest {
		return
	}
	s.wordy[s.file] = s.wordy[s.file] || !hasLongKey(v.text)
	if !s.seen[v.text] {
		v.source, v.file, v.traced = s.label, s.file, s.traced
		s.values, s.seen[v.text] = append(s.values, v), true
	}
}

func (s source) strengthOf(text string) strength {
	if len(text) >= 20 || len(text) >= 10 && secrets.Random(text) {
		return strong
	}
	parts := words.Split(text)
	number := strings.Trim(text, "0123456789") == ""
	word := len(parts) == 1 && len(parts[0]) == len(text) && !strings.ContainsAny(text, "0123456789")
	// A password that is also the user's, the database's or the project's name stands everywhere.
	reused := strings.EqualFold(text, s.projectName) || slices.ContainsFunc(s.pairs[:min(len(s.pairs), 1000)], func(p pair) bool {
		return p.text == text && !mayBeSecret(p.name)
	})
	if len(text) < 6 || (word || number) && len(text) < 8 || reused {
		return weak
	}
	return plain
}

// isPath tells the place of a key from a key, which in base64 may start with a slash too.
func isPath(text string) bool {
	if words.Fits(`./* ../* ~/* $HOME/* *.pem *.json *.key *.p12 *.pub *.crt`, text) || len(text) > 3 && text[1:3] == `:\` {
		return true
	}
	return text[0] == '/' && strings.Count(text, "/") > 1 && (!secrets.Random(text) || words.Fits("/tmp/* /run/* /var/* /home/* /Users/*", text))
}

// fitsAny matches a name in either case, as files and systems differ in that.
func fitsAny(globs []string, name string) bool {
	return slices.ContainsFunc(globs, func(glob string) bool {
		return doublestar.MatchUnvalidated(strings.ToUpper(glob), strings.ToUpper(name))
	})
}
