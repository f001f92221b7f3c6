// Scope-sync writes the blocked tools into the host's own settings at session start.
package main

import (
	"os"

	"github.com/belay-hooks/belay/internal/app/scope"
)

func main() { scope.Main(os.Args[1:], os.Stdin, os.Stdout, os.Stderr) }
