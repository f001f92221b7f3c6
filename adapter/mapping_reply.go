package adapter

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/belay-hooks/belay/event"
	"github.com/belay-hooks/belay/internal/base/fields"
	"github.com/belay-hooks/belay/internal/base/words"
	"github.com/belay-hooks/belay/internal/host/dialect"
	"github.com/belay-hooks/belay/internal/host/hold"
)

// replyTemplate is how a framework is told one decision.
type replyTemplate struct {
	exit           int
	stdout, stderr string
	json           map[string]any // any shape that the framework wants
}

var placeholders = [...]string{"{message}", "{decision}", "{rule}", "{id}", "{event}"}

func (m *mapping) Reply(call event.Call, v event.Verdict) Reply {
	call.Native = cmp.Or(call.Native, m.events[0].name)
	if !m.Blocking(call.Native) {
		if v.Decision == event.Allow {
			return Reply{}
		}
		v.Decision = event.Warn
		return stderrNotice(call, Message(v))
	}
	if v.Rewrite != nil && v.Decision != event.Deny {
		v = dialect.Unrewritable(v)
	}
	answer, message := v.Decision, Message(v)
	template, given := m.replies[answer]
	switch {
	case answer == event.Ask && given && call.CanAsk:
		message = hold.Text(v)
	case answer == event.Ask:
		answer, template = event.Deny, m.replies[event.Deny]
	case answer == event.Warn && !given:
		answer, template = event.Allow, m.replies[event.Allow]
		template.stderr = "{message}"
	}
	return template.fill(strings.NewReplacer("{message}", message, "{decision}", answer.String(),
		"{rule}", words.Plain(v.Rule), "{id}", words.Plain(call.ID), "{event}", call.Native))
}

func (t replyTemplate) fill(values *strings.Replacer) Reply {
	line := func(text string) string {
		if text = values.Replace(text); text != "" && !strings.HasSuffix(text, "\n") {
			text += "\n"
		}
		return text
	}
	reply := Reply{Stdout: line(t.stdout), Stderr: line(t.stderr), Exit: t.exit}
	if t.json != nil {
		reply.Stdout = string(fields.Encode(mapStrings(t.json, values.Replace)))
	}
	return reply
}

// mapStrings copies a TOML value with f applied to each string in it. Filling in a template
// before it is encoded is what keeps a message from breaking out of its quotes.
func mapStrings(value any, f func(string) string) any {
	switch value := value.(type) {
	case string:
		return f(value)
	case []any:
		return mapList(value, f)
	case []map[string]any:
		return mapList(value, f)
	case map[string]any:
		table := make(map[string]any, len(value))
		for key, item := range value {
			table[key] = mapStrings(item, f)
		}
		return table
	}
	return value
}

func mapList[T any](list []T, f func(string) string) []any {
	mapped := make([]any, len(list))
	for i, item := range list {
		mapped[i] = mapStrings(item, f)
	}
	return mapped
}

// checkPlaceholders finds a word in braces that would be printed as it stands.
func checkPlaceholders(text string) error {
	for _, part := range strings.Split(text, "{")[1:] {
		word, _, closed := strings.Cut(part, "}")
		isWord := closed && word != "" && strings.Trim(word, "abcdefghijklmnopqrstuvwxyz_") == ""
		if word = "{" + word + "}"; isWord && !slices.Contains(placeholders[:], word) {
			return fmt.Errorf("unknown placeholder %s%s: use %s", word, words.Hint(word, placeholders[:]), strings.Join(placeholders[:], ", "))
		}
	}
	return nil
}
