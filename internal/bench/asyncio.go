//go:build unix

package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
)

// firstRelease is the commit that the speed of Python searches is compared with.
const firstRelease = "3400bb2"

// asyncio measures exhaustive search of a Python program, against the first release.
func (b *bench) asyncio() {
	must(0, os.CopyFS(filepath.Join(b.dir, "asyncio"), os.DirFS("programs/asyncio/examples")))
	const args = " explore asyncio/fib.py:n=5 --exhaustive --json"
	lines := []string{"ravel" + args}
	if released, err := b.buildRelease(firstRelease); err != nil {
		fmt.Printf("no comparison with %s, which cannot be built from this checkout: %v\n", firstRelease, err)
	} else {
		lines = append(lines, released+args)
	}
	c := b.medians(lines...)
	transitions := c[0].counts().Transitions
	atLeast("asyncio fib2 n=5, exhaustive: transitions a second", transitions/c[0].seconds, 10_000,
		"%.0f in %.1f s", transitions, c[0].seconds)
	if len(c) > 1 {
		atLeast("the same: times as fast as "+firstRelease, c[1].seconds/c[0].seconds, 3,
			"%.0f in %.1f s", c[1].counts().Transitions, c[1].seconds)
	}
}

// buildRelease builds ravel as it was at a commit, and returns the path of the binary.
func (b *bench) buildRelease(commit string) (string, error) {
	source := filepath.Join(b.dir, commit)
	for _, line := range [][]string{
		{"git", "clone", "--quiet", "--no-checkout", ".", source},
		{"git", "-C", source, "checkout", "--quiet", commit},
		{"go", "build", "-C", source, "-o", "released", "."},
	} {
		if output, err := exec.Command(line[0], line[1:]...).CombinedOutput(); err != nil {
			return "", fmt.Errorf("%w: %s", err, output)
		}
	}
	return filepath.Join(source, "released"), nil
}
