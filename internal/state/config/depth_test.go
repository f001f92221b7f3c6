package config

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestADeepProjectFileIsRefusedUndecoded(t *testing.T) {
	home := t.TempDir()
	s, err := Load(Sources{Environ: []string{"HOME=" + home}, Managed: filepath.Join(home, "none.toml")})
	if err != nil {
		t.Fatal(err)
	}
	project := t.TempDir()
	if err := os.WriteFile(filepath.Join(project, ".belay.toml"), []byte(strings.Repeat("a.", 1000)+"a = 1\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := s.ForProject(project); err == nil || !strings.Contains(err.Error(), "nested more than") {
		t.Errorf("got %v", err)
	}
}
