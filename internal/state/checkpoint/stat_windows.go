package checkpoint

import (
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"
)

type openFolder struct{ path string }

func openFolderAt(path string) (openFolder, error) { return openFolder{path}, nil }

// names lists the entries in no order.
func (f openFolder) names() ([]string, error) {
	dir, err := os.Open(f.path)
	if err != nil {
		return nil, err
	}
	defer dir.Close()
	return dir.Readdirnames(-1)
}

func (openFolder) close() {}

func (f openFolder) look(name string) (status, error) { return look(filepath.Join(f.path, name)) }

// look describes a path without following a last link. A junction is special, and is not entered.
func look(path string) (status, error) {
	info, err := os.Lstat(path)
	if err != nil {
		return status{}, err
	}
	s := status{size: info.Size(), mode: info.Mode().Perm(), kind: Special}
	s.modified = info.ModTime().UnixNano()
	if data, ok := info.Sys().(*syscall.Win32FileAttributeData); ok {
		s.inode = data.CreationTime.Nanoseconds() // which tells a file from one that took its place
	}
	switch {
	case info.Mode()&fs.ModeSymlink != 0:
		s.kind = Link
	case info.IsDir():
		s.kind = Folder
	case info.Mode().IsRegular():
		s.kind = File
	}
	if s.changed = s.modified; s.kind == File {
		s.changed = changeTime(path, s.modified)
	}
	return s, nil
}

// changeTime needs a handle, as no listing that Go makes holds it.
func changeTime(path string, fallback int64) int64 {
	name, err := windows.UTF16PtrFromString(path)
	if err != nil {
		return fallback
	}
	const shareAll = windows.FILE_SHARE_READ | windows.FILE_SHARE_WRITE | windows.FILE_SHARE_DELETE
	h, err := windows.CreateFile(name, windows.FILE_READ_ATTRIBUTES, shareAll, nil, windows.OPEN_EXISTING, windows.FILE_FLAG_OPEN_REPARSE_POINT, 0)
	if err != nil {
		return fallback
	}
	defer func() { _ = windows.CloseHandle(h) }()
	var basic struct { // FILE_BASIC_INFO
		_, _, _, changed windows.Filetime
		_                uint64
	}
	err = windows.GetFileInformationByHandleEx(h, windows.FileBasicInfo, (*byte)(unsafe.Pointer(&basic)), uint32(unsafe.Sizeof(basic)))
	if err != nil || basic.changed == (windows.Filetime{}) {
		return fallback
	}
	return basic.changed.Nanoseconds()
}

// diskSpace gives the free and the total bytes of the disk that holds dir.
func diskSpace(dir string) (free, total int64, err error) {
	name, err := windows.UTF16PtrFromString(dir)
	if err != nil {
		return 0, 0, err
	}
	var available, size uint64
	err = windows.GetDiskFreeSpaceEx(name, &available, &size, nil)
	return int64(available), int64(size), err
}
