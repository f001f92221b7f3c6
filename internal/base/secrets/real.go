package secrets

import (
	"encoding/base64"
	"strings"

	"github.com/belay-hooks/belay/internal/base/words"
)

const (
	// standInWords mark a value as one to be replaced, wherever they stand in it.
	standInWords = "example xxxx your placeholder dummy fake sample redacted changeme 00000000"
	// fillInWords do so as whole words, in a value that is not random.
	fillInWords = "your here change changeme changethis changeit replace replaceme insert enter todo tbd fixme placeholder example " +
		"dummy fake sample redacted xxx unset"
	// stockValues are the defaults of images and tutorials, and settings that are no secret under any name.
	stockValues = "password passwd pass pwd secret token key apikey admin administrator root user username guest test testing tester " +
		"dev development production prod staging local localhost default demo none null nil undefined empty true false yes no on off " +
		"enabled disabled required optional auto postgres postgresql mysql mariadb redis mongo mongodb rabbitmq minio minioadmin elastic " +
		"docker foo bar baz foobar abc qwerty letmein opensesame open sesame bearer basic oauth string value my the a db database api " +
		"access auth app client not set is it me some"
)

// Placeholder reports whether a value stands in for a secret: a blank to fill in, a reference to
// a variable, or a stock default such as "postgres".
func Placeholder(value string) bool {
	if value == "" || isReference(value) || distinct(value) <= 2 {
		return true
	}
	lower := strings.ToLower(value)
	const anywhere = "xxxxxx ***** examplekey belay-masked not-a-real not_a_real"
	if words.Mentions(lower, anywhere) || strings.HasSuffix(value, "EXAMPLE") || strings.HasSuffix(value, "...") {
		return true
	}
	stock, fillIn := true, false
	for _, part := range words.Split(value) {
		if len(part) >= 8 && Random(part) {
			return false
		}
		word := strings.TrimRight(part, "0123456789")
		stock = stock && (word == "" || words.Has(stockValues, word)) && countsFromOne(part[len(word):])
		fillIn = fillIn || words.Has(fillInWords, word) || strings.HasPrefix(word, "your")
	}
	return stock && isASCII(value) || fillIn && !Random(value)
}

func countsFromOne(digits string) bool {
	const counting = "1234567890"
	return len(digits) <= len(counting) && digits == counting[:len(digits)]
}

// isReference knows the ways in which shells and templates leave a place for a value.
func isReference(value string) bool {
	if name, ok := strings.CutPrefix(value, "$"); ok && runEnd(name, 0, "_") == len(name) {
		return !Random(name) && (name == strings.ToUpper(name) || name == strings.ToLower(name))
	}
	return words.Fits("*${*}* $(*) {{*}} %(*)s %s %v op://* vault:* ENC[*]", value) && !strings.Contains(value, `":`) ||
		words.Fits("{*} <*> [*]", value) && !Random(value) ||
		words.Glob("%*%", value) && value == strings.ToUpper(value) && !Random(value)
}

// Random reports whether text looks drawn by chance, unlike words, names and numbers.
func Random(text string) bool {
	const shortest, enough = 8, 256
	text = text[:min(len(text), enough)]
	var letters, digits, vowels, inWords int
	for at := 0; at < len(text); {
		size, vowelsHere, spoken := syllables(text[at:])
		if letters, vowels = letters+size, vowels+vowelsHere; spoken {
			inWords += size
		}
		if isDigit(text[at]) {
			digits++
		}
		at += max(size, 1)
	}
	wordy := inWords*10 >= (letters+digits)*6 && vowels*4 >= letters || inWords == letters && inWords > digits
	return letters > 0 && letters+digits >= shortest && !wordy && distinct(text) >= min(len(text)/2, 9)
}

// syllables measures the word that text starts with, in capitals or with at most one, and says
// whether it could be spoken.
func syllables(text string) (size, vowels int, spoken bool) {
	same := isLower
	if len(text) > 1 && isUpper(text[0]) && isUpper(text[1]) {
		same = isUpper
	}
	consonants, most := 0, 0
	for ; size < len(text) && (same(text[size]) || size == 0 && isUpper(text[0])); size++ {
		switch text[size] | 0x20 {
		case 'a', 'e', 'i', 'o', 'u', 'y':
			vowels, consonants = vowels+1, 0
		case 'j', 'q', 'z':
			consonants += 3 // rare in words, and seldom beside another consonant
		default:
			consonants++
		}
		most = max(most, consonants)
	}
	return size, vowels, size >= 3 && vowels > 0 && most <= 4
}

func distinct(text string) (n int) {
	var seen [256]bool
	for i := range len(text) {
		if !seen[text[i]] {
			seen[text[i]], n = true, n+1
		}
	}
	return n
}

func isASCII(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r > 127 })
}

// isMadeUp tells the body of a token in a manual from a random one, which mixes cases or digits
// and repeats little.
func isMadeUp(body string) bool {
	const telling = 128 // further on, a short word may well come by chance
	return words.Mentions(strings.ToLower(body[:min(len(body), telling)]), standInWords) ||
		!strings.ContainsAny(body, "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ") || strings.Count(body, body[len(body)-1:]) > len(body)/2
}

// counts reports whether text runs through the digits or the alphabet, as typed examples do.
func counts(text string) bool {
	const telling = 8
	run := 1
	for i := 1; i < len(text) && run < telling; i++ {
		if run++; text[i]|0x20 != text[i-1]|0x20+1 {
			run = 1
		}
	}
	return run >= telling
}

// isLive reports whether a token of this format looks as if it had been issued.
func (f *format) isLive(token string, prefix int) bool {
	const shortest = 16
	body := token[prefix:]
	secret := body
	if f.traits&fielded != 0 { // the other fields are ids, which may well count up
		secret = body[strings.LastIndexByte(body, f.extra[len(f.extra)-1])+1:]
	}
	switch {
	case f.name == jwt:
		return isSigned(token)
	case len(body) < shortest || isMadeUp(body) || counts(secret):
		return false
	}
	// With digits among its letters, the form is proof enough for a body that happens to read like words.
	unbroken := runEnd(body, 0, "") == len(body)
	if unbroken && strings.ContainsAny(body, "0123456789") && distinct(body) >= min(len(body), 36)/2 {
		return true
	}
	return Random(body) && (unbroken || body != strings.ToLower(body) || longestRun(body) >= 12) || unbroken && distinct(body) > 20
}

func longestRun(text string) (most int) {
	for at := 0; at < len(text); at++ {
		end := runEnd(text, at, "")
		most, at = max(most, end-at), end
	}
	return most
}

// isSigned reports whether a web token has a signature, and is not the one from the manuals.
func isSigned(token string) bool {
	parts := strings.SplitN(token, ".", 4)
	if len(parts) < 3 || len(parts[2]) < 20 || distinct(parts[2]) < 12 {
		return false
	}
	claims, _ := base64.RawURLEncoding.DecodeString(parts[1])
	return !strings.Contains(string(claims), `"1234567890"`) && !strings.Contains(string(claims), `"John Doe"`)
}

// looksIssued reports whether a value of no known format was made by a machine.
func looksIssued(value string) bool {
	if strings.HasPrefix(value, "eyJ") && strings.Contains(value, ".") {
		return isSigned(value)
	}
	return Random(value) && !isMadeUp(value) && !counts(value)
}

// isPassword reports whether what stands in a password's place could be somebody's.
func isPassword(value string) bool {
	const shortest = 6
	if len(value) < shortest || Placeholder(value) || counts(value) || value == strings.ToUpper(value) && !Random(value) {
		return false
	}
	named := words.Mentions(strings.ToLower(value), "pass secret token key")
	return Random(value) || !named || strings.ContainsAny(value, "0123456789")
}
