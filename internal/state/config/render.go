package config

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/BurntSushi/toml"

	"github.com/belay-hooks/belay/internal/base/files"
)

// Value is one setting as it is shown to a person.
type Value struct {
	Key       string   `json:"key"`
	Value     any      `json:"value"` // "(set)" for a credential
	Layer     Layer    `json:"source"`
	Origin    string   `json:"origin"`
	Variables []string `json:"variables"`
	Help      string   `json:"help"`
}

// Values lists every setting.
func (s *Settings) Values() []Value {
	var values []Value
	for _, k := range s.keys() {
		value, origin := k.value(), s.Origin(k.name)
		if k.credential && value != "" {
			value = "(set)"
		}
		values = append(values, Value{k.name, value, origin.Layer, origin.String(), k.variables(), k.help})
	}
	return values
}

// value gives the setting in a type that the file accepts.
func (k key) value() any {
	switch v := k.field.get().(type) {
	case time.Duration:
		return v.String()
	case []string:
		return append([]string{}, v...)
	default:
		return v
	}
}

// Literal spells a setting's value as TOML.
func Literal(value any) string {
	line, _ := toml.Marshal(map[string]any{"v": value}) // no setting has a type that can fail
	return strings.TrimSpace(strings.TrimPrefix(string(line), "v = "))
}

// Render gives a user's file that keeps the settings in force, credentials included. Defaults are
// written as comments. So are the host, which each hook entry names, and what the administrator set.
func (s *Settings) Render() []byte {
	keys := s.keys()
	tableOf := func(k key) string { return k.name[:max(strings.IndexByte(k.name, '.'), 0)] }
	slices.SortStableFunc(keys, func(a, b key) int { return strings.Compare(tableOf(a), tableOf(b)) })

	var b bytes.Buffer
	b.WriteString("# Belay's settings. While this file exists, the environment can only tighten them\n" +
		"# or supply a credential. `belay config` shows what is in force.\nversion = 1\n" +
		"\n# more files to read, such as a team's policy\n# include = []\n")
	table, pristine := "", defaults()
	for _, k := range keys {
		if tableOf(k) != table {
			table = tableOf(k)
			fmt.Fprintf(&b, "\n[%s]\n", table)
		}
		prefix, layer := "", s.Origin(k.name).Layer
		if layer == Managed || k.name == "host" && layer == Flag {
			k, _ = (&loader{Settings: pristine}).key(k.name)
			prefix = "# "
		} else if layer == Default && k.name != "guard" {
			prefix = "# "
		}
		fmt.Fprintf(&b, "\n# %s\n%s%s = %s\n", k.help, prefix, strings.TrimPrefix(k.name, table+"."), Literal(k.value()))
	}
	return b.Bytes()
}

// Create writes [Settings.Render] to the user's file, readable by that user alone, unless the
// file exists. It reports whether it wrote.
func (s *Settings) Create() (bool, error) {
	if s.File == "" {
		return false, errors.New("there is no home folder for the settings: set HOME")
	}
	if _, err := os.Stat(s.File); !errors.Is(err, fs.ErrNotExist) {
		return false, err
	}
	return true, files.Write(s.File, s.Render(), 0o600)
}
