package forward

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/belay-hooks/belay/internal/base/files"
	"github.com/belay-hooks/belay/internal/base/places"
	"github.com/belay-hooks/belay/internal/base/task"
	"github.com/belay-hooks/belay/internal/state/config"
)

// The exporter is `belay export`, so that no hook links OpenTelemetry. It reads the journal itself,
// and all that a hook does for it is to see that one runs.

// ExportDir is the folder of the configured export, or "" if there is none.
func ExportDir(s *config.Settings) string {
	if s.Remote.Export.URL == "" || s.StateDir == "" {
		return ""
	}
	return folder(s, "export", s.Remote.Export.URL)
}

// Attend makes this process the one that follows the journal, or gives [files.ErrBusy].
func Attend(s *config.Settings) (io.Closer, error) {
	return files.Lock(filepath.Join(ExportDir(s), "follower"), 0)
}

func exportUnattended(s *config.Settings) bool {
	if ExportDir(s) == "" {
		return false
	}
	held, err := Attend(s)
	return err == nil && held.Close() == nil
}

func startExport(s *config.Settings) error {
	program, err := exporter(s)
	if err != nil {
		return err
	}
	cmd := exec.Command(program, "export", "--follow")
	if _, err := os.Stat(s.File); err == nil {
		cmd.Args = append(cmd.Args, "--config", s.File)
	}
	cmd.Env = s.Environ
	if err := cmd.Start(); err != nil {
		return fmt.Errorf("cannot start the export: %w", err)
	}
	go task.Safely(cmd.Wait) //nolint:errcheck // it only clears the process away, for a program that lives on
	return nil
}

// exporter finds belay beside this program, or else where the installer puts it. The PATH is not
// searched, since a repository can set it.
func exporter(s *config.Settings) (string, error) {
	self, _ := os.Executable()
	for _, dir := range []string{filepath.Dir(files.Resolve(self)), places.Programs(s.Home)} {
		if path, err := exec.LookPath(filepath.Join(dir, "belay")); err == nil && filepath.IsAbs(dir) {
			return path, nil
		}
	}
	return "", fmt.Errorf("cannot start the export: belay is not beside %s; run install-hooks again", self)
}
