//go:build unix

package checkpoint

import (
	"errors"
	"io/fs"
	"sync"

	"golang.org/x/sys/unix"
)

// openFolder is a folder whose entries are looked at by name alone, which spares the system the rest of the path.
type openFolder struct{ fd int }

var listingBuffers sync.Pool

// openFolderAt opens a folder, but no link to one.
func openFolderAt(path string) (openFolder, error) {
	fd, err := unix.Open(path, unix.O_RDONLY|unix.O_DIRECTORY|unix.O_NOFOLLOW|unix.O_CLOEXEC, 0)
	if errors.Is(err, unix.EINTR) {
		return openFolderAt(path)
	}
	return openFolder{fd}, err
}

// names lists the entries in no order.
func (f openFolder) names() (names []string, err error) {
	buffer, _ := listingBuffers.Get().(*[32 << 10]byte)
	if buffer == nil {
		buffer = new([32 << 10]byte)
	}
	defer listingBuffers.Put(buffer)
	for {
		switch n, err := unix.ReadDirent(f.fd, buffer[:]); {
		case errors.Is(err, unix.EINTR):
		case err != nil || n <= 0:
			return names, err
		default:
			_, _, names = unix.ParseDirent(buffer[:n], -1, names)
		}
	}
}

func (f openFolder) close() { _ = unix.Close(f.fd) }

func (f openFolder) look(name string) (status, error) {
	var st unix.Stat_t
	err := unix.Fstatat(f.fd, name, &st, unix.AT_SYMLINK_NOFOLLOW)
	if err == unix.EINTR {
		return f.look(name)
	} else if err != nil {
		return status{}, err
	}
	s := status{
		stamp: stamp{st.Mtim.Nano(), st.Ctim.Nano(), int64(st.Ino)}, device: int64(st.Dev),
		size: st.Size, mode: fs.FileMode(st.Mode & 0o777), kind: Special,
	}
	switch st.Mode & unix.S_IFMT {
	case unix.S_IFREG:
		s.kind = File
	case unix.S_IFDIR:
		s.kind = Folder
	case unix.S_IFLNK:
		s.kind = Link
	}
	if st.Mode&unix.S_ISUID != 0 {
		s.mode |= fs.ModeSetuid
	}
	if st.Mode&unix.S_ISGID != 0 {
		s.mode |= fs.ModeSetgid
	}
	if st.Mode&unix.S_ISVTX != 0 {
		s.mode |= fs.ModeSticky
	}
	return s, nil
}

// look describes a path without following a last link.
func look(path string) (status, error) { return openFolder{unix.AT_FDCWD}.look(path) }

// diskSpace gives the free and the total bytes of the disk that holds dir.
func diskSpace(dir string) (free, total int64, err error) {
	var st unix.Statfs_t
	err = unix.Statfs(dir, &st)
	block := uint64(st.Bsize) // its type differs between systems
	return int64(st.Bavail * block), int64(st.Blocks * block), err
}
