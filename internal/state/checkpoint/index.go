package checkpoint

import (
	"crypto/sha256"
	"encoding/binary"
	"iter"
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
	body := len(data) - sha256.Size
	if err != nil || body <= 0 || sha256.Sum256(data[:body]) != Hash(data[body:]) {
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

func (x *index) write(dir string, count int) error {
	const typical = 80
	b := append(make([]byte, 0, count*typical), x.list[:]...)
	b = appendChildren(binary.AppendUvarint(b, uint64(count)), &x.top)
	sum := sha256.Sum256(b)
	return files.Write(filepath.Join(dir, indexName), append(b, sum[:]...), 0o600)
}

func appendChildren(b []byte, parent *node) []byte {
	b = binary.AppendUvarint(b, uint64(len(parent.children)))
	for i := range parent.children {
		n := &parent.children[i]
		if b = appendFixed(appendEntry(b, n.Entry), n.stamp.modified, n.stamp.changed, n.stamp.inode); n.Kind == Folder {
			b = appendChildren(b, n)
		}
	}
	return b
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
