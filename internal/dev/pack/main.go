// Pack turns each folder that it is given into an archive beside it, and lists their checksums in
// SHA256SUMS. The same files give the same bytes, whoever packs them, and whenever.
package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// epoch is every file's time: the earliest that zip can hold.
var epoch = time.Date(1980, 1, 1, 0, 0, 0, 0, time.UTC)

type member struct {
	name    string
	mode    fs.FileMode
	content []byte
}

func main() {
	log.SetFlags(0)
	if len(os.Args) < 2 {
		log.Fatal("usage: pack FOLDER...")
	}
	if err := packAll(os.Args[1:]); err != nil {
		log.Fatal("pack: ", err)
	}
}

func packAll(dirs []string) error {
	var sums bytes.Buffer
	for _, dir := range dirs {
		members, err := read(dir)
		if err != nil {
			return err
		}
		path, write := filepath.Clean(dir)+".tar.gz", writeTar
		if strings.Contains(filepath.Base(dir), "windows") {
			path, write = filepath.Clean(dir)+".zip", writeZip
		}
		var archive bytes.Buffer
		if err := write(&archive, members); err != nil {
			return err
		}
		if err := os.WriteFile(path, archive.Bytes(), 0o644); err != nil {
			return err
		}
		fmt.Fprintf(&sums, "%x  %s\n", sha256.Sum256(archive.Bytes()), filepath.Base(path))
	}
	return os.WriteFile(filepath.Join(filepath.Dir(filepath.Clean(dirs[0])), "SHA256SUMS"), sums.Bytes(), 0o644)
}

func read(dir string) (members []member, err error) {
	tree := os.DirFS(dir)
	err = fs.WalkDir(tree, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		m := member{name: filepath.Base(dir) + "/" + name, mode: 0o755}
		if name == "LICENSE" || strings.HasSuffix(name, ".md") {
			m.mode = 0o644
		}
		m.content, err = fs.ReadFile(tree, name)
		members = append(members, m)
		return err
	})
	return members, err
}

func writeTar(w io.Writer, members []member) error {
	compressed := gzip.NewWriter(w)
	archive := tar.NewWriter(compressed)
	for _, m := range members {
		if err := archive.WriteHeader(&tar.Header{Name: m.name, Mode: int64(m.mode), Size: int64(len(m.content)), ModTime: epoch}); err != nil {
			return err
		}
		if _, err := archive.Write(m.content); err != nil {
			return err
		}
	}
	return errors.Join(archive.Close(), compressed.Close())
}

func writeZip(w io.Writer, members []member) error {
	archive := zip.NewWriter(w)
	for _, m := range members {
		header := &zip.FileHeader{Name: m.name, Method: zip.Deflate, Modified: epoch}
		header.SetMode(m.mode)
		file, err := archive.CreateHeader(header)
		if err != nil {
			return err
		}
		if _, err := file.Write(m.content); err != nil {
			return err
		}
	}
	return archive.Close()
}
