package mask

import (
	"cmp"
	"encoding/base64"
	"hash"
	"net/url"
	"slices"
	"strings"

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
)

// secrecy is what a name says of its value.
type secrecy int

const (
	open   secrecy = iota // no secret
	silent                // nothing
	hinted                // a secret, if it looks random
	sure
)

const (
	// aboutWords end the name of something about a secret, and not of the secret itself.
	aboutWords = "id ids url uri file files path dir name names arn ttl expiry expires expiration endpoint host port type length " +
		"header user username email version region algorithm prefix sha commit digest checksum uuid sock socket fingerprint " +
		"issuer audience scope scopes domain provider method mode policy timeout lifetime ref"
	// secretKeys say, before "key", that it is no key into a table.
	secretKeys = "api secret private access signing encryption master license auth app client service admin account deploy jwt"
	tableKeys  = "gpg cache idempotency partition sort primary foreign lookup object row"
	hintWords  = "*secret* *token* *passw* *apikey* key keys pass pwd pw pin auth authorization salt pepper cred* cookie webhook dsn private jwt hmac bearer"
)

// secrecyOf judges a name by its words.
func secrecyOf(parts []string) secrecy {
	if len(parts) == 0 {
		return silent
	}
	name, last := strings.Join(parts, " "), parts[len(parts)-1]
	has := func(list string) bool {
		return slices.ContainsFunc(parts, func(part string) bool { return words.Fits(list, part) })
	}
	switch {
	case has("public pub publishable") && last != "secret" && last != "password", name == "pwd":
		return open
	case has("webhook") && (last == "url" || last == "uri"):
		return hinted
	case words.Has(aboutWords, last):
		return open
	case last == "key" && len(parts) > 1:
		if qualifier := parts[len(parts)-2]; words.Has(secretKeys, qualifier) {
			return sure
		} else if words.Has(tableKeys, qualifier) {
			return open
		}
		return hinted
	case secrets.Name(name), words.Has("pass pw passcode mnemonic", last):
		return sure
	case has(hintWords):
		return hinted
	}
	return silent
}

// mayBeSecret spares most names the full test.
func mayBeSecret(name string) bool {
	lower := strings.ToLower(name)
	for _, part := range [...]string{
		"key", "token", "secret", "pass", "pw", "pat", "pin", "auth", "salt", "pepper", "cred", "cookie", "webhook", "dsn", "private",
		"jwt", "hmac", "bearer", "mnemonic",
	} {
		if strings.Contains(lower, part) {
			return true
		}
	}
	return false
}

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
	spared      []string    // the values of exempt variables
	exemptFiles []string    // the exempt files among the secret ones
	contents    hash.Hash32 // of the files whose values are traced
	former      []trace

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
		s.spared = append(s.spared, p.text)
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
	default:
		s.takeRandom(p)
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
		login, _ := base64.StdEncoding.DecodeString(p.text)
		if _, password, ok := strings.Cut(string(login), ":"); ok && !secrets.Placeholder(password) {
			s.add("password in "+p.name, password)
		}
	}
	isURL := s.takeLogins(p, level)
	s.takeFields(p)
	if level != open || isURL {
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

// takeRandom keeps a value, or each of a list of values, that looks made by a machine.
func (s source) takeRandom(p pair) {
	const least = 12
	for item := range strings.SplitSeq(p.text, ",") {
		if item = strings.TrimSpace(item); len(item) < least {
			item = p.text
		}
		if len(item) >= least && secrets.Random(item) && !secrets.Placeholder(item) {
			s.add(p.name, item)
		}
	}
}

func (s source) addEncoded(name, text string) {
	if decoded, err := url.PathUnescape(text); err == nil && decoded != text {
		s.add(name, decoded)
	}
	s.add(name, text)
}

func (s source) add(name, text string) {
	s.keep(value{name: name, text: text, strength: s.strengthOf(text)})
}

// keep passes over a value that is known already, so the first source names it.
func (s source) keep(v value) {
	if len(v.text) >= shortest && !s.seen[v.text] {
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
