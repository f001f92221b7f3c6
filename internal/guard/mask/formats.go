package mask

import (
	"path/filepath"
	"strconv"
	"strings"

	"github.com/belay-hooks/belay/internal/base/dotenv"
	"github.com/belay-hooks/belay/internal/base/words"
	"github.com/belay-hooks/belay/internal/host/dialect"
)

// pairsIn reads a secret file of any of the usual formats. What it cannot read, it passes over.
func pairsIn(file, text string) []pair {
	name, text := strings.ToLower(filepath.Base(file)), strings.TrimSpace(text)
	if !strings.Contains(text, "\n") {
		text = strings.ReplaceAll(text, "\r", "\n")
	}
	switch {
	case text == "" || strings.Contains(text, "\x00"):
		return nil
	case words.Fits(".env* *.env .dev.vars", name):
		return envPairs(text)
	case text[0] == '{' || strings.HasSuffix(name, ".json"):
		return jsonPairs(text)
	case strings.HasSuffix(name, "netrc"):
		return netrcPairs(text)
	case strings.Contains(name, "pgpass"):
		return pgpassPairs(text)
	case strings.HasSuffix(name, ".csv"):
		return tablePairs(text)
	case strings.HasPrefix(text, "-----BEGIN ") || strings.HasSuffix(name, ".pem") || strings.HasPrefix(text, "PuTTY"):
		return nil // a key is found by its shape, and a certificate is no secret
	case !strings.ContainsAny(strings.TrimRight(text, "="), "\n=:"):
		return []pair{{"secret", text}}
	}
	return settingPairs(text)
}

// settingPairs reads a file line by line. The lines of a block or a list go by the name above them.
func settingPairs(text string) (pairs []pair) {
	above := bare
	for line := range strings.Lines(text) {
		for _, p := range linePairs(line) {
			switch {
			case p.name == bare:
				p = pair{above, strings.Trim(p.text, `"',`)}
			case strings.Trim(p.text, `|>+-["'`) == "":
				above = p.name
			default:
				above = bare
			}
			pairs = append(pairs, p)
		}
	}
	return pairs
}

// envPairs also reads the lines that are commented out, since an old key often still works.
func envPairs(text string) []pair {
	variables, malformed := dotenv.Parse([]byte(text))
	var pairs []pair
	for _, v := range variables {
		pairs = append(pairs, pair{v.Name, v.Value})
		// Loaders differ in what they make of a backslash, a backtick, a semicolon or a hash sign.
		if strings.Contains(v.Value, `\`) && !strings.Contains(v.Value, `\n`) {
			pairs = append(pairs, pair{v.Name, strings.NewReplacer(`\\`, `\`, `\`, "").Replace(v.Value)})
		}
		if inner := strings.Trim(v.Value, "`;"); inner != v.Value {
			pairs = append(pairs, pair{v.Name, inner})
		}
		if start, _, cut := strings.Cut(v.Value, "#"); cut && len(start) >= 12 {
			pairs = append(pairs, pair{v.Name, start})
		}
	}
	number := 0
	for line := range strings.Lines(text) {
		number++
		if len(malformed) > 0 && malformed[0] == number {
			malformed = malformed[1:]
		} else if !strings.HasPrefix(strings.TrimSpace(line), "#") || !strings.Contains(line, "=") {
			continue
		}
		pairs = append(pairs, linePairs(line)...)
	}
	return pairs
}

// linePairs reads a line of INI, TOML, YAML, XML or Java properties, or one that is a bare URL or token.
func linePairs(line string) []pair {
	line = strings.TrimSpace(line)
	comment := strings.HasPrefix(line, "#") || strings.HasPrefix(line, ";")
	line = strings.TrimPrefix(strings.TrimLeft(line, "#;- \t"), "export ")
	if element, ok := strings.CutPrefix(line, "<"); ok {
		name, rest, _ := strings.Cut(element, ">")
		text, _, _ := strings.Cut(rest, "</")
		return []pair{{name, text}}
	}
	end := strings.IndexByte(strings.TrimRight(line, "="), '=')
	if colon := strings.Index(strings.ReplaceAll(line, "\t", " "), ": "); colon >= 0 && (end < 0 || colon < end) {
		end = colon
	} else if end < 0 && !comment && !strings.Contains(line, "://") {
		end = strings.IndexByte(line, ':')
	}
	switch scheme := strings.Index(line, "://"); {
	case comment && end < 0:
		return nil
	case scheme >= 0 && (end < 0 || scheme < end):
		return []pair{{"a URL", line}}
	case end < 0 && !strings.ContainsAny(line, " :["):
		return []pair{{bare, line}}
	case end < 0:
		return nil
	}
	name := strings.Trim(line[:end], " \t\"'")
	name = name[strings.LastIndexByte(name, ':')+1:] // npm puts the registry first
	if comment && strings.Contains(name, " ") {
		return nil
	}
	return []pair{{name, unquoted(strings.TrimSpace(line[end+1:]))}}
}

// bare is the name of a line that has none. It counts only in a file that is meant for secrets.
const bare = "value"

func unquoted(text string) string {
	if strings.HasPrefix(text, `"""`) || strings.HasPrefix(text, "'''") {
		return strings.Trim(text, text[:1])
	}
	if quoted, err := strconv.QuotedPrefix(text); err == nil {
		text, _ = strconv.Unquote(quoted)
		return text
	}
	if text != "" && (text[0] == '\'' || text[0] == '"') {
		quote := text[:1] // which YAML doubles within the value
		inner, _, _ := strings.Cut(strings.ReplaceAll(text[1:], quote+quote, "\x00"), quote)
		return strings.ReplaceAll(inner, "\x00", quote)
	}
	text, _, _ = strings.Cut(text, " #")
	return text
}

func jsonPairs(text string) (pairs []pair) {
	for s := range dialect.Strings([]byte(text)) {
		pairs = append(pairs, pair{s.Name, s.Text})
	}
	return pairs
}

func netrcPairs(text string) (pairs []pair) {
	fields, name := strings.Fields(text), "password"
	for i := 1; i < len(fields); i++ {
		switch fields[i-1] {
		case "machine":
			name = fields[i] + " password"
		case "password":
			pairs = append(pairs, pair{name, unquoted(fields[i])})
		}
	}
	return pairs
}

func pgpassPairs(text string) (pairs []pair) {
	for line := range strings.Lines(text) {
		if fields := strings.SplitN(line, ":", 5); len(fields) == 5 && line[0] != '#' {
			pairs = append(pairs, pair{"password", strings.NewReplacer(`\\`, `\`, `\:`, ":").Replace(fields[4])})
		}
	}
	return pairs
}

// tablePairs reads the table in which a cloud's console hands out a new key.
func tablePairs(text string) (pairs []pair) {
	var names []string
	for row := range strings.Lines(strings.NewReplacer(";", ",", "\t", ",").Replace(text)) {
		cells := strings.Split(row, ",")
		if names == nil && mayBeSecret(row) { // a title may stand above the header
			names = cells
			continue
		}
		for i, cell := range cells[:min(len(cells), len(names))] {
			pairs = append(pairs, pair{unquoted(strings.TrimSpace(names[i])), unquoted(cell)})
		}
	}
	return pairs
}
