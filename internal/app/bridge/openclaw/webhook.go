package openclaw

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"log"
	"mime"
	"net"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/belay-hooks/belay/event"
	"github.com/belay-hooks/belay/internal/app/bridge"
	"github.com/belay-hooks/belay/internal/base/fields"
)

// WebhookPath is where events are posted.
const WebhookPath = "/webhook/openclaw"

const (
	maxBody = 1 << 20
	maxSkew = 300 // seconds
)

// Webhook receives OpenClaw's events over HTTP and answers each with a decision.
type Webhook struct {
	Pipeline  bridge.Pipeline
	Token     string // required
	Secret    string // if set, requests must be signed with it
	Workspace string
	Log       *log.Logger

	seen replays
}

// Serve answers on listener until ctx ends, and then finishes the requests in progress.
func (w *Webhook) Serve(ctx context.Context, listener net.Listener) error {
	work, stopWork := bridge.Linger(ctx, bridge.Grace)
	defer stopWork()
	mux := http.NewServeMux()
	mux.HandleFunc("POST "+WebhookPath, func(out http.ResponseWriter, r *http.Request) {
		// Not the request's context: a sender that gives up and tries again gets this same answer.
		result := w.answer(work, r)
		out.Header().Set("Content-Type", "application/json")
		out.WriteHeader(result.status)
		_, _ = io.WriteString(out, result.body) // the sender has gone
	})
	server := &http.Server{
		Handler: mux, ErrorLog: w.Log, MaxHeaderBytes: 16 << 10,
		ReadHeaderTimeout: 10 * time.Second, ReadTimeout: 30 * time.Second, IdleTimeout: time.Minute,
	}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	patience, stopWaiting := bridge.Linger(work, time.Second)
	defer stopWaiting()
	if server.Shutdown(patience) != nil {
		return server.Close()
	}
	return nil
}

type result struct {
	status int
	body   string
}

func rejection(status int, class, cause string) result {
	return result{status, string(fields.Encode(struct {
		Error string `json:"error"`
		Class string `json:"failure_class,omitempty"`
	}{cause, class}))}
}

func (w *Webhook) answer(ctx context.Context, r *http.Request) result {
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	if w.Token == "" || !strings.EqualFold(scheme, "Bearer") || !same(token, w.Token) {
		return rejection(http.StatusUnauthorized, "auth_invalid_token", "the bearer token is missing or wrong")
	}
	if media, _, _ := mime.ParseMediaType(r.Header.Get("Content-Type")); media != "application/json" {
		return rejection(http.StatusUnsupportedMediaType, "input_invalid", "Content-Type must be application/json")
	}
	body, err := io.ReadAll(io.LimitReader(r.Body, maxBody+1))
	switch {
	case err != nil:
		return rejection(http.StatusBadRequest, "input_invalid", "the body was cut short")
	case len(body) > maxBody:
		return rejection(http.StatusRequestEntityTooLarge, "input_invalid", fmt.Sprintf("the body exceeds %d bytes", maxBody))
	}
	signature, refused := w.verify(r.Header, body)
	if refused != nil {
		return *refused
	}

	a := Adapter{Workspace: w.Workspace}
	in := fields.Parse(body)
	key := in.String("idempotencyKey")
	call, known := a.Normalize(body)
	if in.Err() == nil && !known {
		return rejection(http.StatusUnprocessableEntity, "", "unknown event type")
	}
	if err := complete(in, call); err != nil {
		return rejection(http.StatusBadRequest, "input_invalid", err.Error())
	}
	judge := func() result {
		var v event.Verdict
		if a.Blocking(call.Native) {
			v = bridge.Decide(ctx, w.Pipeline, a, call)
		} else {
			bridge.Record(ctx, w.Pipeline, a, call)
		}
		return result{http.StatusOK, a.Reply(call, v).Stdout}
	}
	switch {
	case key != "":
		return w.seen.once("key "+key, body, judge)
	case signature != "":
		return w.seen.once("signature "+signature, body, judge)
	}
	return judge()
}

// verify gives the request's signature, which is empty where none is demanded.
func (w *Webhook) verify(header http.Header, body []byte) (string, *result) {
	if w.Secret == "" {
		return "", nil
	}
	stamp := header.Get("X-AHP-Timestamp")
	sent, err := strconv.ParseInt(stamp, 10, 64)
	if now := time.Now().Unix(); err != nil || sent < now-maxSkew || sent > now+maxSkew {
		return "", new(rejection(http.StatusUnauthorized, "auth_timestamp_expired",
			fmt.Sprintf("X-AHP-Timestamp must be Unix seconds within %d of now", maxSkew)))
	}
	mac := hmac.New(sha256.New, []byte(w.Secret))
	mac.Write([]byte(stamp + "."))
	mac.Write(body)
	signature := "v1=" + hex.EncodeToString(mac.Sum(nil))
	if !same(header.Get("X-AHP-Signature"), signature) {
		return "", new(rejection(http.StatusUnauthorized, "auth_invalid_signature", "X-AHP-Signature is missing or wrong"))
	}
	return signature, nil
}

// complete checks for the fields that a webhook's body must have.
func complete(in fields.Object, call event.Call) error {
	switch {
	case in.Err() != nil:
		return in.Err()
	case call.Fault != "":
		return errors.New(call.Fault)
	case call.Session == "":
		return errors.New("sessionKey is missing")
	case strings.HasPrefix(call.Native, "chat:") && (call.Turn == "" || call.Meta["source_seq"] == ""):
		return errors.New("a chat event needs runId and sourceSeq")
	}
	return nil
}

// same compares in a time that tells nothing of a secret, not even its length.
func same(a, b string) bool {
	x, y := sha256.Sum256([]byte(a)), sha256.Sum256([]byte(b))
	return hmac.Equal(x[:], y[:])
}
