package examples

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func read(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestTheManualShowsTheseFiles(t *testing.T) {
	manual := read(t, "../docs/adapters.md")
	for _, path := range []string{"adapter/main.go", "mapping/acme.toml", "mapping/sample.json"} {
		if !strings.Contains(manual, "\n"+read(t, path)+"```\n") {
			t.Errorf("docs/adapters.md does not show %s as it is", path)
		}
	}
}

// buildElsewhere builds the example in a module of its own, which cannot import internal packages.
func buildElsewhere(t *testing.T) string {
	root, err := filepath.Abs("..")
	if err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	_, requirements, _ := strings.Cut(read(t, "../go.mod"), "\n")
	for name, content := range map[string]string{
		"main.go": read(t, "adapter/main.go"),
		"go.sum":  read(t, "../go.sum"),
		"go.mod": "module example.test/acme\n" + requirements +
			"\nrequire github.com/belay-hooks/belay v0.0.0\nreplace github.com/belay-hooks/belay => \"" + filepath.ToSlash(root) + "\"\n",
	} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	build := exec.Command("go", "build", "-buildvcs=false", "-o", "acme.exe", ".")
	build.Dir, build.Env = dir, append(os.Environ(), "GOWORK=off")
	if out, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v:\n%s", err, out)
	}
	return filepath.Join(dir, "acme.exe")
}

func TestTheAdapterWorksFromAnotherModule(t *testing.T) {
	program, home := buildElsewhere(t), t.TempDir()
	for _, c := range []struct {
		input, stderr string
		exit          int
	}{
		{`{"hook": "before_run", "command": "ls"}`, "", 0},
		{`{"hook": "before_run", "command": "rm -rf ~"}`, "belay: refused: rm -rf ~\n", 2},
		{`{"hook": "after_run", "command": "rm -rf ~"}`, "", 0},
		{`{"hook": "lunch"}`, "", 0},
		{`{"hook":`, "belay: refused: cannot read", 2},
	} {
		cmd := exec.Command(program)
		cmd.Stdin, cmd.Dir, cmd.Env = strings.NewReader(c.input), t.TempDir(), []string{"HOME=" + home}
		out, _ := cmd.CombinedOutput()
		if cmd.ProcessState.ExitCode() != c.exit || !strings.HasPrefix(string(out), c.stderr) || c.stderr == "" && len(out) > 0 {
			t.Errorf("%s: exit %d, %q", c.input, cmd.ProcessState.ExitCode(), out)
		}
	}
}
