// Package wire carries one request to a server and its reply back.
//
// HTTP and TLS are a third of a hook's size, and slow every start. So the hooks that run on every call
// are built with the tag "slim", which leaves them out: their [HTTP] has the program stop, from the
// same folder, make the request. No other package that they link may import net/http.
package wire

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"strings"
	"time"
)

// The HTTP methods and statuses that the clients tell apart.
const (
	Get   = "GET"
	Post  = "POST"
	Patch = "PATCH"

	OK              = 200
	Unauthorized    = 401
	Forbidden       = 403
	RequestTimeout  = 408
	Conflict        = 409
	TooLarge        = 413
	TooManyRequests = 429
	ServerError     = 500
)

// Why an exchange gave no reply.
var (
	ErrSilent   = errors.New("no answer in time")
	ErrTooLarge = errors.New("the reply is too large")
	ErrCutOff   = errors.New("the connection closed before a whole reply")
)

// Request is one HTTP request. Its body is JSON, unless a header says otherwise.
type Request struct {
	Method, URL    string
	Headers        map[string]string
	Body           []byte
	ConnectTimeout time.Duration
	Route
}

// Route is how a server is reached. The zero value goes straight there, and trusts the system's authorities.
type Route struct {
	Proxy  string // an http, https or socks5 URL
	CAFile string // a PEM file of further certificate authorities
}

// Reply is a server's whole answer, whatever its status.
type Reply struct {
	Status int
	Body   []byte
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
	return cause(ctx, talk())
}

// cause gives the plain reason why an exchange failed, where there is one.
func cause(ctx context.Context, err error) error {
	switch {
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
	detail := e.Detail
	if e.Status/100 == 3 {
		detail = "redirects are not followed, so set the final URL"
	}
	return strings.TrimSuffix(fmt.Sprintf("HTTP %d: %s", e.Status, detail), ": ")
}

// Status gives the HTTP status behind err, or 0.
func Status(err error) int {
	if failure, ok := errors.AsType[*StatusError](err); ok {
		return failure.Status
	}
	return 0
}

// Transient reports whether a request that failed with err may succeed as it is.
func Transient(err error) bool {
	status := Status(err)
	return err != nil && (status == 0 || status >= ServerError || status == RequestTimeout || status == TooManyRequests)
}

// Final reports whether the server refused a request for what it holds, so that sending it again
// is no use.
func Final(err error) bool {
	status := Status(err)
	return status/100 == 4 && status != Unauthorized && !Transient(err)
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
