package main

import (
	"fmt"
	"os"
	"strings"
)

// The secret is printed quoted, and across the column at which a step's text is cut.
func main() {
	key := os.Getenv("MY_TOKEN")
	fmt.Println(strings.Repeat(".", 50) + key)
	fmt.Printf("%q\n", key)
	fmt.Fprintln(os.Stderr, "rejected:", key)
	os.Exit(1)
}
