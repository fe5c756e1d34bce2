// Command gotest runs go test with the given arguments, and ends by saying which
// tests were skipped and why, which go test leaves out. In CI, a test may be
// skipped only if another make target runs it.
package main

import (
	"fmt"
	"os"
	"os/exec"
)

func main() {
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, "gotest:", err)
		os.Exit(1)
	}
}

func run() error {
	test := exec.Command("go", append([]string{"test", "-json"}, os.Args[1:]...)...)
	test.Stderr = os.Stderr
	events, err := test.StdoutPipe()
	if err != nil {
		return err
	}
	if err := test.Start(); err != nil {
		return err
	}
	missed, err := report(os.Stdout, events)
	if err != nil {
		return err
	}
	if err := test.Wait(); err != nil {
		return err
	}
	if missed > 0 && os.Getenv("CI") == "true" {
		return fmt.Errorf("CI may skip only tests of other make targets, but skipped %d others", missed)
	}
	return nil
}
