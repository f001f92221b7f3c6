//go:build !slim

package wire

import (
	"bytes"
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"

	"github.com/belay-hooks/belay/internal/base/files"
	"github.com/belay-hooks/belay/internal/base/version"
)

const maxReply, maxHeaders, maxCAFile = 10 << 20, 1 << 20, 4 << 20

var errProxyLogin = errors.New("the proxy wants a user name and password that it accepts")

// HTTP sends r over a connection of its own and reads the reply. With no [http.Client] there is
// nothing to follow a redirect, and the only proxy is the request's own, never one that a
// repository named in the environment.
func HTTP(ctx context.Context, r Request) (Reply, error) {
	req, err := http.NewRequestWithContext(ctx, r.Method, r.URL, bytes.NewReader(r.Body))
	if err != nil {
		return Reply{}, errors.New("the server's URL is not valid")
	}
	req.Header.Set("Content-Type", "application/json")
	req.Header.Set("User-Agent", "belay/"+version.Number)
	for name, value := range r.Headers {
		req.Header.Set(name, value)
	}
	transport, err := transportFor(r)
	if err != nil {
		return Reply{}, err
	}
	resp, err := transport.RoundTrip(req)
	if err != nil {
		return Reply{}, cause(ctx, err)
	}
	defer resp.Body.Close()
	switch {
	case resp.StatusCode == http.StatusProxyAuthRequired: // no status of the server's
		return Reply{}, errProxyLogin
	case resp.ContentLength > maxReply:
		return Reply{}, ErrTooLarge
	}
	body, err := io.ReadAll(io.LimitReader(resp.Body, maxReply+1))
	if len(body) > maxReply {
		return Reply{}, ErrTooLarge
	}
	return Reply{resp.StatusCode, body}, cause(ctx, err)
}

func transportFor(r Request) (*http.Transport, error) {
	t := &http.Transport{
		DisableKeepAlives: true, DisableCompression: true, MaxResponseHeaderBytes: maxHeaders,
		DialContext: func(ctx context.Context, network, address string) (net.Conn, error) {
			return Dial(ctx, network, address, r.ConnectTimeout)
		},
		OnProxyConnectResponse: checkTunnel,
	}
	if r.Proxy != "" {
		proxy, err := url.Parse(r.Proxy)
		if err != nil {
			return nil, errors.New("the proxy's URL is not valid") // the error would quote its password
		}
		t.Proxy = http.ProxyURL(proxy)
	}
	if r.CAFile != "" {
		roots, err := authorities(r.CAFile)
		if err != nil {
			return nil, err
		}
		t.TLSClientConfig = &tls.Config{RootCAs: roots}
	}
	return t, nil
}

func checkTunnel(_ context.Context, _ *url.URL, connect *http.Request, resp *http.Response) error {
	switch resp.StatusCode {
	case http.StatusOK:
		return nil
	case http.StatusProxyAuthRequired:
		return errProxyLogin
	}
	return fmt.Errorf("the proxy did not connect to %s (HTTP %d)", connect.Host, resp.StatusCode)
}

// authorities gives the system's certificate authorities and those in a PEM file.
func authorities(path string) (*x509.CertPool, error) {
	data, err := files.Read(path, maxCAFile)
	if err != nil {
		return nil, fmt.Errorf("cannot read the CA file: %w", err)
	}
	roots, err := x509.SystemCertPool()
	if err != nil {
		roots = x509.NewCertPool()
	}
	if !roots.AppendCertsFromPEM(files.TrimBOM(data)) {
		return nil, fmt.Errorf("the CA file %s holds no certificate in PEM form, which starts with -----BEGIN CERTIFICATE-----", path)
	}
	return roots, nil
}
