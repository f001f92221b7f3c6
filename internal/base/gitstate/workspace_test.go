package gitstate

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/belay-hooks/belay/internal/base/files"
)

func TestWorkspace(t *testing.T) {
	top := files.Resolve(t.TempDir())
	at := func(name string) string { return filepath.Join(top, name) }
	for _, name := range []string{
		".git/HEAD", "home/.git/HEAD", "home/notes/a", "home/repo/.git/HEAD", "home/repo/src/deep/a",
		"home/repo/module/.git", "home/repo/module/src/a", "home/repo/stray/.git/a", "elsewhere/a",
	} {
		if err := files.Write(at(name), nil, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	cases := map[string]string{
		at("home/repo"):            at("home/repo"),
		at("home/repo/src/deep"):   at("home/repo"),
		at("home/repo/not/there"):  at("home/repo"),
		at("home/repo/stray"):      at("home/repo"),
		at("home/repo/module/src"): at("home/repo/module"),
		at("home/notes"):           at("home/notes"),
		at("elsewhere"):            at("elsewhere"),
		at("home"):                 "",
		top:                        "",
		"/":                        "",
		"home/repo":                "",
		"":                         "",
	}
	if os.Symlink(at("home/repo/src"), at("link")) == nil && files.Resolve(at("link")) != at("link") {
		cases[at("link")] = at("home/repo")
	}
	for project, want := range cases {
		if got := Workspace(project, at("home")); got != want {
			t.Errorf("Workspace(%q) = %q, want %q", project, got, want)
		}
	}
}
