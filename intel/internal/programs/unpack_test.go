package programs_test

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"io/fs"
	"testing"
	"testing/fstest"

	"github.com/belay-hooks/belay/internal/dev/testmachine"
)

func archivesOf(t *testing.T, members fs.FS) (tarred, gzipped, zipped string) {
	var plain, compressed, packed bytes.Buffer
	tw, gw, zw := tar.NewWriter(&plain), gzip.NewWriter(&compressed), zip.NewWriter(&packed)
	err := errors.Join(tw.AddFS(members), tw.Close(), zw.AddFS(members), zw.Close())
	_, written := gw.Write(plain.Bytes())
	if err = errors.Join(err, written, gw.Close()); err != nil {
		t.Fatal(err)
	}
	return plain.String(), compressed.String(), packed.String()
}

func TestAnArchiveIsJudgedByItsMembers(t *testing.T) {
	m := testmachine.New(t)
	for name, member := range map[string]string{"settings": ".env", "backup": "fresh/.env"} {
		tarred, gzipped, zipped := archivesOf(t, fstest.MapFS{"docs/guide.md": {}, member: {Data: []byte("A=1\n")}})
		m.Write(name+".tar", tarred)
		m.Write(name+".tgz", gzipped)
		m.Write(name+".zip", zipped)
		m.Write(name+"-cut.tgz", gzipped[:len(gzipped)/4])
	}
	for command, holds := range map[string]bool{
		"tar xf settings.tar":                    true,
		"tar -xzf settings.tgz":                  true,
		"cat settings.tgz | tar xz":              true,
		"unzip -o settings.zip":                  true,
		"tar xf backup.tar --strip-components=1": true,
		"tar xf backup-cut.tgz":                  true, // where the members are unknown, the name tells
		"tar xf settings-cut.tgz":                false,
		"tar xf backup.tgz --overwrite":          false,
		"unzip -o backup.zip":                    false,
		"unzip settings.zip":                     false,
		"tar xkf settings.tar":                   false,
		"tar xf settings.tar docs":               false,
		"tar xf settings.tar -C build":           false,
	} {
		if _, verdict := judge(t, m, command); verdict.Decision.Holds() != holds {
			t.Errorf("%s\n\tgot %+v, want held: %v", command, verdict, holds)
		}
	}
}
