// Stop is the hook that a host runs at the end of a turn.
package main

import "github.com/belay-hooks/belay/hook"

func main() { hook.Stop(nil) }
