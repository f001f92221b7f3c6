package ahp

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/belay-hooks/belay/internal/base/wire"
)

// EventID derives an event's id from its other fields, as the gateway's own adapters do.
func EventID(e CanonicalEvent) string {
	var parts []string
	switch {
	case e.SourceFramework == openClaw && e.ApprovalID != "":
		parts = []string{e.ApprovalID, e.EventSubtype}
	case e.SourceFramework == openClaw && e.RunID != "" && e.SourceSeq != nil:
		parts = []string{e.RunID, strconv.Itoa(*e.SourceSeq), e.EventSubtype}
	default:
		canonical := []byte("{}")
		if len(e.Payload) > 0 {
			canonical = appendCanonical(nil, wire.Decode(e.Payload))
		}
		parts = []string{e.SessionID, e.EventSubtype, e.OccurredAt, digest(canonical)[:16]}
	}
	return digest([]byte(e.SourceFramework + ":" + strings.Join(parts, ":")))[:24]
}

func digest(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:])
}

const (
	hintShell       = "shell_execution"
	hintDestructive = "destructive_pattern"
)

// RiskHints gives the hints that drive [Fallback]. The result is never nil.
func RiskHints(tool, command string) []string {
	hints := []string{}
	switch strings.ToLower(tool) {
	case "bash", "shell", "exec", "sudo":
		hints = append(hints, hintShell)
	}
	if lower := strings.ToLower(command); strings.Contains(lower, "rm ") || strings.Contains(lower, "sudo") {
		hints = append(hints, hintDestructive)
	}
	return hints
}

// ContentOrigin tells whose text a tool handles: "external", "user" or "unknown". The gateway is
// more suspicious of instructions in external text.
func ContentOrigin(tool string, payload json.RawMessage) string {
	fields, _ := wire.Decode(payload).(map[string]any)
	text := func(key string) string {
		if fields[key] == nil {
			return ""
		}
		return fmt.Sprint(fields[key])
	}
	return origin(tool, text("command"), cmp.Or(text("file_path"), text("path")))
}

func origin(tool, command, path string) string {
	var external bool
	switch strings.ToLower(tool) {
	case "http_request", "web_fetch", "fetch", "web_search", "mcp__fetch__fetch":
		external = true
	case "read_file", "write_file", "edit_file", "read", "write", "edit", "grep", "glob":
		external = strings.HasPrefix(path, "/tmp/") || strings.HasPrefix(path, "/var/tmp/")
	case "bash", "shell", "terminal", "command", "exec":
		command = strings.ToLower(command)
		external = hasWord(command, "curl") || hasWord(command, "wget") ||
			strings.Contains(command, "http://") || strings.Contains(command, "https://")
	default:
		return "unknown"
	}
	if external {
		return "external"
	}
	return "user"
}

// hasWord finds word between word edges, in any script.
func hasWord(text, word string) bool {
	inWord := func(r rune, _ int) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsNumber(r) }
	for from := 0; ; {
		i := strings.Index(text[from:], word)
		if i < 0 {
			return false
		}
		start := from + i
		from = start + len(word)
		if !inWord(utf8.DecodeLastRuneInString(text[:start])) && !inWord(utf8.DecodeRuneInString(text[from:])) {
			return true
		}
	}
}
