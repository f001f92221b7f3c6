package cli

import (
	"fmt"
	"strconv"
	"strings"
	"time"
)

// moment is a flag's point in time: a date, or a span back from now.
type moment struct{ at time.Time }

func (m *moment) UnmarshalText(text []byte) error {
	value := string(text)
	if days, err := strconv.ParseUint(strings.TrimSuffix(value, "d"), 10, 16); err == nil && strings.HasSuffix(value, "d") {
		m.at = time.Now().AddDate(0, 0, -int(days))
		return nil
	}
	if span, err := time.ParseDuration(value); err == nil {
		m.at = time.Now().Add(-span)
		return nil
	}
	for _, layout := range []string{time.RFC3339, time.DateTime, "2006-01-02T15:04:05", "2006-01-02 15:04", time.DateOnly} {
		if at, err := time.ParseInLocation(layout, value, time.Local); err == nil {
			m.at = at
			return nil
		}
	}
	return fmt.Errorf("%q is not a time: use a span such as 90m or 7d, or a date such as 2026-01-31 or \"2026-01-31 14:00\"", value)
}
