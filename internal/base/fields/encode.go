package fields

import (
	"bytes"
	"encoding/json"
	"reflect"
	"strconv"
	"strings"
	"time"
)

// Encode gives value as one line of JSON with a final newline, and leaves <, > and & readable.
// It is for values that always encode: it panics on one that does not.
func Encode(value any) []byte {
	var line bytes.Buffer
	encoder := json.NewEncoder(&line)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		panic(err)
	}
	return line.Bytes()
}

// JSON is [Encode] without the final newline.
func JSON(value any) json.RawMessage { return bytes.TrimSuffix(Encode(value), []byte("\n")) }

// Record is [Encode] for a struct whose fields all have a json tag, and are omitted only when zero.
// The library's encoder first builds tables for a struct, which a hook that writes one never earns back.
func Record(record any) []byte {
	const usualLength = 512
	value := reflect.ValueOf(record)
	line := append(make([]byte, 0, usualLength), '{')
	for i := range value.NumField() {
		name, _, optional := strings.Cut(value.Type().Field(i).Tag.Get("json"), ",omit")
		if field := value.Field(i); !optional || !field.IsZero() {
			line = append(strconv.AppendQuote(line, name), ':')
			line = append(appendValue(line, field), ',')
		}
	}
	return append(bytes.TrimSuffix(line, []byte(",")), "}\n"...)
}

// appendValue leaves to the encoder only what is not plain.
func appendValue(line []byte, value reflect.Value) []byte {
	if moment, ok := reflect.TypeAssert[time.Time](value); ok {
		return append(moment.AppendFormat(append(line, '"'), time.RFC3339Nano), '"')
	}
	switch {
	case value.NumMethod() > 0: // it may encode itself
	case value.CanInt():
		return strconv.AppendInt(line, value.Int(), 10)
	case value.Kind() == reflect.Bool:
		return strconv.AppendBool(line, value.Bool())
	case value.Kind() == reflect.String && !strings.ContainsFunc(value.String(), func(r rune) bool { return r < ' ' || r > '~' }):
		return strconv.AppendQuote(line, value.String()) // for printable ASCII, Go's quoting is JSON's
	}
	return append(line, JSON(value.Interface())...)
}
