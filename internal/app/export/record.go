package export

import (
	"cmp"
	"encoding/json"
	"maps"
	"os"
	"os/user"
	"slices"
	"strings"
	"time"

	service "go.opentelemetry.io/proto/slim/otlp/collector/logs/v1"
	common "go.opentelemetry.io/proto/slim/otlp/common/v1"
	logs "go.opentelemetry.io/proto/slim/otlp/logs/v1"
	resource "go.opentelemetry.io/proto/slim/otlp/resource/v1"
	"google.golang.org/protobuf/proto"

	"github.com/belay-hooks/belay/internal/base/fields"
	"github.com/belay-hooks/belay/internal/base/secrets"
	"github.com/belay-hooks/belay/internal/base/version"
	"github.com/belay-hooks/belay/internal/base/wire"
	"github.com/belay-hooks/belay/internal/base/words"
	"github.com/belay-hooks/belay/internal/state/journal"
)

// encode gives the body of the request that carries the entries.
func encode(entries []journal.Entry) ([]byte, error) {
	scope := &logs.ScopeLogs{Scope: &common.InstrumentationScope{Name: "belay", Version: version.Number}}
	for _, e := range entries {
		scope.LogRecords = append(scope.LogRecords, record(e))
	}
	return proto.Marshal(&service.ExportLogsServiceRequest{
		ResourceLogs: []*logs.ResourceLogs{{Resource: origin(), ScopeLogs: []*logs.ScopeLogs{scope}}},
	})
}

// origin says whose journal this is.
func origin() *resource.Resource {
	r := &resource.Resource{Attributes: []*common.KeyValue{
		{Key: "service.name", Value: text("belay")},
		{Key: "service.version", Value: text(version.Number)},
	}}
	if machine, err := os.Hostname(); err == nil {
		r.Attributes = append(r.Attributes, &common.KeyValue{Key: "host.name", Value: text(machine)})
	}
	if account, err := user.Current(); err == nil {
		r.Attributes = append(r.Attributes, &common.KeyValue{Key: "user.name", Value: text(account.Username)})
	}
	return r
}

func record(e journal.Entry) *logs.LogRecord {
	r := &logs.LogRecord{
		TimeUnixNano: uint64(e.Time.UnixNano()), ObservedTimeUnixNano: uint64(time.Now().UnixNano()),
		EventName: "belay." + string(e.Kind), Body: text(summary(e)),
		SeverityNumber: logs.SeverityNumber_SEVERITY_NUMBER_INFO, SeverityText: "INFO",
	}
	if e.Held() || len(e.Lost)+len(e.Exposed) > 0 {
		r.SeverityNumber, r.SeverityText = logs.SeverityNumber_SEVERITY_NUMBER_WARN, "WARN"
	}
	// The attributes are the entry's JSON, so that they never fall behind the journal.
	members, _ := wire.Decode(fields.JSON(e)).(map[string]any)
	delete(members, "time")
	delete(members, "remedy") // only `belay allow` can use it
	r.Attributes = attributes("belay.", members)
	return r
}

// summary is the one line that a list of logs shows.
func summary(e journal.Entry) string {
	parts := []string{cmp.Or(e.Verdict, e.Native, string(e.Kind)), e.Rule, e.Tool, words.Cut(e.Input, 200)}
	if len(e.Lost) > 0 {
		parts[0] = "loss"
	}
	return words.Plain(strings.Join(strings.Fields(strings.Join(parts, " ")), " "))
}

// attributes flattens a JSON object, with dots between the names.
func attributes(prefix string, members map[string]any) (list []*common.KeyValue) {
	for _, name := range slices.Sorted(maps.Keys(members)) {
		if inner, ok := members[name].(map[string]any); ok {
			list = append(list, attributes(prefix+name+".", inner)...)
		} else {
			list = append(list, &common.KeyValue{Key: conventional(prefix + name), Value: value(members[name])})
		}
	}
	return list
}

// conventional gives OpenTelemetry's name for an attribute that has one.
func conventional(name string) string {
	switch name {
	case "belay.id":
		return "log.record.uid"
	case "belay.session":
		return "session.id"
	case "belay.tool":
		return "gen_ai.tool.name"
	case "belay.call":
		return "gen_ai.tool.call.id"
	}
	return name
}

func value(member any) *common.AnyValue {
	const maxItems = 100
	switch v := member.(type) {
	case string:
		return text(v)
	case bool:
		return &common.AnyValue{Value: &common.AnyValue_BoolValue{BoolValue: v}}
	case json.Number:
		if n, err := v.Int64(); err == nil {
			return &common.AnyValue{Value: &common.AnyValue_IntValue{IntValue: n}}
		}
	case []any:
		array := &common.ArrayValue{}
		for _, item := range v[:min(len(v), maxItems)] {
			array.Values = append(array.Values, value(item))
		}
		return &common.AnyValue{Value: &common.AnyValue_ArrayValue{ArrayValue: array}}
	}
	return text(string(fields.JSON(member)))
}

// text masks every string, also the paths and names that the journal keeps as they are.
func text(s string) *common.AnyValue {
	return &common.AnyValue{Value: &common.AnyValue_StringValue{StringValue: strings.ToValidUTF8(secrets.Mask(s), "\uFFFD")}}
}
