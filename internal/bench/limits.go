//go:build unix

package main

import "fmt"

// limits measures how closely a check keeps to each limit, on programs that are hard to stop.
func (b *bench) limits() {
	for _, c := range []struct {
		program string
		seconds float64
	}{{"two-phase:n=18", 1}, {"limits/slow.py", 2}, {"limits/tasks.py:n=100", 3}, {"limits/tasks.py:n=1000", 3}} {
		took := b.median(fmt.Sprint("ravel check ", c.program, " --timeout ", c.seconds)).seconds
		atMost(c.program+": seconds past --timeout", took-c.seconds, 2, "of %g", c.seconds)
	}
	atMost("tasks.py:n=100 --max-states 2: seconds", b.median("ravel check limits/tasks.py:n=100 --max-states 2").seconds, 2, "")
	// The peak is that of the largest single process.
	for _, program := range []string{"two-phase:n=30", "limits/hog.py:mb=200"} {
		c := b.median("ravel check " + program + " --max-memory 100MB")
		atMost(program+": peak, times --max-memory", c.megabytes()/100, 1.25, "%.1f s", c.seconds)
	}
	c := b.medians("ravel explore limits/tasks.py:n=400 --seeds 1 --json", "ravel explore limits/tasks.py:n=1600 --seeds 1 --json")
	atMost("one Python run of 1,600 tasks: times that of 400", c[1].seconds/c[0].seconds, 4, "%.1f s against %.1f s", c[1].seconds, c[0].seconds)
}
