// Belay is the command for people: it explains verdicts, shows the journal, grants held calls and
// undoes losses.
package main

import (
	"os"

	"github.com/belay-hooks/belay/internal/app/cli"
)

func main() { os.Exit(cli.Main(os.Args[1:])) }
