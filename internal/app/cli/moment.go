package cli

import (
	"fmt"
	"strconv"
	"strings"
	"time"
)

// span is a length of time, which may also be given in days.
type span time.Duration

func (s *span) UnmarshalText(text []byte) error {
	number, inDays := strings.CutSuffix(string(text), "d")
	if days, err := strconv.ParseUint(number, 10, 16); inDays && err == nil {
		*s = span(time.Duration(days) * 24 * time.Hour)
		return nil
	}
	d, err := time.ParseDuration(string(text))
	if err != nil {
		return fmt.Errorf("%q is no length of time: give a number with a unit, such as 30m or 2h", text)
	}
	*s = span(d)
	return nil
}

// moment is a flag's point in time: a date, or a span back from now.
type moment struct{ at time.Time }

func (m *moment) UnmarshalText(text []byte) error {
	var ago span
	if ago.UnmarshalText(text) == nil {
		m.at = time.Now().Add(-time.Duration(ago))
		return nil
	}
	value := string(text)
	for _, layout := range []string{time.RFC3339, time.DateTime, "2006-01-02T15:04:05", "2006-01-02 15:04", time.DateOnly} {
		if at, err := time.ParseInLocation(layout, value, time.Local); err == nil {
			m.at = at
			return nil
		}
	}
	return fmt.Errorf("%q is not a time: use a span such as 90m or 7d, or a date such as 2026-01-31 or \"2026-01-31 14:00\"", value)
}
