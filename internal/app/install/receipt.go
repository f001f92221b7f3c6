package install

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/belay-hooks/belay/internal/base/files"
	"github.com/belay-hooks/belay/internal/host/edit"
	"github.com/belay-hooks/belay/internal/host/setup"
)

// receipt remembers that a target was wired, and the little about its files that taking the entries
// out does not bring back. Uninstalling works without one, and only tidies less exactly.
type receipt struct {
	Version   int                `json:"version"`
	Host      string             `json:"host"`
	Scope     setup.Scope        `json:"scope"`
	Project   string             `json:"project,omitempty"`
	Variables map[string]string  `json:"variables,omitempty"` // that moved the host's folder
	Pinned    bool               `json:"pinned,omitempty"`    // the host's Pin is Belay's doing
	Files     map[string]*origin `json:"files"`

	root string // the staging root, which the keys of Files leave out
}

// origin is how a file differed from what is left of it once Belay's entries are taken out: in its
// final newline, say, or in an empty "hooks = []".
type origin struct {
	Absent   bool        `json:"absent,omitempty"`
	NoFolder bool        `json:"no_folder,omitempty"`
	NoParent bool        `json:"no_parent,omitempty"` // nor was there the folder above that
	Empty    []edit.Path `json:"empty,omitempty"`     // lists and tables that were there with nothing in them

	// Text takes the place of all but the first Head and the last Tail bytes of what is left,
	// provided that it has this Hash, so that the user has changed nothing since.
	Hash string `json:"hash"`
	Head int    `json:"head"`
	Tail int    `json:"tail"`
	Text []byte `json:"text,omitempty"`

	content []byte
}

func hash(data []byte) string { return fmt.Sprintf("%x", sha256.Sum256(data)) }

func (in *installer) receiptDir() string {
	return in.staged(filepath.Join(filepath.Dir(in.programs), "receipts"))
}

func (in *installer) receiptPath(t target) string {
	file := strings.TrimPrefix(t.files()[0], in.at.Root)
	return filepath.Join(in.receiptDir(), t.host.Name+"-"+hash([]byte(file))[:16]+".json")
}

// readReceipt gives an empty receipt for one that is missing or damaged.
func (in *installer) readReceipt(path string) *receipt {
	r := &receipt{root: in.at.Root}
	data, _ := files.Read(path, 128<<20)
	if json.Unmarshal(data, r) != nil || r.Version != 1 {
		return &receipt{root: in.at.Root}
	}
	return r
}

func (r *receipt) of(f *setup.File) *origin {
	if o := r.Files[strings.TrimPrefix(f.Path, r.root)]; o != nil {
		return o
	}
	return &origin{}
}

func (r *receipt) empties() map[string][]edit.Path {
	keep := map[string][]edit.Path{}
	for path, o := range r.Files {
		if o != nil {
			keep[r.root+path] = o.Empty
		}
	}
	return keep
}

// restore gives a file from which the entries were taken as it should be left; nil for no file.
func (o *origin) restore(f *setup.File) []byte {
	left := f.Bytes()
	untouched := hash(left) == o.Hash && o.Head >= 0 && o.Tail >= 0 && o.Head+o.Tail <= len(left)
	switch {
	case f.Content == nil, o.Absent && (untouched || strings.Trim(string(left), "{} \r\n") == ""):
		return nil
	case untouched:
		left = slices.Concat(left[:o.Head], o.Text, left[len(left)-o.Tail:])
	case f.Own && left == nil:
		return nil
	}
	return append([]byte{}, left...)
}

// newReceipt works out what the files of a draft, which is not edited yet, would be without Belay.
func (in *installer) newReceipt(d *draft) (*receipt, error) {
	old, bare := in.readReceipt(in.receiptPath(d.target)), d.clone()
	removed, err := bare.unwire(old)
	if err != nil {
		return nil, err
	}
	r := &receipt{
		Version: 1, Host: d.host.Name, Scope: d.scope, Pinned: old.Pinned && removed > 0,
		Files: map[string]*origin{}, root: in.at.Root,
	}
	if d.scope != setup.Managed {
		r.Variables = d.host.Variables(d.at)
	}
	if d.scope == setup.Project {
		r.Project = d.at.Project
	}
	for _, f := range bare.all() {
		folder := filepath.Dir(f.Path)
		o := &origin{content: f.Content, NoFolder: !exists(folder), NoParent: f.Own && !exists(filepath.Dir(folder)), Empty: empties(f, nil)}
		if was := old.of(f); removed > 0 {
			o.content, o.NoFolder, o.NoParent, o.Empty = was.restore(f), was.NoFolder, was.NoParent, was.Empty
		}
		o.Absent = o.content == nil
		r.Files[strings.TrimPrefix(f.Path, r.root)] = o
	}
	d.keep = r.empties()
	return r, nil
}

// empties lists the empty lists and tables in the top two levels, which is where entries go.
func empties(f *setup.File, under edit.Path) (paths []edit.Path) {
	table, _ := f.Get(under...).(map[string]any)
	for _, key := range slices.Sorted(maps.Keys(table)) {
		if edit.Empty(table[key]) {
			paths = append(paths, under.Join(key))
		} else if len(under) == 0 {
			paths = append(paths, empties(f, under.Join(key))...)
		}
	}
	return paths
}

// seal rehearses the uninstall of an edited draft, and notes where it falls short of the original.
func (r *receipt) seal(d *draft) ([]byte, error) {
	bare := d.clone()
	if _, err := bare.unwire(r); err != nil {
		return nil, err
	}
	for _, f := range bare.all() {
		o, left := r.of(f), f.Bytes()
		shared := min(len(left), len(o.content))
		for o.Head < shared && left[o.Head] == o.content[o.Head] {
			o.Head++
		}
		for o.Head+o.Tail < shared && left[len(left)-1-o.Tail] == o.content[len(o.content)-1-o.Tail] {
			o.Tail++
		}
		o.Hash, o.Text = hash(left), o.content[o.Head:len(o.content)-o.Tail]
	}
	return json.Marshal(r)
}
