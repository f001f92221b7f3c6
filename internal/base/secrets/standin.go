package secrets

import "strings"

// StandIn replaces what [Mask] replaces, each secret by a made-up one of the same provider, length
// and alphabet. Another party's scanner then still sees that the text holds a secret, and learns
// nothing of its value. Shell text keeps its structure.
func StandIn(text string) string {
	return replace(text, func(s Span) string {
		secret := text[s.Start:s.End]
		switch {
		case s.format == nil:
			return filler(secret)
		case s.format.traits&fielded == 0:
			return secret[:s.prefix] + filler(secret[s.prefix:])
		}
		return secret[:s.prefix] + refillFields(secret[s.prefix:], s.format)
	})
}

// refillFields keeps a token's separators, and the mark that opens a web token's claims.
func refillFields(body string, f *format) string {
	separator := f.extra[len(f.extra)-1:]
	fields := strings.Split(body, separator)
	for i, field := range fields {
		if rest, ok := strings.CutPrefix(field, "eyJ"); ok && f.name == jwt {
			fields[i] = "eyJ" + filler(rest)
		} else {
			fields[i] = filler(field)
		}
	}
	return strings.Join(fields, separator)
}

// filler is fixed text of the same length, in the narrowest of five alphabets that holds the secret.
func filler(secret string) string {
	const digits, capitals, small = "0123456789", "ABCDEFGHIJKLMNOPQRSTUVWXYZ", "abcdefghijklmnopqrstuvwxyz"
	fill := "St4nD1nQz7Wk2Vb9Xr5Jm3Hp6Lc"
	switch {
	case strings.Trim(secret, digits) == "":
		fill = "3074185296"
	case strings.Trim(secret, digits+"abcdef") == "":
		fill = "5a7d1c9e3b0f4826"
	case strings.Trim(secret, digits+capitals) == "":
		fill = "ST4ND3NQZ7WK2VB6XR5JM"
	case strings.Trim(secret, digits+small) == "":
		fill = "st4nd1nqz7wk2vb9xr5jm"
	}
	return strings.Repeat(fill, len(secret)/len(fill)+1)[:len(secret)]
}
