//go:build e2e && linux

package e2e

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"
)

type object = map[string]any

// model asks for one shell command a turn, and then ends the turn. It speaks each host's API.
type model struct {
	mu       sync.Mutex
	commands []string
	turn     int
	heard    string // the last request, which holds the whole conversation
}

func (m *model) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	var speak func(id, command string) []object
	switch path := r.URL.Path; {
	case strings.HasSuffix(path, "/v1/messages"):
		speak = anthropic
	case strings.HasSuffix(path, "/responses"):
		speak = responses
	case strings.HasSuffix(path, ":streamGenerateContent"):
		speak = gemini
	case strings.HasSuffix(path, "/chat/completions"):
		speak = chatCompletions
	default:
		http.NotFound(w, r)
		return
	}
	w.Header().Set("Content-Type", "text/event-stream")
	for _, event := range speak(m.next(body)) {
		data, _ := json.Marshal(event)
		if kind, ok := event["type"]; ok {
			fmt.Fprintf(w, "event: %s\n", kind)
		}
		fmt.Fprintf(w, "data: %s\n\n", data)
	}
}

// next gives no command at the end of the script, or to a side request such as for a title.
func (m *model) next(body []byte) (id, command string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	var request struct{ Tools []json.RawMessage }
	if json.Unmarshal(body, &request) != nil || len(request.Tools) == 0 {
		return "side", ""
	}
	if m.heard = string(body); m.turn < len(m.commands) {
		command = m.commands[m.turn]
	}
	m.turn++
	return fmt.Sprintf("call_%d", m.turn), command
}

func arguments(name, value string) string {
	data, _ := json.Marshal(object{name: value})
	return string(data)
}

func anthropic(id, command string) []object {
	block, delta, stop := object{"type": "text", "text": ""}, object{"type": "text_delta", "text": "Done."}, "end_turn"
	if command != "" {
		block = object{"type": "tool_use", "id": id, "name": "Bash", "input": object{}}
		delta, stop = object{"type": "input_json_delta", "partial_json": arguments("command", command)}, "tool_use"
	}
	usage := object{"input_tokens": 100, "output_tokens": 50}
	return []object{
		{"type": "message_start", "message": object{"id": "msg_" + id, "type": "message", "role": "assistant", "model": "m", "content": []any{}, "usage": usage}},
		{"type": "content_block_start", "index": 0, "content_block": block},
		{"type": "content_block_delta", "index": 0, "delta": delta},
		{"type": "content_block_stop", "index": 0},
		{"type": "message_delta", "delta": object{"stop_reason": stop}, "usage": usage},
		{"type": "message_stop"},
	}
}

func responses(id, command string) []object {
	item := object{"type": "message", "role": "assistant", "content": []object{{"type": "output_text", "text": "Done."}}}
	if command != "" {
		item = object{"type": "function_call", "call_id": id, "name": "exec_command", "arguments": arguments("cmd", command)}
	}
	usage := object{"input_tokens": 100, "output_tokens": 50, "total_tokens": 150}
	return []object{
		{"type": "response.created", "response": object{"id": "resp_" + id}},
		{"type": "response.output_item.done", "item": item},
		{"type": "response.completed", "response": object{"id": "resp_" + id, "usage": usage}},
	}
}

func gemini(id, command string) []object {
	part := object{"text": "Done."}
	if command != "" {
		part = object{"functionCall": object{"id": id, "name": "run_shell_command", "args": object{"command": command}}}
	}
	return []object{{
		"candidates":    []object{{"index": 0, "finishReason": "STOP", "content": object{"role": "model", "parts": []object{part}}}},
		"usageMetadata": object{"promptTokenCount": 100, "candidatesTokenCount": 50, "totalTokenCount": 150},
	}}
}

func chatCompletions(id, command string) []object {
	delta, stop := object{"role": "assistant", "content": "Done."}, "stop"
	if command != "" {
		function := object{"name": "Bash", "arguments": arguments("command", command)}
		delta = object{"role": "assistant", "tool_calls": []object{{"index": 0, "id": id, "type": "function", "function": function}}}
		stop = "tool_calls"
	}
	return []object{{"id": id, "object": "chat.completion.chunk", "model": "m", "choices": []object{{"index": 0, "delta": delta, "finish_reason": stop}}}}
}
