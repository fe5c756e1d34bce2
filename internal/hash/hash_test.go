package hash

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestIndexAgreesWithAMap(t *testing.T) {
	var single, batched Index
	numbers := map[uint64]uint32{}
	r := rand.New(rand.NewPCG(1, 1))
	for range 500 {
		var hashes []uint64
		var wantNumbers, wantAdded []uint32
		for i := range r.Uint32N(1000) {
			h := Join(0, r.Uint64N(200_000)) * r.Uint64N(2) // 0 is a hash like any other
			want, known := numbers[h]
			if got, found := single.Find(h); found != known || known && got != want {
				t.Fatalf("%x is found as %d, %v; want %d, %v", h, got, found, want, known)
			}
			if !known {
				want, wantAdded = uint32(len(numbers)), append(wantAdded, i)
				numbers[h] = want
			}
			if got, added := single.Add(h); got != want || added == known {
				t.Fatalf("%x is added as %d, %v; want %d", h, got, added, want)
			}
			hashes, wantNumbers = append(hashes, h), append(wantNumbers, want)
		}
		if got, added := batched.AddAll(nil, nil, hashes); !slices.Equal(got, wantNumbers) || !slices.Equal(added, wantAdded) {
			t.Fatalf("a batch is numbered %v, with %v new; want %v and %v", got, added, wantNumbers, wantAdded)
		}
	}
	if len(batched.pages) < 4 {
		t.Errorf("with %d pages, none was used again", len(batched.pages))
	}
}
