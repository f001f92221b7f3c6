package a3s

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"log"
	"strconv"
	"time"

	"github.com/belay-hooks/belay/event"
	"github.com/belay-hooks/belay/internal/app/bridge"
	"github.com/belay-hooks/belay/internal/base/fields"
	"github.com/belay-hooks/belay/internal/base/files"
	"github.com/belay-hooks/belay/internal/base/version"
	"github.com/belay-hooks/belay/internal/base/words"
	"github.com/belay-hooks/belay/internal/host/hold"
)

const (
	// deadline stays below the 10 s after which a3s-code lets an action run unanswered.
	deadline = 8 * time.Second
	// beatGap thins out idle and heartbeat events.
	beatGap = 2 * time.Second

	codeParse, codeRequest, codeMethod, codeParams = -32700, -32600, -32601, -32602
)

type response struct {
	Version string          `json:"jsonrpc"`
	ID      json.RawMessage `json:"id"`
	Result  any             `json:"result,omitempty"`
	Error   *rpcError       `json:"error,omitempty"`
}

type rpcError struct {
	Code    int    `json:"code"`
	Message string `json:"message"`
}

// pending waits for a value that is being worked out.
type pending[T any] func() T

func ready[T any](value T) pending[T] { return func() T { return value } }

func failure(id json.RawMessage, code int, message string) pending[*response] {
	return ready(&response{Version: "2.0", ID: id, Error: &rpcError{code, message}})
}

// take starts on one line. It waits for nothing, since the host's clock runs for the lines behind it.
func (h *harness) take(ctx context.Context, l line) {
	text := bytes.TrimSpace(files.TrimBOM(l.text))
	if len(text) == 0 && !l.cut {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, deadline)
	var answers []pending[*response]
	var batch []json.RawMessage
	switch {
	case l.cut:
		answers = append(answers, h.oversized(ctx, text))
	case text[0] == '[' && json.Unmarshal(text, &batch) == nil && len(batch) > 0:
		for _, message := range batch {
			answers = append(answers, h.message(ctx, message))
		}
	default:
		answers = append(answers, h.message(ctx, text))
	}
	h.messages.Go(func() {
		defer cancel()
		var replies []*response
		for _, answer := range answers {
			if reply := answer(); reply != nil {
				replies = append(replies, reply)
			}
		}
		switch {
		case len(replies) == 0:
		case len(batch) > 0:
			h.write(replies)
		default:
			h.write(replies[0])
		}
	})
}

// message gives nil for a notification.
func (h *harness) message(ctx context.Context, text []byte) pending[*response] {
	in := fields.Parse(text)
	if err := in.Err(); err != nil && !json.Valid(text) {
		return failure(nil, codeParse, err.Error())
	}
	id, method := in.Raw("id"), in.Need("method")
	if err := in.Err(); err != nil {
		return failure(id, codeRequest, err.Error())
	}
	var result pending[any]
	var refusal *rpcError
	switch method {
	case "ahp/handshake":
		result = ready[any](handshake())
	case "ahp/event":
		result = h.event(ctx, in.Raw("params"))
	case "ahp/batch":
		result, refusal = h.batch(ctx, in.Object("params"))
	case "ahp/query":
		result = ready(reply(event.Call{}, event.Verdict{}))
	default:
		refusal = &rpcError{codeMethod, "unknown method " + strconv.Quote(words.Cut(method, 100))}
	}
	return func() *response {
		r := &response{Version: "2.0", ID: id, Error: refusal}
		if refusal == nil {
			r.Result = result()
		}
		if id == nil {
			return nil
		}
		return r
	}
}

// event answers an unreadable event with a block, not an error, on which a3s-code would go ahead.
func (h *harness) event(ctx context.Context, params []byte) pending[any] {
	call, known := h.normalize(params)
	if known && (Adapter{}).Blocking(call.Native) {
		return h.decide(ctx, call)
	}
	if known && h.due(call.Native) {
		h.record(ctx, call)
	}
	return ready(reply(event.Call{}, event.Verdict{}))
}

// record takes in an event that needs no verdict, after those before it.
func (h *harness) record(ctx context.Context, call event.Call) {
	earlier, done := h.recorded, make(chan struct{})
	h.recorded = done
	h.events.Go(func() {
		defer close(done)
		<-earlier
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), deadline) // it outlasts the reply
		defer cancel()
		bridge.Record(ctx, h.pipeline, Adapter{}, call)
	})
}

// normalize gives an event that names no folder, as a result does not, that of its session's last call.
func (h *harness) normalize(params []byte) (call event.Call, known bool) {
	if !bridge.Survive(func() { call, known = normalize(params) }) {
		return unreadable("internal error; report this as a bug in Belay"), true
	}
	const maxSessions = 1000
	if _, seen := h.folders[call.Session]; !seen && call.Workspace != "" && len(h.folders) >= maxSessions {
		clear(h.folders) // each session's next call names its folder again
	}
	if call.Workspace != "" {
		h.folders[call.Session] = call.Workspace
	}
	return inFolder(call, h.folders[call.Session]), known
}

// unreadable is a tool call that will be refused for this cause.
func unreadable(cause string) event.Call {
	call, _ := Adapter{}.Normalize(nil)
	call.Fault = cause
	return call
}

// decide judges a call in the light of the results before it, unless those take too long.
func (h *harness) decide(ctx context.Context, call event.Call) pending[any] {
	earlier, result := h.recorded, make(chan any, 1)
	h.events.Go(func() {
		select {
		case <-earlier:
		case <-time.After(deadline / 4):
		}
		v := bridge.Decide(ctx, h.pipeline, Adapter{}, call)
		if v.Decision == event.Warn { // the reason of an allow is shown to nobody
			log.Print(hold.Text(v))
		}
		result <- reply(call, v)
	})
	return func() any { return <-result }
}

func (h *harness) due(native string) bool {
	if native != "idle" && native != "heartbeat" {
		return true
	}
	if time.Since(h.lastBeat[native]) < beatGap {
		return false
	}
	h.lastBeat[native] = time.Now()
	return true
}

func (h *harness) batch(ctx context.Context, params fields.Object) (pending[any], *rpcError) {
	if !params.IsList("events") {
		return nil, &rpcError{codeParams, "params.events must be a list"}
	}
	list, n := params.List("events")
	results := make([]pending[any], n)
	for i := range results {
		results[i] = h.event(ctx, list.Raw(strconv.Itoa(i)))
	}
	return func() any {
		decisions := make([]any, n)
		for i, result := range results {
			decisions[i] = result()
		}
		return map[string]any{"decisions": decisions}
	}, nil
}

// oversized blocks a request that is too long to read, if its start gives away its id.
func (h *harness) oversized(ctx context.Context, start []byte) pending[*response] {
	cause := fmt.Sprintf("the message is longer than %d MiB", maxLine>>20)
	id := leadingID(start)
	if id == nil {
		return failure(nil, codeRequest, cause)
	}
	result := h.decide(ctx, unreadable(cause))
	return func() *response { return &response{Version: "2.0", ID: id, Result: result()} }
}

func leadingID(start []byte) json.RawMessage {
	decoder := json.NewDecoder(bytes.NewReader(start))
	if open, _ := decoder.Token(); open != json.Delim('{') {
		return nil
	}
	for {
		var value json.RawMessage
		name, err := decoder.Token()
		if err != nil || decoder.Decode(&value) != nil {
			return nil
		}
		if name == "id" {
			return value
		}
	}
}

func reply(call event.Call, v event.Verdict) any {
	return json.RawMessage(Adapter{}.Reply(call, v).Stdout)
}

func handshake() any {
	type info struct {
		Name         string   `json:"name"`
		Version      string   `json:"version"`
		Capabilities []string `json:"capabilities"`
	}
	capabilities := []string{"session", "batch"}
	for _, e := range events {
		capabilities = append(capabilities, e.name)
	}
	return struct {
		Protocol string `json:"protocol_version"`
		Harness  info   `json:"harness_info"`
	}{"2.0", info{"belay", version.Number, capabilities}}
}
