// Pretool is the hook that a host runs before a tool call. It holds the call if it would do harm.
package main

import "github.com/belay-hooks/belay/hook"

func main() { hook.Pretool(nil) }
