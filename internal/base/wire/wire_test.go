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
			reply, err := send(ctx, Request{Method: Post, URL: url, Header: "x-api-key", Credential: "key", Body: []byte("\xff")})
			cancel()
			if got := fmt.Sprintln(reply.Status, string(reply.Body), err); !strings.Contains(got, want) || errors.Is(err, ErrSilent) != (limit < time.Minute) {
				t.Errorf("%s: %s", url, got)
			}
		}
	}
}

func TestSlimPretoolLinksNoHTTP(t *testing.T) {
	linked, err := exec.Command("go", "list", "-tags", "slim", "-deps", "../../../cmd/pretool").Output()
	if err != nil {
		t.Fatal(err)
	}
	for _, heavy := range []string{"net/http", "crypto/tls"} {
		if strings.Contains(string(linked), "\n"+heavy+"\n") {
			t.Errorf("pretool links %s", heavy)
		}
	}
}
