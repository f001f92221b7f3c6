package mask

import (
	"encoding/base64"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/belay-hooks/belay/event"
	"github.com/belay-hooks/belay/internal/base/files"
	"github.com/belay-hooks/belay/internal/base/words"
)

func TestSettings(t *testing.T) {
	w := newWorkspace(t).typical()
	w.write("~/.config/belay/config.toml", `[masking]
variables = ["LICENCE_*"]
files = ["~/vault/*.txt"]
exempt_variables = ["GITHUB_TOKEN"]
exempt_files = ["~/.aws/credentials", "demo"]
exempt_patterns = ["^Tr0ub"]
`)
	w.write(".belay.toml", `[masking]
enabled = false
files = ["*.cfg"]
patterns = ['ticket (\d{6})']
exempt_variables = ["API_KEY"]
exempt_files = [".env"]
exempt_patterns = ["."]
`)
	w.environ = append(w.environ, "LICENCE_CODE=harbor", "BELAY_MASKING_EXEMPT_VARIABLES=API_KEY")
	w.write("~/vault/a.txt", "maple-orbit-tiger\n")
	w.write("deploy/prod.cfg", "relay = x"+apiKey[1:12]+"\nregion = eu-west-1")
	w.write("demo/.env", "TOKEN=sk-"+otherKey)
	w.masks(apiKey+" harbor ticket 123456",
		"[belay-masked API_KEY from .env] [belay-masked LICENCE_CODE from the environment] ticket [belay-masked value of masking.patterns]")
	w.masks("maple-orbit-tiger x"+apiKey[1:12], "[belay-masked secret from ~/vault/a.txt] [belay-masked relay from deploy/prod.cfg]")
	w.leaves(githubKey, otherKey+otherKey, "Tr0ub4dor-3x", "sk-"+otherKey, "eu-west-1")
	if !w.settings().Masking.Enabled {
		t.Error("a project switched masking off")
	}
}

func TestNewFilesCountAtOnceAndNoValueIsStored(t *testing.T) {
	w := newWorkspace(t)
	w.write("apps/web/index.js", "")
	// Folders that changed a moment ago are listed anew in any case.
	settle := func(age time.Duration) {
		for _, dir := range []string{".", "apps", "apps/web"} {
			if err := os.Chtimes(w.path(dir), time.Time{}, time.Now().Add(-age)); err != nil {
				t.Fatal(err)
			}
		}
	}
	settle(time.Hour)
	w.leaves(apiKey)
	w.write("apps/web/.env", "TOKEN="+apiKey)
	w.write("~/.netrc", "password "+otherKey)
	w.masks(apiKey+otherKey, "[belay-masked TOKEN from apps/web/.env][belay-masked password from ~/.netrc]")
	w.write("apps/web/.env", "TOKEN=maple-orbit")
	w.write(".env", "SECRET=tiger-velvet")
	w.masks("maple-orbit tiger-velvet", "[belay-masked TOKEN from apps/web/.env] [belay-masked SECRET from .env]")

	stored := 0
	err := filepath.WalkDir(w.settings().StateDir, func(path string, entry fs.DirEntry, err error) error {
		if data, _ := os.ReadFile(path); err == nil && !entry.IsDir() {
			if stored++; words.Mentions(string(data), apiKey+" "+otherKey+" maple tiger") {
				t.Errorf("%s holds a value", path)
			}
			err = os.WriteFile(path, data[:len(data)/2], 0o600)
		}
		return err
	})
	if err != nil || stored == 0 {
		t.Fatalf("%d files stored: %v", stored, err)
	}
	w.masks(otherKey, "[belay-masked password from ~/.netrc]")
}

func TestFilesBeyondTheWorkspace(t *testing.T) {
	w := workspaceIn(t, filepath.Join(files.Resolve(t.TempDir()), "fixtures"))
	w.write(".env", "TOKEN="+otherKey)
	w.write("../billing/.env", "TOKEN="+apiKey)
	w.masks(apiKey+" "+otherKey, apiKey+" [belay-masked TOKEN from .env]")
	for _, w.call.Tool.Command = range []string{"cd ../billing && make", "docker run --env-file=../billing/.env app"} {
		if _, found := w.masker().Mask(apiKey); len(found) != 1 {
			t.Errorf("%s: found %v", w.call.Tool.Command, found)
		}
	}
}

func TestAValueOutlivesItsFile(t *testing.T) {
	w := newWorkspace(t)
	const password = `k9$Lm"2p@Qx!`
	w.write("api/.env", "TOKEN="+apiKey+"\nPASSWORD='"+password+"'")
	Prepare(t.Context(), w.settings(), w.call)
	w.write("api/.env", "TOKEN="+otherKey)
	const token = "[belay-masked TOKEN from api/.env]"
	w.masks("from "+apiKey+" to "+otherKey, "from "+token+" to "+token)
	w.masks(`k9%24Lm%222p%40Qx%21 k9$Lm\"2p@Qx!`, "[belay-masked PASSWORD from api/.env] [belay-masked PASSWORD from api/.env]")
	if err := os.RemoveAll(w.path("api")); err != nil {
		t.Fatal(err)
	}
	w.masks(otherKey+" "+apiKey, token+" "+token)
	for _, lead := range []string{"", "a", "ab"} {
		if _, found := w.masker().Mask(base64.StdEncoding.EncodeToString([]byte(lead + apiKey))); len(found) != 1 {
			t.Errorf("in base64 after %q: found %v", lead, found)
		}
	}
	w.write("~/.config/belay/config.toml", "[masking]\nexempt_variables = ['TOKEN']")
	w.leaves(apiKey)
}

func TestWhatAResultGivesAwayIsMaskedThroughout(t *testing.T) {
	w := newWorkspace(t)
	w.masks("sent "+apiKey+"\nDB_PASSWORD="+apiKey, "sent [belay-masked DB_PASSWORD]\nDB_PASSWORD=[belay-masked DB_PASSWORD]")

	w.write(".env", "PIN_PASSWORD=5432")
	m := w.masker()
	m.Mask(`{"password": "5432", "client_secret": "` + otherKey + `"}` + privateKey)
	for _, field := range []string{"5432", otherKey, strings.Fields(keyBody)[1]} {
		if masked, _ := m.Mask(field); !strings.HasPrefix(masked, opening) {
			t.Errorf("the field %s stays", field)
		}
	}
}

func TestEffort(t *testing.T) {
	for text, want := range map[string]effort{
		"commit 3f9a2c71b8d04e6f3f9a2c71b8d04e6f3f9a2c71": usual,
		"3f9a2c71 Count the tokens":                       quick,
		"2026-01-02T10:00:00.123Z go1.26.8 linux/amd64":   quick,
		"--- PASS: TestFilesBeyondTheWorkspace (0.04s)":   quick,
		"-rw-r--r-- 1 me me 4096 Dec 29 src/cart/sum.go":  quick,

		apiKey: thorough, "Sunshine24!": thorough, "3f9a2c71b8d04e6f": thorough, "correcthorsebattery": thorough,
		"0b6f1c0e-5d0a-4c4e-9a57-3f1d2b7c8e90": thorough, "k9Lm#2pQx!": thorough,
	} {
		if got := effortFor(event.Tool{}, text); got != want {
			t.Errorf("%s: got %d, want %d", text, got, want)
		}
	}
}

func TestTheQuickEffortMissesNoValue(t *testing.T) {
	w := newWorkspace(t)
	settled := func(name, content string, age time.Duration) {
		w.write(name, content)
		for _, path := range []string{name, "."} {
			if err := os.Chtimes(w.path(path), time.Time{}, time.Now().Add(-age)); err != nil {
				t.Fatal(err)
			}
		}
	}
	settled(".env", "TOKEN="+apiKey, time.Hour)
	settled(".env.local", "PASSWORD=maple-orbit", time.Hour)
	w.leaves("nothing here")
	m := w.masker()
	if masked, _ := m.Mask("maple-orbit"); m.effort != quick || len(m.values) != 1 || !strings.HasPrefix(masked, opening) {
		t.Errorf("effort %d read %d values, and gave %s", m.effort, len(m.values), masked)
	}
	if got := m.Redact("login " + apiKey); got != "login REDACTED" {
		t.Errorf("got %s", got)
	}
	w.masks("commit "+apiKey, "commit [belay-masked TOKEN from .env]")
	settled(".env", "TOKEN=tiger-velvet", time.Minute)
	w.masks("tiger-velvet", "[belay-masked TOKEN from .env]")
}
