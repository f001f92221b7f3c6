// Package scope writes blocked tools into a host's own settings, so that the host does not even
// offer them. It keeps a list of what it added, and removes nothing else.
package scope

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

// denial is one setting: an item of the list at Path, or else the value there.
type denial struct {
	Path   []string `json:"path"`
	Item   string   `json:"item,omitempty"`
	Value  any      `json:"value,omitempty"`  // a string or a boolean
	Before any      `json:"before,omitempty"` // what the user had there
}

func (d denial) same(other denial) bool {
	return slices.Equal(d.Path, other.Path) && d.Item == other.Item
}

func (d denial) path() (path edit.Path) {
	for _, key := range d.Path {
		path = append(path, key)
	}
	return path
}

// position is where in its list the item is, or -1.
func (d denial) position(doc *edit.Doc) int {
	list, _ := doc.Get(d.path()...).([]any)
	return slices.Index(list, any(d.Item))
}

func (d denial) inForce(doc *edit.Doc) bool {
	if d.Item != "" {
		return d.position(doc) >= 0
	}
	return fmt.Sprint(doc.Get(d.path()...)) == fmt.Sprint(d.Value)
}

func (d *denial) add(doc *edit.Doc) error {
	if d.Item != "" {
		return doc.Append(d.path(), d.Item)
	}
	d.Before = doc.Get(d.path()...)
	return doc.Set(d.path(), d.Value)
}

func (d denial) remove(doc *edit.Doc) error {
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

// settings is a host's file, with the denials in it that are ours.
type settings struct {
	path   string
	before []byte
	doc    *edit.Doc
	ours   []denial
	// remember stores the list of what is ours.
	remember func([]denial) error
}

func open(path string, format edit.Format) (*settings, error) {
	data, err := read(path)
	if err != nil {
		return nil, err
	}
	doc, err := edit.Parse(format, data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return &settings{path: path, before: data, doc: doc}, nil
}

// read takes a missing file for an empty one.
func read(path string) ([]byte, error) {
	data, err := files.Read(path, 8<<20)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return data, err
}

// sync makes the file hold the wanted denials, and none that was wanted only earlier.
func (s *settings) sync(wanted []denial) (Summary, error) {
	sum := Summary{Denied: len(wanted)}
	var ours, dropped []denial
	for _, d := range s.ours {
		switch {
		case len(d.Path) == 0 || !d.inForce(s.doc):
		case slices.ContainsFunc(wanted, d.same):
			ours = append(ours, d)
		default:
			if err := d.remove(s.doc); err != nil {
				return Summary{}, fmt.Errorf("%s: %w", s.path, err)
			}
			dropped = append(dropped, d)
		}
	}
	for _, d := range wanted {
		if d.inForce(s.doc) {
			continue
		}
		if err := d.add(s.doc); err != nil {
			return Summary{}, fmt.Errorf("%s: %w", s.path, err)
		}
		ours, sum.Added = append(ours, d), sum.Added+1
	}
	sum.Removed = len(dropped)
	return sum, s.save(ours, dropped)
}

// save lists every denial that may be in the file before it writes that, so that a kill in
// between strands none.
func (s *settings) save(ours, dropped []denial) error {
	if after := s.doc.Bytes(); !bytes.Equal(after, s.before) {
		if err := s.remember(slices.Concat(ours, dropped)); err != nil {
			return err
		}
		if err := files.Write(s.path, after, 0o600); err != nil {
			return errors.Join(err, s.remember(s.ours))
		}
	} else if len(ours) == len(s.ours) {
		return nil
	}
	return s.remember(ours)
}

const manifestVersion = 1

// readManifest leaves into as it is if the file is missing or broken: then nothing is ours.
func readManifest(path string, into any) {
	data, _ := read(path)
	_ = json.Unmarshal(files.TrimBOM(data), into)
}

func writeManifest(path string, manifest any) error {
	data, err := json.MarshalIndent(manifest, "", "  ")
	if err != nil {
		return err
	}
	return files.Write(path, append(data, '\n'), 0o600)
}
