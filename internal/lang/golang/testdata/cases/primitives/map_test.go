package primitives

import (
	"maps"
	"reflect"
	"slices"
	"sync"
	"testing"
)

func twoKeys() map[int]bool { return map[int]bool{1: true, 2: true} }

// sameTwice fails if two loops over a map start at different keys.
func sameTwice(t *testing.T, first func() int) {
	if a, b := first(), first(); a != b {
		t.Errorf("one loop starts at %d, and one at %d", a, b)
	}
}

func TestBuggyOrderOfRange(t *testing.T) {
	sameTwice(t, func() int {
		for key := range twoKeys() {
			return key
		}
		return 0
	})
}

func TestBuggyOrderOfKeys(t *testing.T) {
	sameTwice(t, func() int {
		for key := range maps.Keys(twoKeys()) {
			return key
		}
		return 0
	})
}

func TestBuggyOrderOfCollectedKeys(t *testing.T) {
	sameTwice(t, func() int { return slices.Collect(maps.Keys(twoKeys()))[0] })
}

func TestBuggyOrderOfReflectedKeys(t *testing.T) {
	sameTwice(t, func() int { return int(reflect.ValueOf(twoKeys()).MapKeys()[0].Int()) })
}

func TestBuggyOrderOfSyncMap(t *testing.T) {
	sameTwice(t, func() (first int) {
		var m sync.Map
		m.Store(1, true)
		m.Store(2, true)
		m.Range(func(key, _ any) bool { first = key.(int); return false })
		return first
	})
}

func TestFixedOrderOfSortedKeys(t *testing.T) {
	sameTwice(t, func() int { return slices.Sorted(maps.Keys(twoKeys()))[0] })
}

func TestFixedOrderOfSyncMap(t *testing.T) {
	var m sync.Map
	for key := range 3 {
		m.Store(key, 1<<key)
	}
	sum := 0
	m.Range(func(_, value any) bool { sum += value.(int); return true })
	if sum != 7 {
		t.Errorf("the sum is %d", sum)
	}
}
