// Package deny writes blocked tools into a host's own settings, so that the host does not even
// offer them. It keeps a list of what it added, and removes nothing else.
package deny

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"github.com/belay-hooks/belay/internal/base/files"
	"github.com/belay-hooks/belay/internal/host/edit"
)

// Summary counts a host's denials after a sync, the changes made, and the tools that the host has
// no way to deny.
type Summary struct{ Denied, Added, Removed, Skipped int }

func (s Summary) String() string {
	return fmt.Sprintf("denied=%d added=%d removed=%d skipped=%d", s.Denied, s.Added, s.Removed, s.Skipped)
}

// Denial is one setting: an item of the list at Path, or else the value there.
type Denial struct {
	Path   []string `json:"path"`
	Item   string   `json:"item,omitempty"`
	Value  any      `json:"value,omitempty"`  // a string or a boolean
	Before any      `json:"before,omitempty"` // what the user had there
}

// Same reports whether both are about the same setting.
func (d Denial) Same(other Denial) bool {
	return slices.Equal(d.Path, other.Path) && d.Item == other.Item
}

func (d Denial) path() (path edit.Path) {
	for _, key := range d.Path {
		path = append(path, key)
	}
	return path
}

// position is where in its list the item is, or -1.
func (d Denial) position(doc *edit.Doc) int {
	list, _ := doc.Get(d.path()...).([]any)
	return slices.Index(list, any(d.Item))
}

func (d Denial) inForce(doc *edit.Doc) bool {
	if d.Item != "" {
		return d.position(doc) >= 0
	}
	return fmt.Sprint(doc.Get(d.path()...)) == fmt.Sprint(d.Value)
}

func (d *Denial) add(doc *edit.Doc) error {
	if d.Item != "" {
		return doc.Append(d.path(), d.Item)
	}
	d.Before = doc.Get(d.path()...)
	return doc.Set(d.path(), d.Value)
}

func (d Denial) remove(doc *edit.Doc) error {
	switch {
	case d.Item != "" && d.Path[0] == "permissions": // an empty list is the usual sight here
		return doc.Delete(d.path().Join(d.position(doc)))
	case d.Item != "":
		return errors.Join(doc.Delete(d.path().Join(d.position(doc))), doc.Prune(d.path()))
	case d.Before != nil:
		return doc.Set(d.path(), d.Before)
	}
	return errors.Join(doc.Delete(d.path()), doc.Prune(d.path()[:len(d.Path)-1]))
}

// Settings is a host's file, with the denials in it that are ours.
type Settings struct {
	path   string
	before []byte
	Doc    *edit.Doc
	Ours   []Denial
	// Remember stores the list of what is ours.
	Remember func([]Denial) error
}

// Open reads a file, which need not exist.
func Open(path string, format edit.Format) (*Settings, error) {
	data, err := Read(path)
	if err != nil {
		return nil, err
	}
	doc, err := edit.Parse(format, data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return &Settings{path: path, before: data, Doc: doc}, nil
}

// Read takes a missing file for an empty one.
func Read(path string) ([]byte, error) {
	data, err := files.Read(path, 8<<20)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return data, err
}

// Sync makes the file hold the wanted Denials, and none that was wanted only earlier.
func (s *Settings) Sync(wanted []Denial) (Summary, error) {
	sum := Summary{Denied: len(wanted)}
	var ours, dropped []Denial
	for _, d := range s.Ours {
		switch {
		case len(d.Path) == 0 || !d.inForce(s.Doc):
		case slices.ContainsFunc(wanted, d.Same):
			ours = append(ours, d)
		default:
			if err := d.remove(s.Doc); err != nil {
				return Summary{}, fmt.Errorf("%s: %w", s.path, err)
			}
			dropped = append(dropped, d)
		}
	}
	for _, d := range wanted {
		if d.inForce(s.Doc) {
			continue
		}
		if err := d.add(s.Doc); err != nil {
			return Summary{}, fmt.Errorf("%s: %w", s.path, err)
		}
		ours, sum.Added = append(ours, d), sum.Added+1
	}
	sum.Removed = len(dropped)
	return sum, s.save(ours, dropped)
}

// save lists every denial that may be in the file before it writes that, so that a kill in
// between strands none.
func (s *Settings) save(ours, dropped []Denial) error {
	if after := s.Doc.Bytes(); !bytes.Equal(after, s.before) {
		if err := s.Remember(slices.Concat(ours, dropped)); err != nil {
			return err
		}
		if err := files.Rewrite(s.path, after, 0o600); err != nil {
			return errors.Join(fmt.Errorf("%s: %w", s.path, err), s.Remember(s.Ours))
		}
	} else if len(ours) == len(s.Ours) {
		return nil
	}
	return s.Remember(ours)
}

// ManifestVersion is the version of the lists of what is ours.
const ManifestVersion = 1

// ReadManifest leaves into as it is if the file is missing or broken: then nothing is ours.
func ReadManifest(path string, into any) {
	data, _ := Read(path)
	_ = json.Unmarshal(files.TrimBOM(data), into)
}

// WriteManifest stores such a list.
func WriteManifest(path string, manifest any) error {
	data, err := json.MarshalIndent(manifest, "", "  ")
	if err != nil {
		return err
	}
	return files.Write(path, append(data, '\n'), 0o600)
}
