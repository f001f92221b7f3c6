package intel

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/belay-hooks/belay/event"
	"github.com/belay-hooks/belay/intel/internal/proc"
	"github.com/belay-hooks/belay/intel/internal/value"
	"github.com/belay-hooks/belay/internal/base/files"
	"github.com/belay-hooks/belay/internal/base/places"
	"github.com/belay-hooks/belay/internal/base/secrets"
	"github.com/belay-hooks/belay/internal/host"
)

// FileScan describes the file that a tool works on, and the content that it brings.
type FileScan struct {
	Path        string `json:"path"`                   // absolute, with links resolved
	Traversal   bool   `json:"traversal,omitempty"`    // it was written with a ".."
	Outside     bool   `json:"outside,omitempty"`      // it is not in the workspace
	LinkEscapes bool   `json:"link_escapes,omitempty"` // it seems to be, but a link leads out
	// Sensitive is "env_file", "private_key", "credentials", "system_config" or "".
	Sensitive   string   `json:"sensitive,omitempty"`
	Binary      bool     `json:"binary,omitempty"`
	Size        int      `json:"size"`                  // of the new content, in bytes
	Oversized   bool     `json:"oversized,omitempty"`   // more than 10 MiB
	Credentials []string `json:"credentials,omitempty"` // the formats found in the content
}

func scanFile(p *proc.Proc, call event.Call) *FileScan {
	const binaryProbe, oversize = 8192, 10 << 20
	if len(call.Tool.Paths) == 0 {
		return nil
	}
	written := expandHome(p, value.Clean(call.Tool.Paths[0]))
	var b strings.Builder
	b.WriteString(call.Tool.Content)
	for _, r := range call.Tool.Edits {
		b.WriteString(r.New)
	}
	content := b.String()
	scan := &FileScan{
		Path:        p.Locate(written, true).Path,
		Traversal:   slices.Contains(strings.Split(strings.ReplaceAll(written, `\`, "/"), "/"), ".."),
		Binary:      strings.Contains(content[:min(len(content), binaryProbe)], "\x00"),
		Size:        len(content),
		Oversized:   len(content) > oversize,
		Credentials: secrets.Find(content),
	}
	scan.Outside = call.Workspace == "" || !places.Within(scan.Path, files.Resolve(call.Workspace))
	scan.LinkEscapes = scan.Outside && places.Within(filepath.Clean(p.Abs(written)), call.Workspace)
	scan.Sensitive = host.SecretFile(scan.Path, host.Machine{Home: p.Home, Getenv: p.Getenv})
	setsUpMachine := places.IsSystem(scan.Path) || places.IsStartUp(scan.Path, p.Home)
	if scan.Sensitive == "" && scan.Outside && setsUpMachine {
		scan.Sensitive = "system_config"
	}
	return scan
}
