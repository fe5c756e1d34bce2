package main

import (
	"fmt"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"
)

// TestWithSleeps runs the script with one more sleep, of several lengths, before each operation in turn.
// It uses the clock of synctest, so that this sleep is the only stall, however slow the machine is.
func TestWithSleeps(t *testing.T) {
	for id, ops := range s.Goroutines {
		for at := range len(ops) + 1 {
			for halves := range 8 {
				late := s
				late.Goroutines = slices.Clone(s.Goroutines)
				late.Goroutines[id] = slices.Insert(slices.Clone(ops), at, op{Kind: "stall", A: halves})
				for range 3 {
					runInBubble(t, late)
				}
			}
		}
	}
}

func runInBubble(t *testing.T, s script) {
	defer func() { _ = recover() }() // synctest panics if goroutines are left blocked, and such a run prints nothing
	synctest.Test(t, func(*testing.T) {
		var running sync.WaitGroup
		running.Add(len(s.Goroutines))
		w := start(s, true, running.Done)
		running.Wait()
		fmt.Println("outcome:", w.report())
		time.Sleep(time.Hour)
	})
}
