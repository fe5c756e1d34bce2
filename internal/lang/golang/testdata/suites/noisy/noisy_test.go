package noisy

import (
	"strings"
	"testing"
)

func TestRaceAfterNoise(*testing.T) {
	for line, n := strings.Repeat("x", 1<<20), 0; n < 5; n++ {
		println(line)
	}
	n, done := 0, make(chan bool)
	go func() { n++; done <- true }()
	n++
	<-done
}
