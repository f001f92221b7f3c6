// Bridge guards the agent hosts that keep a connection open instead of starting hook programs.
package main

import (
	"os"

	"github.com/belay-hooks/belay/internal/app/bridge/command"
)

func main() { os.Exit(command.Main(os.Args[1:])) }
