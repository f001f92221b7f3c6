package setup

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/belay-hooks/belay/internal/base/files"
	"github.com/belay-hooks/belay/internal/host/edit"
	"github.com/belay-hooks/belay/internal/host/settings"
)

// File is one of a host's settings files. One that does not exist is empty.
type File struct {
	*edit.Doc
	Path    string
	Content []byte // as it was read; nil if the file does not exist
	// Own is set for a file that is there only for Belay's entries.
	Own bool

	plugin string // the code around the Doc, if the file is a plugin
}

// A plugin's entries are JSON between these comments.
const entriesStart, entriesEnd = "/* entries */", "/* end of entries */"

// Open reads a settings file, in the format that its name or else the host implies.
func (h *Host) Open(path string) (*File, error) {
	const maxSize = 64 << 20
	content, err := files.Read(path, maxSize)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	f := &File{Path: path, Content: content, Own: h.OwnFile && filepath.Base(path) == filepath.Base(h.UserFiles[0])}
	switch ext := filepath.Ext(path); {
	case ext == ".json":
		f.Doc, err = edit.Parse(edit.JSON{}, content)
	case ext == ".js" && h.plugin != "":
		f.plugin = h.plugin
		f.Doc, err = pluginEntries(string(content))
	default:
		f.Doc, err = edit.Parse(h.Format, content)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return f, nil
}

func pluginEntries(code string) (*edit.Doc, error) {
	_, rest, marked := strings.Cut(code, entriesStart)
	if !marked && hasText(code) && !settings.NamesBelay(code) {
		return nil, errors.New("this is somebody else's plugin under the name of Belay's: rename it")
	}
	entries, _, _ := strings.Cut(rest, entriesEnd)
	if doc, err := edit.Parse(edit.JSON{}, []byte(entries)); err == nil {
		return doc, nil
	}
	return edit.Parse(edit.JSON{}, nil) // a damaged plugin has no entries, and is written anew
}

// Bytes gives the file's content, which is nil for a file of Belay's own that has no hooks left.
func (f *File) Bytes() []byte {
	switch {
	case f.Own && !f.Has("hooks"):
		return nil
	case f.plugin == "":
		return f.Doc.Bytes()
	}
	head, _, _ := strings.Cut(f.plugin, entriesStart)
	_, tail, _ := strings.Cut(f.plugin, entriesEnd)
	return []byte(head + entriesStart + string(f.Doc.Bytes()) + entriesEnd + tail)
}

// Clone gives a file whose edits do not show in f.
func (f *File) Clone() *File {
	twin := *f
	twin.Doc = new(*f.Doc)
	return &twin
}

// changedPlugin objects to a plugin whose code is not Belay's present one, since the probe runs
// only its entries.
func changedPlugin(_ *View, f *File) string {
	plain := func(code []byte) []byte {
		return bytes.TrimSpace(bytes.ReplaceAll(files.TrimBOM(code), []byte("\r\n"), []byte("\n")))
	}
	if f.plugin != "" && !bytes.Equal(plain(f.Content), plain(f.Bytes())) {
		return "it was edited, or written by another version of Belay"
	}
	return ""
}
