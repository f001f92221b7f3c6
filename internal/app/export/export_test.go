package export

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	service "go.opentelemetry.io/proto/slim/otlp/collector/logs/v1"
	logs "go.opentelemetry.io/proto/slim/otlp/logs/v1"
	"google.golang.org/protobuf/proto"

	"github.com/belay-hooks/belay/internal/state/config"
	"github.com/belay-hooks/belay/internal/state/journal"
)

// rig is an exporter with a stand-in collector.
type rig struct {
	*Exporter
	t       *testing.T
	mu      sync.Mutex
	answer  func(w http.ResponseWriter, records []*logs.LogRecord) (taken bool)
	records []*logs.LogRecord
	written int
}

func newRig(t *testing.T) *rig {
	r := &rig{t: t}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		body, _ := io.ReadAll(request.Body)
		var batch service.ExportLogsServiceRequest
		if err := proto.Unmarshal(body, &batch); err != nil || request.URL.Path != "/v1/logs" || request.Header.Get("x-key") != "k" {
			t.Errorf("%s with %v: %v", request.URL, request.Header, err)
		}
		var records []*logs.LogRecord
		for _, resource := range batch.GetResourceLogs() {
			records = append(records, resource.GetScopeLogs()[0].GetLogRecords()...)
		}
		r.mu.Lock()
		defer r.mu.Unlock()
		if r.answer == nil || r.answer(w, records) {
			r.records = append(r.records, records...)
		}
	}))
	t.Cleanup(server.Close)
	s := &config.Settings{StateDir: t.TempDir()}
	s.Remote.Export = config.Export{URL: server.URL + "/v1/logs/", Headers: "x-key=k"}
	r.Exporter, _ = New(s)
	return r
}

func (r *rig) write(n int) {
	for range n {
		r.written++
		if err := journal.Append(r.settings.StateDir, journal.Entry{Kind: journal.Event, Input: fmt.Sprint(r.written)}); err != nil {
			r.t.Fatal(err)
		}
	}
}

// whole flushes to a collector that works, and checks that it then has each entry once.
func (r *rig) whole() {
	r.t.Helper()
	r.answer = nil
	if err := r.Flush(r.t.Context()); err != nil {
		r.t.Fatal(err)
	}
	bodies := map[string]bool{}
	for _, record := range r.records {
		bodies[record.GetBody().GetStringValue()] = true
	}
	if status := r.Status(); len(bodies) != r.written || len(r.records) != r.written || status != (Status{URL: status.URL}) {
		r.t.Errorf("%d entries came as %d records, %d of them distinct: %+v", r.written, len(r.records), len(bodies), status)
	}
}

func TestNoFailureLosesARecord(t *testing.T) {
	for _, status := range []int{http.StatusOK, 302, 400, 401, 403, 404, 413, 429, 500, 503} {
		r := newRig(t)
		r.answer = func(w http.ResponseWriter, _ []*logs.LogRecord) bool {
			w.WriteHeader(status)
			fmt.Fprint(w, "<html>Please log in</html>")
			return false
		}
		r.write(batchSize + 5)
		if err, got := r.Flush(t.Context()), r.Status(); err == nil || got.Problem == "" || got.Batches != 1 || got.Unread != 5 {
			t.Errorf("HTTP %d: %v, %+v", status, err, got)
		}
		r.whole()
	}
}

func TestAnOutageLongerThanASpool(t *testing.T) {
	r := newRig(t)
	r.answer = func(w http.ResponseWriter, _ []*logs.LogRecord) bool {
		w.WriteHeader(http.StatusBadGateway)
		return false
	}
	for range 30 {
		r.write(batchSize)
		if r.Flush(t.Context()) == nil {
			t.Fatal("no error")
		}
	}
	r.whole()
}

func TestAnOutageOfWeeks(t *testing.T) {
	r := newRig(t)
	r.write(3)
	p := r.load()
	_, err := r.pull(t.Context(), &p)
	_, rest, _ := strings.Cut(p.Staged[0], "-")
	monthOld := fmt.Sprintf("%019d-%s", time.Now().AddDate(0, -1, 0).UnixNano(), rest)
	if err = errors.Join(err, os.Rename(filepath.Join(r.spool.Dir, p.Staged[0]), filepath.Join(r.spool.Dir, monthOld))); err != nil {
		t.Fatal(err)
	}
	r.whole()
}

func TestABatchThatIsTurnedDownBlocksNone(t *testing.T) {
	r := newRig(t)
	r.answer = func(w http.ResponseWriter, records []*logs.LogRecord) bool {
		bad := len(records) > 0 && records[0].GetBody().GetStringValue() == "event 1"
		if bad {
			w.WriteHeader(http.StatusBadRequest)
		}
		return !bad
	}
	r.write(batchSize + 5)
	if err, got := r.Flush(t.Context()), r.Status(); err != nil || len(r.records) != 5 || got.Batches != 1 || got.Problem == "" {
		t.Errorf("%v, %+v, and %d records", err, got, len(r.records))
	}
	r.whole()
}

func TestAKillBetweenBookmarkAndSpool(t *testing.T) {
	for _, bookmarkStored := range []bool{false, true} {
		r := newRig(t)
		r.write(3)
		before := r.load()
		p := before
		_, err := r.pull(t.Context(), &p)
		path := filepath.Join(r.spool.Dir, p.Staged[0])
		if err = errors.Join(err, os.Rename(path, path+".staged")); !bookmarkStored {
			err = errors.Join(err, r.store(before))
		}
		if err != nil {
			t.Fatal(err)
		}
		r.whole()
	}
}

func TestRejectedRecordsAreCounted(t *testing.T) {
	r := newRig(t)
	r.answer = func(w http.ResponseWriter, _ []*logs.LogRecord) bool {
		partial := &service.ExportLogsPartialSuccess{RejectedLogRecords: 2}
		body, _ := proto.Marshal(&service.ExportLogsServiceResponse{PartialSuccess: partial})
		_, _ = w.Write(body)
		return true
	}
	r.write(3)
	if err, got := r.Flush(t.Context()), r.Status(); err != nil || got.Rejected != 2 || !got.Done() {
		t.Errorf("%v, %+v", err, got)
	}
}

func TestRecord(t *testing.T) {
	token := "ghp_" + strings.Repeat("aB3", 12)
	got := record(journal.Entry{
		ID: "e1", Kind: journal.Decision, Verdict: "deny", Session: "s-1", Tool: "Bash", Input: "rm\n\x1b[2J x",
		Cwd: "/w/" + token, Lost: []string{token + ".txt"}, Tokens: journal.Tokens{Output: 7},
	})
	var keys []string
	for _, attribute := range got.GetAttributes() {
		keys = append(keys, attribute.GetKey())
	}
	for _, key := range []string{"log.record.uid", "session.id", "gen_ai.tool.name", "belay.verdict", "belay.lost", "belay.tokens.output"} {
		if !slices.Contains(keys, key) {
			t.Errorf("%s is not among %q", key, keys)
		}
	}
	body := got.GetBody().GetStringValue()
	if got.GetSeverityText() != "WARN" || strings.Contains(got.String(), token) || strings.ContainsAny(body, "\n\x1b") {
		t.Error(got)
	}
}
