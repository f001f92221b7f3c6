package paths

import "testing"

func TestBelow(t *testing.T) {
	const outside = "outside"
	for _, c := range []struct {
		style           Style
		path, dir, want string
	}{
		{POSIX, "/a/b/c", "/a", "b/c"},
		{POSIX, "/a", "/a", ""},
		{POSIX, "/a", "/", "a"},
		{POSIX, "/ab", "/a", outside},
		{POSIX, "/A/b", "/a", outside},
		{POSIX, `/a\b`, "/a", outside},
		{POSIX, "/a", "", outside},
		{Mac, "/USERS/Ann/Shop", "/Users/ann", "Shop"},
		{Mac, "/Users/ÅSA/x", "/Users/åsa", "x"},
		{Mac, `/a\b`, "/a", outside},
		{Windows, `c:\users\ANN LEE\a\b`, "C:/Users/Ann Lee", "a/b"},
		{Windows, `C:\a`, `C:\`, "a"},
		{Windows, `C:\Users\Ann Lee`, `C:\Users\Ann`, outside},
		{Windows, `D:\a`, `C:\`, outside},
		{Windows, `\\NAS\Team\a`, "//nas/team", "a"},
	} {
		got, ok := c.style.Below(c.path, c.dir)
		if !ok {
			got = outside
		}
		if got != c.want {
			t.Errorf("style %d: %s in %s is %q, want %q", c.style, c.path, c.dir, got, c.want)
		}
	}
}

func expect(t *testing.T, f func(string) string, cases map[string]string) {
	t.Helper()
	for word, want := range cases {
		if got := f(word); got != want {
			t.Errorf("%s: got %q, want %q", word, got, want)
		}
	}
}

func TestOnVolume(t *testing.T) {
	expect(t, func(word string) string {
		abs, _ := OnVolume(Unmount(word), `C:\work`)
		return abs
	}, map[string]string{
		`C:\a\b`: "C:/a/b", `c:/a\b`: "C:/a/b", `C:\\a`: "C:/a", `c:a`: "C:/work/a", `C:`: "C:/work/", `d:a`: "D:/a",
		"/c/a": "C:/a", "/c:/a": "C:/a", "/D": "D:/", "/mnt/c/a": "C:/a", "/cygdrive/c/a": "C:/a", "/proc/cygdrive/c/a": "C:/a",
		`\\nas\team\a`: "//nas/team/a", "//nas/team": "//nas/team/", `\\LocalHost\c$\a`: "C:/a", `\\nas\c$\a`: "//nas/c$/a",
		`\\?\c:\a`: "C:/a", `\\.\C:\a`: "C:/a", `\??\C:\a`: "C:/a", `\\?\unc\nas\team\a`: "//nas/team/a", `\\?\UNC\localhost\d$\a`: "D:/a",
		`\\.\C:`: "/dev/disk/C:", `\\.\physicaldrive1`: "/dev/disk/physicaldrive1", `\\.\pipe\a`: "/dev/pipe/a",
		"a": "", `\a`: "", "/cd/a": "", "/mnt/data": "", `\\nas`: "", "1:a": "",
	})
}

func TestCleanStaysOnItsVolume(t *testing.T) {
	expect(t, Windows.Clean, map[string]string{"C:/a/../../b": "C:/b", "C:/": "C:/", "//nas/team/../other": "//nas/team/other", "/a/../b": "/b"})
}

func TestOpened(t *testing.T) {
	expect(t, Opened, map[string]string{"C:/a. /b..": "C:/a/b", "../.env::$DATA": "../.env", "./a/..": "./a/..", "a::b": "a::b"})
	expect(t, Device, map[string]string{"NUL": "/dev/null", `C:\a\nul`: "/dev/null", "con": "/dev/tty", "null": "null"})
}

func TestReach(t *testing.T) {
	expect(t, POSIX.Reach, map[string]string{
		"C:/a": "/mnt/c/a", "//wsl.localhost/Debian/etc": "/etc", "//wsl$/Debian": "/", "//nas/team/a": "/net/nas/team/a", "/a": "/a",
	})
	expect(t, Windows.Reach, map[string]string{"C:/a": "C:/a", "//nas/team/a": "//nas/team/a"})
}

func TestLookupEnv(t *testing.T) {
	environ := []string{"PATH=first", "=C:=C:\\", "PATH=last", "Path=other"}
	for style, want := range map[Style]string{POSIX: "last", Mac: "last", Windows: "other"} {
		if got, _ := style.LookupEnv(environ, "PATH"); got != want {
			t.Errorf("style %d: got %q, want %q", style, got, want)
		}
	}
}
