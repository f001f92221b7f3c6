package guardtest

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/base64"
	"encoding/pem"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"testing"
	"time"
)

// OfficeHost is a name that resolves nowhere, so that only an [Office]'s proxy can reach it.
const OfficeHost = "guard.invalid"

// Office is a network whose only way out is a proxy with a password, and whose TLS has an authority of its own.
type Office struct {
	Proxy  string // with the user name and password
	CAFile string
}

// NewOffice makes the server at a URL reachable as [OfficeHost], over both HTTP and HTTPS.
func NewOffice(t testing.TB, server string) Office {
	const login = "dev:open-sesame"
	target, err := url.Parse(server)
	if err != nil {
		t.Fatal(err)
	}
	inside := httputil.NewSingleHostReverseProxy(target)
	certificate, caFile := selfSigned(t)
	secure := httptest.NewUnstartedServer(inside)
	secure.TLS = &tls.Config{Certificates: []tls.Certificate{certificate}}
	secure.Config.ErrorLog = log.New(io.Discard, "", 0) // of clients that do not trust it
	secure.StartTLS()
	t.Cleanup(secure.Close)

	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.Header.Get("Proxy-Authorization") != "Basic "+base64.StdEncoding.EncodeToString([]byte(login)):
			w.WriteHeader(http.StatusProxyAuthRequired)
		case r.URL.Hostname() != OfficeHost:
			w.WriteHeader(http.StatusForbidden)
		case r.Method == http.MethodConnect:
			tunnel(w, secure.Listener.Addr().String())
		default:
			inside.ServeHTTP(w, r)
		}
	}))
	t.Cleanup(proxy.Close)
	return Office{Proxy: "http://" + login + "@" + proxy.Listener.Addr().String(), CAFile: caFile}
}

func tunnel(w http.ResponseWriter, address string) {
	far, err := net.Dial("tcp", address)
	if err != nil {
		w.WriteHeader(http.StatusBadGateway)
		return
	}
	defer far.Close()
	near, _, err := http.NewResponseController(w).Hijack()
	if err != nil {
		return
	}
	defer near.Close()
	_, _ = io.WriteString(near, "HTTP/1.1 200 OK\r\n\r\n")
	go func() { _, _ = io.Copy(near, far) }()
	_, _ = io.Copy(far, near)
}

func selfSigned(t testing.TB) (_ tls.Certificate, pemFile string) {
	public, private, _ := ed25519.GenerateKey(nil)
	template := &x509.Certificate{
		DNSNames: []string{OfficeHost}, NotBefore: time.Now().Add(-time.Hour), NotAfter: time.Now().Add(24 * time.Hour),
		IsCA: true, BasicConstraintsValid: true,
	}
	der, err := x509.CreateCertificate(rand.Reader, template, template, public, private)
	pemFile = filepath.Join(t.TempDir(), "ca.pem")
	if err == nil {
		err = os.WriteFile(pemFile, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: der}), 0o600)
	}
	if err != nil {
		t.Fatal(err)
	}
	return tls.Certificate{Certificate: [][]byte{der}, PrivateKey: private}, pemFile
}
