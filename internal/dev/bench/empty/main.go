// Empty is the program that the benchmark measures the hooks against. It only reads its input.
package main

import (
	"io"
	"os"
)

func main() { _, _ = io.Copy(io.Discard, os.Stdin) }
