// Posttool is the hook that a host runs after a tool call, and on other events that are only recorded.
package main

import "github.com/belay-hooks/belay/hook"

func main() { hook.Posttool(nil) }
