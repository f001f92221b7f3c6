package secrets

import (
	"encoding/base64"
	"slices"
	"strings"

	"github.com/belay-hooks/belay/internal/base/words"
)

const (
	// announcers end the names that a secret may follow.
	announcers = "authorization bearer token secret password passwd _pass key"
	schemes    = "bearer basic token bot apikey api-key key ssws splunk"

	longestName  = 64
	longestValue = 8 << 10
)

var (
	// sureNames are the ends of names that say, in any spelling, that their value is a credential.
	sureNames = [...]string{
		"password", "passwd", "secret", "secretkey", "secretaccesskey", "apikey", "accountkey", "sharedaccesskey", "masterkey",
		"accesstoken", "authtoken", "apitoken", "refreshtoken", "sessiontoken", "securitytoken", "privatetoken", "vaulttoken", "bottoken",
	}
	// sureVariables add those that say so as a variable of the environment.
	sureVariables = [...]string{"_TOKEN", "_PASS", "_ACCESS_KEY", "_PRIVATE_KEY", "_SIGNING_KEY", "_ENCRYPTION_KEY"}
)

func endsInAny(name string, ends []string) bool {
	return slices.ContainsFunc(ends, func(end string) bool { return strings.HasSuffix(name, end) })
}

// readAnnounced finds the value after a header or a name that ends in one of the announcers.
func readAnnounced(text string, at int) (found []Span, end int) {
	end = at + 1
	for end < len(text) && (isLower(text[end]) || isUpper(text[end])) {
		end++
	}
	if strings.EqualFold(text[at:end], "bearer") {
		return credentialAt(text, skip(text, end, " "), "bearer", 20)
	}
	value, assigned := assignment(text, end)
	if !assigned && !strings.HasPrefix(text[end:], " ") {
		return nil, end
	}
	start := at
	for start > 0 && at-start < longestName && isWordByte(text[start-1], "_-") {
		start--
	}
	if start > 0 && start < at && text[start-1] == '\\' { // the n of an escaped line end
		start++
	}
	switch {
	case strings.HasSuffix(text[:start], "://"): // a URL's user
		return nil, end
	case !assigned && !strings.HasPrefix(text[start:], "--"):
		return nil, end
	case !assigned: // an option
		value = skip(text, end+1, `"'`)
	}
	name := strings.TrimLeft(text[start:end], "-")
	if !strings.EqualFold(text[at:end], "authorization") {
		return namedValueAt(text, value, name)
	}
	schemeEnd := runEnd(text, value, "-")
	if scheme := strings.ToLower(text[value:schemeEnd]); words.Has(schemes, scheme) {
		return credentialAt(text, skip(text, schemeEnd, " "), scheme, 12)
	}
	return credentialAt(text, value, "", 20)
}

// assignment finds where the value starts after a name, in the notations that programs print.
func assignment(text string, nameEnd int) (value int, ok bool) {
	at := skip(text, skip(text, nameEnd, `\"'`), " \t")
	if at == len(text) || text[at] != '=' && text[at] != ':' {
		return 0, false
	}
	if at++; at < len(text) && text[at] == '>' {
		at++
	}
	return skip(text, skip(text, at, " \t"), `\"'[`), true
}

// credentialAt reads what follows the scheme of an authorization header.
func credentialAt(text string, at int, scheme string, least int) (found []Span, end int) {
	end = runEnd(text, at, "_-.~+/=:|")
	value := strings.TrimRight(text[at:end], ".:|")
	if scheme == "basic" {
		login, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(value, "="))
		user, password, _ := strings.Cut(string(login), ":")
		if password == "" || password == "x-oauth-basic" {
			user, password = "", user
		}
		if err != nil || password == user || !isPassword(password) && !Random(value[len(value)/2:]+password) || Placeholder(password) {
			return nil, end
		}
	} else if len(value) < least || !looksIssued(value) {
		return nil, end
	}
	return []Span{{Start: at, End: at + len(value), Kind: "authorization header"}}, end
}

// namedValueAt reads a random value that a name marks as secret.
func namedValueAt(text string, at int, name string) (found []Span, end int) {
	const least, leastPassword = 16, 10
	end = runEnd(text, at, "_-.~+/=!@#%^*$")
	if end-at < leastPassword || end-at > longestValue || end < len(text) && strings.IndexByte("([{<", text[end]) >= 0 {
		return nil, end
	}
	value := strings.TrimRight(text[at:end], ".")
	plain := strings.ReplaceAll(strings.ReplaceAll(strings.ToLower(name), "_", ""), "-", "")
	switch {
	case !endsInAny(plain, sureNames[:]) && !endsInAny(name, sureVariables[:]):
	case words.Mentions(plain, "public publishable next page csrf xsrf test example hashed encrypted"):
	case len(value) < least && !strings.Contains(plain, "pass"):
	case strings.HasPrefix(value, "$") || !strings.ContainsAny(value, "0123456789") && len(value) < 2*least:
	case strings.Contains(value, name): // code that passes it on
	case isUUID(value), plain == "secret" && name != "SECRET" && strings.Trim(value, hexDigits) == "": // an id, a test vector
	case looksIssued(value):
		return []Span{{Start: at, End: at + len(value), Kind: name}}, end
	}
	return nil, end
}

const hexDigits = "0123456789abcdefABCDEF"

func isUUID(text string) bool {
	return len(text) == 36 && strings.Count(text, "-") == 4 && strings.Trim(text, hexDigits+"-") == ""
}

// readURL finds the password of "://user:password@host".
func readURL(text string, at int) (found []Span, end int) {
	user := at + len("://")
	colon := runEnd(text, user, "_-.%+~@$")
	if token, _, ok := strings.Cut(text[user:colon], "@"); ok && isLoginToken(token) {
		return []Span{{Start: user, End: user + len(token), Kind: "token in a URL"}}, colon
	}
	if colon == len(text) || text[colon] != ':' {
		return nil, colon
	}
	const usual = "_-.%+!*=~^$&#?@()"
	if end = runEnd(text, colon+1, usual); !strings.Contains(text[colon:end], "@") {
		end = runEnd(text, end, usual+",;")
	}
	last := strings.LastIndexByte(text[colon+1:end], '@')
	if last <= 0 || colon+2+last == end {
		return nil, end
	}
	password, host := text[colon+1:colon+1+last], text[colon+2+last:end]
	// A port may have a query after it, and an image's tag a digest.
	if rest := strings.TrimLeft(password, "0123456789"); rest != password && strings.IndexAny(rest, "?#,;") == 0 || host == "sha256" {
		return nil, end
	}
	documented := words.Mentions(host, "example localhost 127.0.0.1 foo") || !strings.Contains(host, ".")
	if password == text[user:colon] || !isPassword(password) || documented && !strings.ContainsAny(password, "0123456789") && !Random(password) {
		return nil, end
	}
	return []Span{{Start: colon + 1, End: colon + 1 + last, Kind: "password in a URL"}}, end
}

// isLoginToken knows a token in the place of a URL's user. One of 32 characters is an error tracker's public key.
func isLoginToken(user string) bool {
	return len(user) > 32 && !strings.ContainsAny(user, ".%$") && !isUUID(user) && looksIssued(user)
}
