//go:build !slim

package wire

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"io"
	"net"
	"net/http"
	"net/url"
	"time"

	"github.com/belay-hooks/belay/internal/base/version"
)

const maxReply = 10 << 20

// HTTP sends r over a connection of its own and reads the reply. With no [http.Client] there is
// nothing to follow a redirect, or to obey a proxy that a repository named in the environment.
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
	in := bufio.NewReader(io.LimitReader(conn, maxReply+maxHeaders))
	for {
		resp, err := http.ReadResponse(in, req)
		if err != nil {
			return Reply{}, err
		}
		if resp.StatusCode < http.StatusOK {
			continue
		}
		defer resp.Body.Close()
		defer conn.Close() // first, or closing the body would read it to its end
		if resp.ContentLength > maxReply {
			return Reply{}, ErrTooLarge
		}
		body, err := io.ReadAll(io.LimitReader(resp.Body, maxReply+1))
		if len(body) > maxReply {
			return Reply{}, ErrTooLarge
		}
		return Reply{resp.StatusCode, body}, err
	}
}
