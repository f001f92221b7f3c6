package adapter

import (
	"fmt"
	"strings"

	"github.com/belay-hooks/belay/internal/base/words"
	"github.com/belay-hooks/belay/internal/host"
)

var builtins = [...]*builtin{&claudeCode, &codex, &geminiCLI, &kimiCLI, &hermes, &copilotCLI, &openCode, &cursor}

// Names lists the built-in hosts that run hook programs.
func Names() []string {
	names := make([]string, len(builtins))
	for i, h := range builtins {
		names[i] = h.facts.Name
	}
	return names
}

// Open gives the adapter that a --host value stands for: one of [Names], or the path of a
// mapping file. Its result is safe for concurrent use.
func Open(nameOrPath string) (Adapter, error) {
	if facts := host.Called(nameOrPath); facts != nil {
		for _, h := range builtins {
			if h.facts.Name == facts.Adapter() {
				return h, nil
			}
		}
	}
	switch {
	case strings.ContainsAny(nameOrPath, `./\`):
		return loadMapping(nameOrPath)
	case nameOrPath == "a3s-code", nameOrPath == "openclaw":
		return nil, fmt.Errorf("%[1]s starts no hook programs: run `bridge %[1]s` for it, or name another host with --host", nameOrPath)
	}
	return nil, fmt.Errorf("unknown host %q%s: use %s, or the path of a mapping file",
		nameOrPath, words.Hint(nameOrPath, Names()), strings.Join(Names(), ", "))
}
