package hash

import (
	"sync"
	"sync/atomic"
	"testing"
)

func TestSharedIndexIsReadWhileItGrows(t *testing.T) {
	const n = 50_000
	var x SharedIndex
	var added atomic.Uint32
	var readers sync.WaitGroup
	for range 2 {
		readers.Go(func() {
			for i := uint32(0); i < n; i++ {
				before := added.Load()
				if number, found := x.Find(Join(uint64(i), 0)); found && number != i || !found && i < before {
					t.Errorf("hash %d of %d: got %d, %v", i, before, number, found)
					return
				}
			}
		})
	}
	for i := range uint32(n) {
		if number, isNew := x.Add(Join(uint64(i), 0)); number != i || !isNew {
			t.Fatalf("hash %d: got %d, %v", i, number, isNew)
		}
		added.Add(1)
	}
	readers.Wait()
	if number, found := x.Find(Join(n-1, 0)); !found || number != n-1 || x.Own().Len() != n {
		t.Errorf("the last hash: got %d, %v", number, found)
	}
}
