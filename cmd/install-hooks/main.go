// Install-hooks adds Belay's hooks to the agent hosts' settings, and takes them out again.
package main

import (
	"os"

	"github.com/belay-hooks/belay/internal/app/install"
)

func main() { os.Exit(install.Main(os.Args[1:], os.Stdout, os.Stderr)) }
