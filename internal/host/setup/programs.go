package setup

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"github.com/belay-hooks/belay/internal/base/files"
)

// The programs that hook entries run.
const (
	Pretool   = "pretool"
	Posttool  = "posttool"
	Stop      = "stop"
	Probe     = "liveness-probe"
	ScopeSync = "scope-sync"
)

// HookPrograms lists the programs that hook entries run.
func HookPrograms() []string { return []string{Pretool, Posttool, Stop, Probe, ScopeSync} }

// ManagedPrograms is the folder of the programs that an administrator's entries name.
func ManagedPrograms() string {
	if runtime.GOOS == "windows" {
		return `C:\Program Files\belay\bin`
	}
	return "/usr/local/lib/belay/bin"
}

// ProgramPath is the file of a program in a folder.
func ProgramPath(dir, name string) string {
	if runtime.GOOS == "windows" {
		name += ".exe"
	}
	return filepath.Join(dir, name)
}

func programName(path string) string { return strings.TrimSuffix(filepath.Base(path), ".exe") }

// Manifest records the programs as they were installed. It lies beside their folder.
type Manifest struct {
	Version  int              `json:"version"`
	Programs map[string]Stamp `json:"programs"`
}

// Stamp identifies a program's file.
type Stamp struct {
	SHA256   string    `json:"sha256"`
	Size     int64     `json:"size"`
	Modified time.Time `json:"modified"`
}

// ManifestPath is where the manifest of the programs in dir lies.
func ManifestPath(dir string) string { return filepath.Join(filepath.Dir(dir), "programs.json") }

// StampOf reads a program's file.
func StampOf(path string) (Stamp, error) {
	f, err := files.Open(path)
	if err != nil {
		return Stamp{}, err
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil {
		return Stamp{}, err
	}
	sum := sha256.New()
	_, err = io.Copy(sum, f)
	return Stamp{hex.EncodeToString(sum.Sum(nil)), info.Size(), info.ModTime().UTC()}, err
}

// Replaced reports whether a program differs from the one that the installer put there. It reads
// the program only if its size or time has changed.
func Replaced(path string) bool {
	var manifest Manifest
	data, _ := files.Read(ManifestPath(files.Resolve(filepath.Dir(path))), 1<<20)
	if json.Unmarshal(data, &manifest) != nil {
		return false
	}
	want, listed := manifest.Programs[programName(path)]
	if info, err := os.Stat(path); !listed || err != nil || info.Size() == want.Size && info.ModTime().Equal(want.Modified) {
		return false
	}
	got, _ := StampOf(path)
	return got.SHA256 != want.SHA256
}
