package journal

import (
	"path/filepath"
	"strconv"
	"testing"

	"github.com/belay-hooks/belay/internal/base/files"
)

func TestBookmarkOutlastsRotationAndTornLines(t *testing.T) {
	dir := t.TempDir()
	var mark Bookmark
	var got string
	read := func(limit int) {
		entries, next, err := After(dir, mark, limit)
		if err != nil {
			t.Fatal(err)
		}
		for _, e := range entries {
			got += e.Call
		}
		mark = next
	}
	read(1)
	for i := range 9 {
		if err := Append(dir, Entry{Kind: Event, Call: strconv.Itoa(i)}); err != nil {
			t.Fatal(err)
		}
		switch i {
		case 1, 5:
			read(1)
		case 2, 6:
			rotate(dir)
		case 7:
			if err := files.Append(filepath.Join(dir, currentName), []byte(`{"v":1,"call":"x`)); err != nil {
				t.Fatal(err)
			}
			read(100)
		}
	}
	read(100)
	if read(100); got != "012345678" {
		t.Errorf("read %q", got)
	}
}
