// Liveness-probe proves that a host's hooks really hold a call.
package main

import (
	"os"

	"github.com/belay-hooks/belay/internal/app/probe"
)

func main() { os.Exit(probe.Main(os.Args[1:], os.Stdin, os.Stdout, os.Stderr)) }
