package setup

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/belay-hooks/belay/internal/base/files"
	"github.com/belay-hooks/belay/internal/base/words"
	"github.com/belay-hooks/belay/internal/host/edit"
)

// TrustPaths are where the user's config.toml says whether Codex runs an entry. The key holds the
// entry's position, so it changes when an entry ahead of it is removed. Codex follows a link in its
// folder's path only if CODEX_HOME is set, so there may be two; the first is the one in force.
func TrustPaths(m Machine, e Entry) (paths []edit.Path) {
	names := []string{e.File}
	if dir := filepath.Dir(e.File); dir == Codex.Folder(m) && files.Resolve(dir) != dir {
		if names = append(names, filepath.Join(files.Resolve(dir), filepath.Base(e.File))); m.Getenv(Codex.folderVar) != "" {
			slices.Reverse(names)
		}
	}
	for _, name := range names {
		paths = append(paths, edit.Path{"hooks", "state", fmt.Sprintf("%s:%s:%d:%d", name, words.SnakeCase(e.Event), e.Path[2], e.Path[4])})
	}
	return paths
}

// TrustHash is what Codex expects at [TrustPaths] for an entry that its user has reviewed.
func TrustHash(e Entry) string {
	handler := map[string]any{"async": false, "timeout": Codex.DefaultTimeout.Seconds()}
	for _, key := range []string{"type", "command", "async", "timeout", "onFailure", "statusMessage", "additionalContextLimit"} {
		if value := e.Fields[key]; value != nil {
			handler[key] = value
		}
	}
	identity := map[string]any{"event_name": words.SnakeCase(e.Event), "hooks": []any{handler}}
	if e.Matcher != nil && e.Event != "Stop" && e.Event != "UserPromptSubmit" {
		identity["matcher"] = e.Matcher
	}
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(identity) // a value that JSON cannot hold gives a hash that Codex does not accept either
	return fmt.Sprintf("sha256:%x", sha256.Sum256(bytes.TrimSpace(text.Bytes())))
}

// ConsentFile lists the hooks that Hermes may run.
func ConsentFile(m Machine) string {
	return filepath.Join(Hermes.Folder(m), "shell-hooks-allowlist.json")
}

// Approval gives the position of an entry's approval in the [ConsentFile], or -1.
func Approval(consent *File, e Entry) int {
	list, _ := consent.Get("approvals").([]any)
	for i := range list {
		if consent.Get("approvals", i, "event") == e.Event && consent.Get("approvals", i, "command") == e.Command() {
			return i
		}
	}
	return -1
}
