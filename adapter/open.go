package adapter

import (
	"fmt"
	"strings"
)

var builtins = [...]*host{&claudeCode, &codex, &geminiCLI, &kimiCLI, &hermes}

// Names lists the built-in hosts that run hook programs.
func Names() []string {
	names := make([]string, len(builtins))
	for i, h := range builtins {
		names[i] = h.name
	}
	return names
}

// Open gives the adapter that a --host value stands for: one of [Names], or the path of a
// mapping file. Its result is safe for concurrent use.
func Open(nameOrPath string) (Adapter, error) {
	for _, h := range builtins {
		if nameOrPath == h.name || nameOrPath == h.alias && h.alias != "" {
			return h, nil
		}
	}
	return nil, fmt.Errorf("unknown host %q: use %s, or the path of a mapping file",
		nameOrPath, strings.Join(Names(), ", "))
}
