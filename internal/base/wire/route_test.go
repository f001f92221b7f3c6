package wire_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/belay-hooks/belay/internal/base/wire"
	"github.com/belay-hooks/belay/internal/dev/guardtest"
)

func TestRoutes(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "arrived") }))
	defer server.Close()
	office := guardtest.NewOffice(t, server.URL)
	saved := func(text string) string {
		path := filepath.Join(t.TempDir(), "ca.pem")
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		return path
	}
	pem, _ := os.ReadFile(office.CAFile)
	fromNotepad := saved("\uFEFF" + strings.TrimSpace(strings.ReplaceAll(string(pem), "\n", "\r\n")))
	wrongLogin := strings.Replace(office.Proxy, "sesame", "sesame2", 1)
	const plain, secure = "http://" + guardtest.OfficeHost, "https://" + guardtest.OfficeHost
	for _, c := range []struct{ url, proxy, ca, want string }{
		{plain, office.Proxy, "", "arrived"},
		{secure, office.Proxy, office.CAFile, "arrived"},
		{secure, office.Proxy, fromNotepad, "arrived"},
		{secure, office.Proxy, "", "unknown authority"},
		{secure, office.Proxy, saved(""), "holds no certificate"},
		{secure, office.Proxy, office.CAFile + ".gone", "cannot read the CA file"},
		{plain, wrongLogin, "", "user name and password"},
		{secure, wrongLogin, office.CAFile, "user name and password"},
		{"https://other.invalid", office.Proxy, "", "did not connect to other.invalid:443 (HTTP 403)"},
	} {
		reply, err := wire.HTTP(t.Context(), wire.Request{Method: wire.Get, URL: c.url, Route: wire.Route{Proxy: c.proxy, CAFile: c.ca}})
		if got := fmt.Sprint(string(reply.Body), err); !strings.Contains(got, c.want) || strings.Contains(got, "sesame") {
			t.Errorf("%+v: %s", c, got)
		}
	}
}
