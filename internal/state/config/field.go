package config

import (
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/belay-hooks/belay/internal/base/words"
)

func text(p *string) field[string] { return field[string]{value: p, parse: parseText} }

func parseText(raw any) (string, error) {
	switch v := raw.(type) {
	case string:
		return v, nil
	case word:
		return string(v), nil
	}
	return "", errors.New("must be text in quotes")
}

// choice is one of a few words.
func choice(p *string, names ...string) field[string] {
	return field[string]{value: p, parse: func(raw any) (string, error) {
		v, err := parseText(raw)
		if lower := strings.ToLower(v); err == nil && slices.Contains(names, lower) {
			return lower, nil
		}
		return "", fmt.Errorf("must be one of %s, not %q%s", strings.Join(names, ", "), fmt.Sprint(raw), words.Hint(v, names))
	}}
}

// scale is a choice whose words run from the mildest to the strictest.
func scale(p *string, names ...string) field[string] {
	f := choice(p, names...)
	f.stricter = func(a, than string) bool { return slices.Index(names, a) > slices.Index(names, than) }
	return f
}

func boolean(p *bool) field[bool] {
	return field[bool]{value: p, parse: func(raw any) (bool, error) {
		switch v := raw.(type) {
		case bool:
			return v, nil
		case word:
			switch strings.ToLower(string(v)) {
			case "1", "true", "yes", "on":
				return true, nil
			case "0", "false", "no", "off":
				return false, nil
			}
		}
		return false, errors.New("must be true or false, without quotes")
	}}
}

// safeguard is a boolean that is stricter when true.
func safeguard(p *bool) field[bool] {
	f := boolean(p)
	f.stricter = func(a, _ bool) bool { return a }
	return f
}

// integer is a whole number that is not negative.
func integer(p *int) field[int] {
	return field[int]{value: p, parse: func(raw any) (int, error) {
		n, ok := number(raw)
		if !ok || n != math.Trunc(n) {
			return 0, errors.New("must be a whole number, 0 or more")
		}
		return int(n), nil
	}}
}

// duration is text such as "1.5s". A bare number counts in units, as in the guards' own variables.
func duration(p *time.Duration, unit time.Duration) field[time.Duration] {
	return field[time.Duration]{value: p, doubt: lacksUnit, parse: func(raw any) (time.Duration, error) {
		if n, ok := number(raw); ok {
			return time.Duration(n * float64(unit)), nil
		}
		d, err := time.ParseDuration(fmt.Sprint(raw))
		if err != nil || d < 0 {
			return 0, errors.New(`must be a length of time, such as "500ms" or "2m"`)
		}
		return d, nil
	}}
}

// lacksUnit takes a bare number of three digits for a mistake, as it is likely meant as milliseconds.
func lacksUnit(raw any, d time.Duration) error {
	n, bare := number(raw)
	if !bare || n == 0 {
		return nil
	}
	err := fmt.Errorf(`= %v needs a unit, such as "%[1]vms" or "%[1]vs": it is read as %v`, raw, d)
	if n < 100 || d < time.Minute {
		return advice{err}
	}
	return err
}

func number(raw any) (float64, bool) {
	switch raw.(type) {
	case int64, float64, word:
		n, err := strconv.ParseFloat(fmt.Sprint(raw), 64)
		return n, err == nil && n >= 0 && n <= math.MaxInt32
	}
	return 0, false
}

// list is an array of strings, or in a variable a list with commas.
func list(p *[]string) field[[]string] {
	return field[[]string]{value: p, parse: func(raw any) ([]string, error) {
		var items []string
		if w, ok := raw.(word); ok {
			for item := range strings.SplitSeq(string(w), ",") {
				if item = strings.TrimSpace(item); item != "" {
					items = append(items, item)
				}
			}
			return items, nil
		}
		array, ok := raw.([]any)
		for _, element := range array {
			item, isText := element.(string)
			items, ok = append(items, item), ok && isText
		}
		if !ok {
			return nil, errors.New(`must be a list of text, such as ["a", "b"]`)
		}
		return append([]string{}, items...), nil
	}}
}

// growingList is a list that every layer adds to, because each item tightens.
func growingList(p *[]string) field[[]string] {
	f := list(p)
	f.merge = func(old, added []string) []string {
		all := slices.Concat(old, added)
		slices.Sort(all)
		return slices.Compact(all)
	}
	return f
}

func globs(patterns []string) error {
	for _, p := range patterns {
		if p == "" || !doublestar.ValidatePattern(p) {
			return fmt.Errorf("has the malformed pattern %q: close its brackets, or put a backslash before them", p)
		}
	}
	return nil
}

// anchored accepts paths that mean the same in every project.
func anchored(paths []string) error {
	for _, p := range paths {
		if !filepath.IsAbs(p) && !strings.HasPrefix(p, "~/") {
			return fmt.Errorf("has the relative path %q: start it with / or ~/", p)
		}
	}
	return globs(paths)
}
