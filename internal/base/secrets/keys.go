package secrets

import (
	"encoding/base64"
	"strings"
)

const (
	// encodedBegin is "-----BEGIN" in base64, as Kubernetes keeps keys.
	encodedBegin = "LS0tLS1CRUdJTi"
	// fullLine is the least that a key's line holds, unless it is the last.
	fullLine = 40
	// shortLine is the least that is taken for one in doubt.
	shortLine = 16
	// longestGap is the most that stands between two lines: headers, or a search's file name.
	longestGap = 200
)

// readKeyBlock finds the base64 lines of a private key, also where their ends are escaped or a
// program has put something before each.
func readKeyBlock(text string, at int) (lines []Span, end int) {
	header := text[at:min(at+64, len(text))]
	switch {
	case strings.HasPrefix(header, "PuTTY"):
		ahead := text[at:min(at+2048, len(text))]
		_, rest, found := strings.Cut(ahead, "Private-Lines:")
		if at += len(ahead) - len(rest); !found {
			return nil, at
		}
	default:
		label, _, closed := strings.Cut(header[len("-----BEGIN "):], "-----")
		if !closed || !strings.Contains(label, "PRIVATE KEY") {
			return nil, at
		}
		at += len("-----BEGIN ") + len(label) + len("-----")
	}
	first, last := at, at
	for at < len(text) && at-last < longestGap {
		if rest := text[at:]; strings.HasPrefix(rest, "-----") || strings.HasPrefix(rest, "Private-MAC") {
			if last > first {
				lines = append(lines, lastLine(text, last, at)...)
			}
			break
		}
		if text[at] == '\\' && at+1 < len(text) && text[at+1] != '/' {
			at += 2
			continue
		}
		end := base64End(text, at)
		if end-at >= shortLine {
			sure := (end-at >= fullLine || text[at-1] == '\n' || strings.HasSuffix(text[:at], `\n`)) && Random(text[at:end])
			// Within a key, a line may be mostly zeros.
			sure = sure || last > first && end-at >= fullLine
			if lines = append(lines, Span{Start: at, End: end, Kind: KeyBlock, doubtful: !sure}); sure {
				last = end
			}
		}
		at = max(end, at+1)
	}
	for i := len(lines) - 2; i >= 0; i-- { // and so may the first
		lines[i].doubtful = lines[i].doubtful && (lines[i+1].doubtful || lines[i].End-lines[i].Start < fullLine)
	}
	return lines, at
}

// base64End is the end of a run of base64, in which JSON may have escaped the slashes.
func base64End(text string, at int) int {
	for at = runEnd(text, at, "+/="); strings.HasPrefix(text[at:], `\/`); {
		at = runEnd(text, at+1, "+/=")
	}
	return at
}

// lastLine finds the short line between a key's last full one and its end mark.
func lastLine(text string, from, to int) []Span {
	gap := strings.NewReplacer(`\n`, " \n", `\r`, "  ").Replace(text[from:to])
	if lineEnd := strings.LastIndexByte(gap, '\n'); lineEnd >= 0 {
		gap = gap[:lineEnd]
	}
	gap = strings.TrimRight(gap, " \t\r\n\\\"',")
	start := len(gap)
	for start > 0 && isWordByte(gap[start-1], "+/=") {
		start--
	}
	if len(gap)-start < 4 {
		return nil
	}
	return []Span{{Start: from + start, End: from + len(gap), Kind: KeyBlock}}
}

// joinLines makes one span of a key's lines that only line ends and indentation part.
func joinLines(text string, lines []Span) []Span {
	joined := lines[:0]
	for _, s := range lines {
		if last := len(joined) - 1; last >= 0 && s.Kind == KeyBlock && joined[last].Kind == KeyBlock && OnlyLineEnds(text[joined[last].End:s.Start]) {
			joined[last].End = s.End
		} else {
			joined = append(joined, s)
		}
	}
	return joined
}

// OnlyLineEnds reports whether text is nothing but white space, plain or escaped.
func OnlyLineEnds(text string) bool {
	for i := range len(text) {
		escaped := i > 0 && text[i-1] == '\\' && (text[i] == 'n' || text[i] == 'r')
		if !escaped && strings.IndexByte(" \t\r\n\\", text[i]) < 0 {
			return false
		}
	}
	return true
}

// readEncodedKey finds a whole private key block in base64, on one line or several.
func readEncodedKey(text string, at int) (found []Span, end int) {
	const labelled = 56 // characters that hold the longest label
	end = runEnd(text, at, "+/=")
	if end-at < labelled {
		return nil, end
	}
	if header, _ := base64.StdEncoding.DecodeString(text[at : at+labelled]); !strings.Contains(string(header), "PRIVATE KEY") {
		return nil, end
	}
	for width, line := end-at, end-at; line == width && strings.HasPrefix(text[end:], "\n"); {
		if line = runEnd(text, end+1, "+/=") - end - 1; line == 0 || line%4 != 0 {
			break
		}
		end += 1 + line
	}
	if end-at < 3*labelled {
		return nil, end
	}
	return []Span{{Start: at, End: end, Kind: KeyBlock}}, end
}
