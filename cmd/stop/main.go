// Stop is the hook that a host runs at the end of a turn. It also makes the other hooks' HTTP requests.
package main

import (
	"os"

	"github.com/belay-hooks/belay/hook"
	"github.com/belay-hooks/belay/internal/base/wire"
)

func main() {
	if len(os.Args) == 2 && os.Args[1] == wire.RelayFlag {
		wire.Relay(os.Stdin, os.Stdout)
		return
	}
	hook.Stop(nil)
}
