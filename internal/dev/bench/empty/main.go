// Empty is the program that the benchmark measures the hooks against.
package main

func main() {}
