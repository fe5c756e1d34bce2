//go:build unix

package main

import (
	"encoding/json"
	"log"
)

// protocols times the checks of the built-in protocols against SPIN's search of fib2-mixed:n=8.
func (b *bench) protocols() {
	b.compileSpin("fib2-mixed", 8)
	checks := []struct{ program, verdict string }{
		{"paxos", "violated"}, {"paxos:fixed=true", "proved"}, {"raft-election", "violated"}, {"raft-election:fixed=true", "proved"},
	}
	lines := []string{"pan -E -n -w23"}
	for _, c := range checks {
		lines = append(lines, "ravel check --json "+c.program)
	}
	costs := b.medians(lines...)
	for i, c := range checks {
		spin, ravel := costs[0], costs[i+1]
		var report struct {
			Verdict string
			States  int
		}
		if must(0, json.Unmarshal(ravel.output, &report)); report.Verdict != c.verdict {
			log.Fatalf("%s is %s, and should be %s", c.program, report.Verdict, c.verdict)
		}
		atLeast(c.program+", "+c.verdict+": times SPIN's fib2-mixed n=8", spin.seconds/ravel.seconds, 1,
			"%.2f s, %d states, against %.1f s", ravel.seconds, report.States, spin.seconds)
	}
}
