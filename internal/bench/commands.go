//go:build unix

package main

import (
	"os"
	"path/filepath"
)

func (b *bench) memory() {
	const explore = "ravel explore fib2-mixed:n=9 --exhaustive --json"
	counted, kept := b.once(explore), b.once(explore+" -o graph.ravel")
	n := counted.counts()
	atMost("fib2-mixed n=9, counting: bytes a state", counted.bytes/n.States, 48, "%.0f MB", counted.megabytes())
	atMost("with the graph kept and saved: more bytes a transition", (kept.bytes-counted.bytes)/n.Transitions, 20,
		"%.0f MB, %.1f s", kept.megabytes(), kept.seconds)
}

func (b *bench) commands() {
	const examples = "programs/asyncio/examples"
	must(0, os.CopyFS(filepath.Join(b.dir, "examples"), os.DirFS(examples)))
	for _, c := range []struct {
		line    string
		seconds float64
	}{
		{"ravel explore fib1 --seeds 1000", 0.5},
		{"ravel explore fib2:n=4 --exhaustive", 5},
		{"ravel explore fib2:n=5 --exhaustive", 10},
		{"ravel explore two-phase --exhaustive", 2},
		{"ravel check fib2:n=12", 1},
	} {
		atMost(c.line+": seconds", b.median(c.line).seconds, c.seconds, "")
	}
	slowest, name := 0.0, ""
	for _, path := range must(filepath.Glob(examples + "/*.py")) {
		if c := b.median("ravel check examples/" + filepath.Base(path)); c.seconds > slowest {
			slowest, name = c.seconds, filepath.Base(path)
		}
	}
	atMost("ravel check on each asyncio example: most seconds", slowest, 2, "%s", name)
}
