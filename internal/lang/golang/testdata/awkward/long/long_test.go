package long

import (
	"sync"
	"testing"
)

const rounds = 200_000

func TestManyRounds(*testing.T) {
	var mu sync.Mutex
	for i := 0; i < rounds; i++ {
		for range 1 {
			touch(&mu)
		}
	}
}

func touch(mu *sync.Mutex) {
	mu.Lock()
	touches++
	mu.Unlock()
}

var touches int
