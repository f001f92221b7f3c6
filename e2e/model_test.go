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

// call is a use of a tool. The zero value ends the turn.
type call struct {
	tool  string
	input object
}

func (c call) arguments() string {
	data, _ := json.Marshal(c.input)
	return string(data)
}

// model makes one call a turn, and then ends the turn. It speaks each host's API.
type model struct {
	mu    sync.Mutex
	calls []call
	turn  int
	heard string // the last request, which holds the whole conversation
}

func (m *model) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	var speak func(id string, c call) []object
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
	if strings.HasSuffix(r.URL.Path, "/chat/completions") {
		fmt.Fprint(w, "data: [DONE]\n\n")
	}
}

// next gives no call at the end of the script, or to a side request such as for a title.
func (m *model) next(body []byte) (id string, c call) {
	m.mu.Lock()
	defer m.mu.Unlock()
	var request struct{ Tools []json.RawMessage }
	if json.Unmarshal(body, &request) != nil || len(request.Tools) == 0 {
		return "side", call{}
	}
	if m.heard = string(body); m.turn < len(m.calls) {
		c = m.calls[m.turn]
	}
	m.turn++
	return fmt.Sprintf("call_%d", m.turn), c
}

func anthropic(id string, c call) []object {
	block, delta, stop := object{"type": "text", "text": ""}, object{"type": "text_delta", "text": "Done."}, "end_turn"
	if c.tool != "" {
		block = object{"type": "tool_use", "id": id, "name": c.tool, "input": object{}}
		delta, stop = object{"type": "input_json_delta", "partial_json": c.arguments()}, "tool_use"
	}
	usage := object{"input_tokens": 100, "output_tokens": 50}
	message := object{"id": "msg_" + id, "type": "message", "role": "assistant", "model": "m", "content": []any{}, "usage": usage}
	return []object{
		{"type": "message_start", "message": message},
		{"type": "content_block_start", "index": 0, "content_block": block},
		{"type": "content_block_delta", "index": 0, "delta": delta},
		{"type": "content_block_stop", "index": 0},
		{"type": "message_delta", "delta": object{"stop_reason": stop}, "usage": usage},
		{"type": "message_stop"},
	}
}

func responses(id string, c call) []object {
	item := object{"type": "message", "role": "assistant", "content": []object{{"type": "output_text", "text": "Done."}}}
	if c.tool != "" {
		item = object{"type": "function_call", "call_id": id, "name": c.tool, "arguments": c.arguments()}
	}
	usage := object{"input_tokens": 100, "output_tokens": 50, "total_tokens": 150}
	return []object{
		{"type": "response.created", "response": object{"id": "resp_" + id}},
		{"type": "response.output_item.done", "item": item},
		{"type": "response.completed", "response": object{"id": "resp_" + id, "usage": usage}},
	}
}

func gemini(id string, c call) []object {
	part := object{"text": "Done."}
	if c.tool != "" {
		part = object{"functionCall": object{"id": id, "name": c.tool, "args": c.input}}
	}
	return []object{{
		"candidates":    []object{{"index": 0, "finishReason": "STOP", "content": object{"role": "model", "parts": []object{part}}}},
		"usageMetadata": object{"promptTokenCount": 100, "candidatesTokenCount": 50, "totalTokenCount": 150},
	}}
}

func chatCompletions(id string, c call) []object {
	delta, stop := object{"role": "assistant", "content": "Done."}, "stop"
	if c.tool != "" {
		function := object{"name": c.tool, "arguments": c.arguments()}
		delta = object{"role": "assistant", "tool_calls": []object{{"index": 0, "id": id, "type": "function", "function": function}}}
		stop = "tool_calls"
	}
	return []object{{
		"id": id, "object": "chat.completion.chunk", "created": 1, "model": "m",
		"choices": []object{{"index": 0, "delta": delta, "finish_reason": stop}},
		"usage":   object{"prompt_tokens": 100, "completion_tokens": 50, "total_tokens": 150},
	}}
}
