package export

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	service "go.opentelemetry.io/proto/slim/otlp/collector/logs/v1"
	"google.golang.org/protobuf/proto"

	"github.com/belay-hooks/belay/internal/base/wire"
	"github.com/belay-hooks/belay/internal/state/config"
)

// collector sends batches as Belay sends every request. The SDK's exporter would take its address,
// headers and certificates from OTEL_* variables, which a repository can set, and keeps its queue in memory.
type collector struct {
	settings *config.Settings
	rejected int64  // records that it answered for and did not keep
	problem  string // why it last turned a batch down
}

func logsURL(s *config.Settings) string {
	const path = "/v1/logs"
	return strings.TrimSuffix(strings.TrimRight(s.Remote.Export.URL, "/"), path) + path
}

func (c *collector) send(ctx context.Context, batch []byte) error {
	const timeout = 10 * time.Second
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	headers, err := config.ParseHeaders(c.settings.Remote.Export.Headers)
	if err != nil {
		return fmt.Errorf("export.headers %w", err)
	}
	headers["Content-Type"] = "application/x-protobuf"
	url := logsURL(c.settings)
	reply, err := wire.HTTP(ctx, wire.Request{Method: wire.Post, URL: url, Headers: headers, Body: batch, Route: c.settings.Route(url)})
	if err != nil {
		return err
	}
	if reply.Status/100 != 2 {
		return &wire.StatusError{Status: reply.Status, Detail: advice(reply.Status)}
	}
	// A page that says 200, such as a proxy's login form, has stored nothing. Some vendors answer in JSON.
	var answer service.ExportLogsServiceResponse
	if proto.Unmarshal(reply.Body, &answer) != nil && !json.Valid(reply.Body) {
		return errors.New("the reply is not a collector's: check export.url")
	}
	c.rejected += answer.GetPartialSuccess().GetRejectedLogRecords()
	return nil
}

func advice(status int) string {
	switch status {
	case http.StatusUnauthorized, http.StatusForbidden:
		return "check export.headers"
	case http.StatusNotFound, http.StatusMethodNotAllowed, http.StatusUnsupportedMediaType:
		return "check that export.url is an OTLP/HTTP endpoint, whose usual port is 4318"
	}
	return ""
}

// works reports whether a batch was turned down for what it holds: then an empty one is taken.
func (c *collector) works(ctx context.Context, failure error) bool {
	switch wire.Status(failure) {
	case http.StatusBadRequest, http.StatusRequestEntityTooLarge, http.StatusUnprocessableEntity, http.StatusInternalServerError:
		c.problem = "the collector turned a batch down: " + failure.Error()
		return c.send(ctx, nil) == nil
	}
	return false
}
