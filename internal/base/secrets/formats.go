package secrets

import (
	"slices"
	"strings"

	"github.com/belay-hooks/belay/internal/base/words"
)

// format is a credential that its issuer marks with a prefix.
type format struct {
	name     string
	prefixes string
	length   int // the fewest characters after the prefix
}

var formats = []format{
	{"AWS access key", "AKIA ASIA", 16},
	{"GitHub token", "ghp_ gho_ ghu_ ghs_ ghr_ github_pat_", 20},
	{"GitLab token", "glpat- glrt-", 20},
	{"Slack token", "xoxb- xoxp- xoxa- xoxs- xapp-", 20},
	{"Slack webhook", "hooks.slack.com/services/", 30},
	{"Stripe key", "sk_live_ rk_live_ whsec_", 16},
	{"model API key", "sk- gsk_ xai-", 20},
	{"Google credential", "AIza ya29. GOCSPX-", 24},
	{"npm token", "npm_", 36},
	{"PyPI token", "pypi-AgE", 40},
	{"Hugging Face token", "hf_", 30},
	{"SendGrid key", "SG.", 60},
	{"DigitalOcean token", "dop_v1_", 40},
	{"Docker Hub token", "dckr_pat_", 20},
	{"Shopify token", "shpat_ shpss_", 32},
	{"Vault token", "hvs.", 24},
	{"age key", "AGE-SECRET-KEY-1", 50},
	{"DashClaw key", "oc_live_", 4},
	{jwt, "eyJ", 40},
}

// shortestToken is the least that any format's prefix and length add up to.
const shortestToken = 12

// A JSON web token is masked, but is too common in tests to count as a leak.
const jwt = "JSON web token"

// span is the place of one secret in a text.
type span struct {
	start, end int
	format     string
}

// Find names the credential formats in text, leaving out placeholders and documented examples.
func Find(text string) []string {
	var names []string
	for _, s := range formatSpans(text) {
		if s.format != jwt && !slices.Contains(names, s.format) && !isPlaceholder(text[s.start:s.end]) {
			names = append(names, s.format)
		}
	}
	return names
}

// formatSpans reads the text once: it stops only where a word opens with the two bytes of a prefix.
func formatSpans(text string) []span {
	var opens [256]uint64
	for _, f := range formats {
		for prefix := range strings.FieldsSeq(f.prefixes) {
			opens[prefix[0]] |= 1 << (prefix[1] % 64)
		}
	}
	spans := privateKeySpans(text)
	read := make([]int, len(formats)) // how far each format has got
	for at := 0; at+shortestToken <= len(text); at++ {
		if opens[text[at]]&(1<<(text[at+1]%64)) == 0 || at > 0 && isWordByte(text[at-1], "_-") ||
			runEnd(text[:at+shortestToken], at, "_-./") < at+shortestToken {
			continue
		}
		for i, f := range formats {
			if at < read[i] {
				continue
			}
			size, whole := f.match(text[at:])
			if read[i] = at + size; whole {
				spans = append(spans, span{at, at + size, f.name})
			}
		}
	}
	return spans
}

// match measures the token of this format that text starts with, and says if it is long enough.
func (f format) match(text string) (size int, whole bool) {
	if !strings.Contains(f.prefixes, text[:2]) {
		return 0, false
	}
	extra := "_-"
	if strings.ContainsAny(f.prefixes, "./") || f.name == jwt {
		extra = "_-./"
	}
	for prefix := range strings.FieldsSeq(f.prefixes) {
		if strings.HasPrefix(text, prefix) {
			size = runEnd(text, len(prefix), extra)
			return size, size-len(prefix) >= f.length
		}
	}
	return 0, false
}

// privateKeySpans finds the base64 lines of PEM blocks, also where their line ends are escaped.
func privateKeySpans(text string) []span {
	const header, shortestLine = "PRIVATE KEY", 16
	var spans []span
	for at := indexFrom(text, header, 0); at >= 0; at = indexFrom(text, header, at) {
		at += len(header)
		if !strings.HasPrefix(text[at:], "-----") && !strings.HasPrefix(text[at:], " BLOCK-----") {
			continue
		}
		for gap := 0; at < len(text) && gap < 200 && !strings.HasPrefix(text[at:], "-----END"); {
			if text[at] == '\\' {
				at = min(at+2, len(text))
				continue
			}
			end := runEnd(text, at, "+/=")
			if end-at >= shortestLine {
				spans, gap = append(spans, span{at, end, "private key"}), 0
			}
			gap += max(end-at, 1)
			at = max(end, at+1)
		}
	}
	return spans
}

// isPlaceholder tells made-up values from random ones, which mix cases or digits and repeat little.
func isPlaceholder(token string) bool {
	lower := strings.ToLower(token)
	if words.Mentions(lower, "example xxxx your placeholder dummy fake sample redacted changeme 00000000") {
		return true
	}
	body := token[min(len(token), 4):]
	return !strings.ContainsAny(body, "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ") || strings.Count(body, body[len(body)-1:]) > len(body)/2
}

func indexFrom(text, part string, from int) int {
	if i := strings.Index(text[from:], part); i >= 0 {
		return from + i
	}
	return -1
}

func isWordByte(c byte, extra string) bool {
	return c >= 'a' && c <= 'z' || c >= 'A' && c <= 'Z' || c >= '0' && c <= '9' || strings.IndexByte(extra, c) >= 0
}

func runEnd(text string, at int, extra string) int {
	for at < len(text) && isWordByte(text[at], extra) {
		at++
	}
	return at
}
