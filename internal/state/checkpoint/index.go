package checkpoint

import (
	"bufio"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unsafe"

	"github.com/belay-hooks/belay/internal/base/files"
)

// index is the workspace as it was last seen. It is only a cache: without it every file is read again.
type index struct {
	list Hash // the checkpoint of this state
	top  node
}

// node is an entry of the index. Its path is a bare name.
type node struct {
	Entry
	stamp    stamp  // as it was when the content, or a folder's list of names, was read
	children []node // by name
}

const indexName = "index"

// readIndex gives an empty index for one that is missing or damaged.
func readIndex(dir string) *index {
	data, err := files.Read(filepath.Join(dir, indexName), 1<<30)
	body := len(data) - crc32.Size
	if err != nil || body <= 0 || crc32.ChecksumIEEE(data[:body]) != binary.BigEndian.Uint32(data[body:]) {
		return &index{}
	}
	// Nothing else holds data, so the names can be parts of it.
	d := decoder{rest: unsafe.String(&data[0], body)}
	x := &index{list: d.hash()}
	free := make([]node, min(d.varying(), maxEntries))
	if d.children(&x.top, &free); d.short {
		return &index{}
	}
	return x
}

func (d *decoder) children(parent *node, free *[]node) {
	count := d.varying()
	if count > uint64(len(*free)) {
		d.short = true
		return
	}
	parent.children, *free = (*free)[:count:count], (*free)[count:]
	for i := range parent.children {
		n := &parent.children[i]
		d.entry(&n.Entry)
		if n.stamp = (stamp{d.fixed(), d.fixed(), d.fixed()}); n.Kind == Folder {
			d.children(n, free)
		}
	}
}

// write replaces the index in one step, and never holds all of its bytes.
func (x *index) write(dir string, count int) error {
	path := filepath.Join(dir, indexName)
	f, err := os.OpenFile(path+".new", os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	defer os.Remove(f.Name())
	sum := crc32.NewIEEE()
	out := bufio.NewWriterSize(io.MultiWriter(f, sum), 64<<10)
	_, _ = out.Write(binary.AppendUvarint(x.list[:], uint64(count))) // Flush reports on every write
	writeChildren(out, &x.top)
	err = out.Flush()
	_, sumErr := f.Write(sum.Sum(nil))
	if err := errors.Join(err, sumErr, f.Close()); err != nil {
		return err
	}
	return files.Rename(f.Name(), path)
}

func writeChildren(out *bufio.Writer, parent *node) {
	_, _ = out.Write(binary.AppendUvarint(out.AvailableBuffer(), uint64(len(parent.children))))
	for i := range parent.children {
		n := &parent.children[i]
		_, _ = out.Write(appendFixed(appendEntry(out.AvailableBuffer(), n.Entry), n.stamp.modified, n.stamp.changed, n.stamp.inode))
		if n.Kind == Folder {
			writeChildren(out, n)
		}
	}
}

// entries gives all that the index holds, with paths from the workspace's top and slashes.
func (x *index) entries() iter.Seq[Entry] {
	return func(yield func(Entry) bool) { x.top.each("", yield) }
}

func (n *node) each(prefix string, yield func(Entry) bool) bool {
	for i := range n.children {
		child := &n.children[i]
		e := child.Entry
		if e.Path = prefix + e.Path; e.Kind == Absent {
			continue
		}
		if !yield(e) || len(child.children) > 0 && !child.each(e.Path+"/", yield) {
			return false
		}
	}
	return true
}

func (n *node) child(name string) *node {
	i, found := slices.BinarySearchFunc(n.children, name, func(n node, name string) int { return strings.Compare(n.Path, name) })
	if !found {
		return nil
	}
	return &n.children[i]
}

// find gives the node at a path from the workspace's top, or nil.
func (x *index) find(path string) *node {
	n := &x.top
	for name := range strings.SplitSeq(path, "/") {
		if n = n.child(name); n == nil {
			break
		}
	}
	return n
}
