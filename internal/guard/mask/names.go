package mask

import (
	"slices"
	"strings"

	"github.com/belay-hooks/belay/internal/base/secrets"
	"github.com/belay-hooks/belay/internal/base/words"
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
	hintWords  = "*secret* *token *tokens *passw* *apikey* *key keys *pass *pwd pw pin auth authorization salt pepper cred* cookie webhook dsn " +
		"private jwt hmac bearer"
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
	case secrets.Name(name), words.Has("pass pw passcode mnemonic dbpass", last), strings.HasSuffix(name, "seed phrase"):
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
		"jwt", "hmac", "bearer", "mnemonic", "phrase",
	} {
		if strings.Contains(lower, part) {
			return true
		}
	}
	return false
}
