package wire

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"
)

func TestMain(m *testing.M) {
	if len(os.Args) == 2 && os.Args[1] == RelayFlag {
		Relay(os.Stdin, os.Stdout)
		return
	}
	m.Run()
}

func TestDirectAndRelayed(t *testing.T) {
	handler := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		switch r.URL.Path {
		case "/moved":
			http.Redirect(w, r, "/", http.StatusTemporaryRedirect)
		case "/silent":
			<-r.Context().Done()
		case "/endless":
			for err := error(nil); err == nil; {
				_, err = w.Write(make([]byte, 1<<20))
			}
		default:
			fmt.Fprint(w, r.Header.Get("x-api-key"), string(body))
		}
	})
	server, untrusted := httptest.NewServer(handler), httptest.NewTLSServer(handler)
	defer server.Close()
	defer untrusted.Close()
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	relayed := func(ctx context.Context, r Request) (Reply, error) { return through(ctx, self, r) }
	for _, send := range []func(context.Context, Request) (Reply, error){HTTP, relayed} {
		for url, want := range map[string]string{
			server.URL: "200 key\xff", server.URL + "/moved": "307", server.URL + "/silent": ErrSilent.Error(),
			server.URL + "/endless": ErrTooLarge.Error(), untrusted.URL: "certificate",
		} {
			limit := time.Minute
			if want == ErrSilent.Error() {
				limit = 200 * time.Millisecond
			}
			ctx, cancel := context.WithTimeout(t.Context(), limit)
			key := map[string]string{"x-api-key": "key"}
			reply, err := send(ctx, Request{Method: Post, URL: url, Headers: key, Body: []byte("\xff")})
			cancel()
			got := fmt.Sprintln(reply.Status, string(reply.Body), err)
			if !strings.Contains(got, want) || errors.Is(err, ErrSilent) != (limit < time.Minute) {
				t.Errorf("%s: %s", url, got)
			}
		}
	}
}

func TestHooksLinkNothingHeavy(t *testing.T) {
	for program, heavy := range map[string][]string{
		"pretool":  {"net/http", "crypto/tls", "go.opentelemetry.io", "google.golang.org"},
		"posttool": {"net/http", "crypto/tls", "go.opentelemetry.io", "google.golang.org"},
		"stop":     {"go.opentelemetry.io", "google.golang.org"},
	} {
		tags := map[bool]string{true: "slim"}[program != "stop"]
		linked, err := exec.Command("go", "list", "-tags="+tags, "-deps", "../../../cmd/"+program).Output()
		if err != nil {
			t.Fatal(err)
		}
		for _, name := range heavy {
			if strings.Contains(string(linked), "\n"+name) {
				t.Errorf("%s links %s", program, name)
			}
		}
	}
}
