package long

import (
	"math/rand/v2"
	"testing"
)

func TestManyDraws(t *testing.T) {
	for range 20 {
		rand.IntN(2)
	}
	t.Fatal("has drawn")
}
