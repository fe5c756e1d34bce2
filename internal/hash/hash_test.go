package hash

import (
	"math/rand/v2"
	"testing"
)

func TestIndexAgreesWithAMap(t *testing.T) {
	var index Index
	numbers := map[uint64]uint32{}
	r := rand.New(rand.NewPCG(1, 1))
	for range 50_000 {
		h := Join(0, r.Uint64N(20_000)) * r.Uint64N(2) // 0 is a hash like any other
		want, known := numbers[h]
		var all [1]uint32
		index.FindAll([]uint64{h}, all[:])
		if got, found := index.Find(h); found != known || known && (got != want || all[0] != want+1) || !known && all[0] != 0 {
			t.Fatalf("%x is found as %d, %v and %d; want %d, %v", h, got, found, all[0], want, known)
		}
		if !known {
			want, numbers[h] = uint32(len(numbers)), uint32(len(numbers))
		}
		if got, added := index.Add(h); got != want || added == known || index.Len() != len(numbers) {
			t.Fatalf("%x is added as %d, %v; want %d", h, got, added, want)
		}
	}
}
