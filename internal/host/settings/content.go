package settings

import (
	"bytes"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"
	"github.com/tailscale/hujson"

	"github.com/belay-hooks/belay/internal/base/fields"
	"github.com/belay-hooks/belay/internal/base/files"
	"github.com/belay-hooks/belay/internal/host"
)

// content is a settings file as its host reads it: keys match exactly, unless its facts say otherwise,
// and the last of two wins.
type content struct {
	fields.Object
	host *host.Facts
}

// parse gives an error for a file that its host discards, and still what can be read of it.
func (f File) parse(text string) (content, error) {
	c := content{fields.Parse([]byte("{}")), f.Host}
	data, err := f.asJSON(files.TrimBOM([]byte(text)))
	if err != nil || len(bytes.TrimSpace(data)) == 0 {
		return c, err
	}
	parsed := fields.Parse(data)
	c.Object = parsed.Lenient()
	if key, want := f.Host.Settings.Mistyped(c.Object); key != "" {
		return c, fmt.Errorf("%s must be %s", key, want)
	}
	for _, key := range f.Host.Settings.Needs {
		if !c.Has(key) {
			return c, fmt.Errorf("%s is missing", key)
		}
	}
	return c, parsed.Err()
}

func (f File) asJSON(data []byte) ([]byte, error) {
	switch {
	case len(bytes.TrimSpace(data)) == 0:
		return nil, nil
	case filepath.Ext(f.Path) == ".toml":
		var tree any
		if err := toml.Unmarshal(data, &tree); err != nil {
			return nil, err
		}
		return json.Marshal(tree)
	case f.Host.Settings.Comments:
		return hujson.Standardize(data)
	}
	return data, nil
}

// spellings gives the keys of the file that the host may read as this one.
func (c content) spellings(key string) []string {
	all := []string{key}
	if !c.host.Settings.AnyCase {
		return all
	}
	for name := range c.All() {
		joined := strings.ReplaceAll(name, "_", "")
		hasWords := joined != name || name != strings.ToLower(name) && name != strings.ToUpper(name)
		if name != key && hasWords && strings.EqualFold(joined, key) {
			all = append(all, name)
		}
	}
	return all
}

func (c content) is(key, literal string) bool {
	return slices.ContainsFunc(c.spellings(key), func(key string) bool {
		table, name := host.Lookup(c.Object, key)
		return string(table.Raw(name)) == literal
	})
}

func (c content) lists(keys []string) (items []string) {
	for _, key := range keys {
		for _, spelling := range c.spellings(key) {
			table, name := host.Lookup(c.Object, spelling)
			items = append(items, table.Strings(name)...)
		}
	}
	return items
}

func (c content) hashesOff() []string { return c.lists(c.host.Settings.OffIfHashed) }

func (c content) addedFolders() []string { return c.lists(c.host.Settings.AddFolders) }

func (c content) variables() map[string]json.RawMessage {
	if c.host.Settings.Env == "" {
		return nil
	}
	return c.Object.Object(c.host.Settings.Env).All()
}
