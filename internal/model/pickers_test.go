package model

import (
	"fmt"
	"math"
	"slices"
	"testing"
)

func TestTheOdometerFindsEveryPermutationOnce(t *testing.T) {
	var o Odometer
	seen, total := map[string]int{}, 0.0
	for more := true; more; more = o.Next() {
		left, order := []int{1, 2, 3, 4, 5}, []int(nil)
		for len(left) > 0 {
			i := int(o.Pick(Pick{Of: int64(len(left))}))
			order = append(order, left[i])
			left = slices.Delete(left, i, i+1)
		}
		seen[fmt.Sprint(order)]++
		total += o.Chance()
	}
	if len(seen) != 120 || seen["[5 4 3 2 1]"] != 1 || math.Abs(total-1) > 1e-12 || o.Diverged {
		t.Errorf("%d orders, whose chances add up to %v", len(seen), total)
	}
}

func TestFaultsAreSampledAtTheirProbability(t *testing.T) {
	var r Random
	r.Seed(1)
	var faults int64
	for range 10_000 {
		faults += r.Pick(Pick{Of: 2, Fault: 0.1})
	}
	if faults < 900 || faults > 1100 {
		t.Errorf("%d faults in 10,000", faults)
	}
}
