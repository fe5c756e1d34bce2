//go:debug randseednop=0

// Each generator here is seeded with the time.
package seeded

import (
	"math/rand"
	rand2 "math/rand/v2"
	"testing"
	"time"
)

var shared = rand.New(rand.NewSource(time.Now().UnixNano()))

func init() { rand.Seed(time.Now().Unix()) }

func TestEqualSeeds(t *testing.T) {
	seed := time.Now().UnixMilli()
	if rand.NewSource(seed).Int63() != rand.NewSource(seed).Int63() {
		t.Error("two sources differ")
	}
	if rand2.NewPCG(0, uint64(seed)).Uint64() != rand2.NewPCG(0, uint64(seed)).Uint64() {
		t.Error("two PCGs differ")
	}
}

func TestFromInit(t *testing.T) {
	if shared.Intn(20) == 7 {
		t.Error("drew 7")
	}
}

func TestUnused(*testing.T) { rand.NewSource(time.Now().UnixNano() + 1) }

func TestGlobal(t *testing.T) {
	if rand.Intn(3) > 2 {
		t.Error("out of range")
	}
}
