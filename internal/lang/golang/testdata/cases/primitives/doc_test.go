// Package primitives has a pair of tests for each way in which goroutines can meet.
// Some schedule fails each TestBuggy, and none fails its twin, TestFixed.
package primitives

import "sync"

// together runs each function in a goroutine, and waits for them all.
func together(functions ...func()) {
	var wg sync.WaitGroup
	for _, f := range functions {
		wg.Go(f)
	}
	wg.Wait()
}
