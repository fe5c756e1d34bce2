//go:build unix

package main

import (
	"encoding/json"
	"log"
)

// symbolic sets searches of huge graphs against the time in which SPIN enumerates 1.7 million states.
// It also compares an ordinary check with counting the same graph.
func (b *bench) symbolic() {
	b.compileSpin("fib2-mixed", 8)
	cases := []struct{ command, verdict string }{
		{"explore fib2:n=12", ""}, {"explore two-phase:n=30", ""},
		{"check philosophers:n=40", "violated"}, {"check philosophers:n=40,fixed=true", "proved"},
	}
	lines := []string{"pan -E -n -w23"}
	for _, c := range cases {
		lines = append(lines, "ravel "+c.command+" --symbolic --json")
	}
	costs := b.medians(lines...)
	for i, c := range cases {
		spin, ravel := costs[0], costs[i+1]
		var found struct{ Verdict, Limit string }
		if must(0, json.Unmarshal(ravel.output, &found)); found.Verdict != c.verdict || found.Limit != "" {
			log.Fatalf("%s: got %+v", c.command, found)
		}
		atLeast(c.command+": times SPIN", spin.seconds/ravel.seconds, 1,
			"%.2f s, %.0f MB for %.1e states, against %.1f s", ravel.seconds, ravel.megabytes(), ravel.counts().States, spin.seconds)
	}
	both := b.medians("ravel check two-phase:n=7 --no-reduce --json", "ravel explore two-phase:n=7 --exhaustive --json")
	atMost("check two-phase:n=7: times explore --exhaustive", both[0].seconds/both[1].seconds, 1.5,
		"%.2f s against %.2f s", both[0].seconds, both[1].seconds)
}
