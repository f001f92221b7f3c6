// Package wire carries one request to a remote guard and its reply back.
//
// It speaks HTTP over a connection of its own in place of an [http.Client]. That keeps the
// client's machinery out of the hooks, and leaves no way to follow a redirect or to obey a proxy
// that a repository named in the environment: a key goes to the configured server alone.
package wire

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"time"

	"github.com/belay-hooks/belay/internal/version"
)

// MaxReply is the size of the largest reply that is read.
const MaxReply = 10 << 20

// Why an exchange gave no reply.
var (
	ErrSilent   = errors.New("no answer in time")
	ErrTooLarge = errors.New("the reply is too large")
	ErrCutOff   = errors.New("the connection closed before a whole reply")
)

// Request is one HTTP request with a JSON body, or none.
type Request struct {
	Method, URL string
	// Header and Credential authenticate it, unless Credential is empty.
	Header, Credential string
	Body               []byte
	ConnectTimeout     time.Duration
}

// Reply is a server's whole answer, whatever its status.
type Reply struct {
	Status int
	Body   []byte
}

// HTTP sends r and reads the reply.
func HTTP(ctx context.Context, r Request) (Reply, error) {
	req, err := http.NewRequest(r.Method, r.URL, bytes.NewReader(r.Body))
	if err != nil {
		return Reply{}, errors.New("the guard's URL is not valid")
	}
	req.Close = true
	req.Header.Set("Content-Type", "application/json")
	req.Header.Set("User-Agent", "belay/"+version.Number)
	if r.Credential != "" {
		req.Header.Set(r.Header, r.Credential)
	}
	conn, err := dial(ctx, req.URL, r.ConnectTimeout)
	if err != nil {
		return Reply{}, err
	}
	var reply Reply
	err = Converse(ctx, conn, func() error {
		// A server may refuse a request before it has read it all, so its answer comes first.
		sent := req.Write(conn)
		if reply, err = readReply(conn, req); err != nil {
			return cmp.Or(sent, err)
		}
		return nil
	})
	return reply, err
}

func dial(ctx context.Context, u *url.URL, timeout time.Duration) (net.Conn, error) {
	port := "80"
	if u.Scheme == "https" {
		port = "443"
	}
	conn, err := Dial(ctx, "tcp", net.JoinHostPort(u.Hostname(), cmp.Or(u.Port(), port)), timeout)
	if err == nil && u.Scheme == "https" {
		conn = tls.Client(conn, &tls.Config{ServerName: u.Hostname()})
	}
	return conn, err
}

func readReply(conn net.Conn, req *http.Request) (Reply, error) {
	const maxHeaders = 1 << 20
	in := bufio.NewReader(io.LimitReader(conn, MaxReply+maxHeaders))
	for {
		resp, err := http.ReadResponse(in, req)
		if err != nil {
			return Reply{}, err
		}
		if resp.StatusCode < http.StatusOK {
			continue
		}
		defer resp.Body.Close()
		if resp.ContentLength > MaxReply {
			return Reply{}, errors.Join(ErrTooLarge, conn.Close())
		}
		body, err := io.ReadAll(io.LimitReader(resp.Body, MaxReply+1))
		if len(body) > MaxReply {
			return Reply{}, errors.Join(ErrTooLarge, conn.Close())
		}
		return Reply{resp.StatusCode, body}, err
	}
}

// Dial connects. A timeout of 0 leaves the limit to ctx.
func Dial(ctx context.Context, network, address string, timeout time.Duration) (net.Conn, error) {
	conn, err := (&net.Dialer{Timeout: timeout}).DialContext(ctx, network, address)
	if late, ok := errors.AsType[net.Error](err); ok && late.Timeout() {
		return nil, fmt.Errorf("connect to %s: %w", address, ErrSilent)
	}
	return conn, err
}

// Converse runs talk, which uses conn, until it ends or ctx does. Then it closes conn.
func Converse(ctx context.Context, conn net.Conn, talk func() error) error {
	defer conn.Close()
	defer context.AfterFunc(ctx, func() { _ = conn.SetDeadline(time.Unix(1, 0)) })()
	switch err := talk(); {
	case err != nil && ctx.Err() != nil:
		return ErrSilent
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		return ErrCutOff
	default:
		return err
	}
}

// StatusError is an HTTP answer that says that the request failed.
type StatusError struct {
	Status int
	Detail string // the server's own words, if any
}

func (e *StatusError) Error() string {
	text := fmt.Sprintf("HTTP %d %s", e.Status, http.StatusText(e.Status))
	if e.Status/100 == 3 {
		return text + ": redirects are not followed, so set the final URL"
	}
	if e.Detail != "" {
		text += ": " + e.Detail
	}
	return text
}

// Status gives the HTTP status behind err, or 0.
func Status(err error) int {
	if failure, ok := errors.AsType[*StatusError](err); ok {
		return failure.Status
	}
	return 0
}

// Pause waits for d, and reports false if ctx ended first.
func Pause(ctx context.Context, d time.Duration) bool {
	select {
	case <-time.After(d):
		return true
	case <-ctx.Done():
		return false
	}
}

// JSON encodes a value that cannot fail to encode, with "<", ">" and "&" left as they are.
func JSON(value any) json.RawMessage {
	var out bytes.Buffer
	enc := json.NewEncoder(&out)
	enc.SetEscapeHTML(false)
	if err := enc.Encode(value); err != nil {
		panic(err)
	}
	return bytes.TrimSuffix(out.Bytes(), []byte("\n"))
}
