// Package chance has pairs of tests that do and do not depend on what Go leaves to chance.
package chance

import (
	"fmt"
	"hash/maphash"
	"maps"
	"slices"
	"sort"
	"strings"
	"sync"
	"testing"
)

func query(params map[string]string, sorted bool) string {
	var parts []string
	for key, value := range params {
		parts = append(parts, key+"="+value)
	}
	if sorted {
		sort.Strings(parts)
	}
	return strings.Join(parts, "&")
}

// The map that matters comes after many that do not.
func queries(t *testing.T, sorted bool) {
	for range 10 {
		query(map[string]string{"x": "1", "y": "2"}, true)
	}
	if got := query(map[string]string{"a": "1", "b": "2"}, sorted); got != "a=1&b=2" {
		t.Error(got)
	}
}

func TestBuggyQuery(t *testing.T) { queries(t, false) }
func TestFixedQuery(t *testing.T) { queries(t, true) }

func commonest(t *testing.T, breakTies bool) {
	counts := map[string]int{}
	for i := range 30 {
		counts[fmt.Sprint("word", i)] = 1
	}
	counts["apple"], counts["pear"] = 5, 5
	best := ""
	for word, count := range counts {
		if count > counts[best] || breakTies && count == counts[best] && word < best {
			best = word
		}
	}
	if best != "apple" {
		t.Error(best)
	}
}

func TestBuggyTie(t *testing.T) { commonest(t, false) }
func TestFixedTie(t *testing.T) { commonest(t, true) }

// The entries that are left are not in the map's first slots.
func TestBuggyOrderAfterDelete(t *testing.T) {
	jobs := map[int]bool{1: true, 2: true, 3: true, 4: true, 5: true}
	delete(jobs, 1)
	delete(jobs, 2)
	delete(jobs, 3)
	if first := slices.Collect(maps.Keys(jobs))[0]; first != 4 {
		t.Error(first)
	}
}

func addAliases(t *testing.T, overCopy bool) {
	routes := map[string]bool{"/a": true}
	source := routes
	if overCopy {
		source = maps.Clone(routes)
	}
	for path := range source {
		if len(path) < 8 {
			routes["/v1"+path] = true
		}
	}
	if len(routes) != 2 {
		t.Error(routes)
	}
}

func TestBuggyAddWhileRanging(t *testing.T) { addAliases(t, false) }
func TestFixedAddWhileRanging(t *testing.T) { addAliases(t, true) }

var (
	colours = map[string]int{"red": 1, "green": 2, "blue": 3}
	names   = slices.Collect(maps.Keys(colours))
)

func TestBuggyOrderInInit(t *testing.T) {
	if names[0] != "red" {
		t.Error(names)
	}
}

func TestFixedOrderInInit(t *testing.T) {
	if !slices.Contains(names, "red") {
		t.Error(names)
	}
}

func TestBuggyShardOfKey(t *testing.T) {
	seed := maphash.MakeSeed()
	if maphash.String(seed, "alice")%16 == maphash.String(seed, "bob")%16 {
		t.Error("two keys share a shard")
	}
}

func TestFixedShardOfKey(t *testing.T) {
	seed := maphash.MakeSeed()
	if maphash.String(seed, "alice") != maphash.Bytes(seed, []byte("alice")) {
		t.Error("one key has two hashes")
	}
}

// Of three entries, each order can happen, and not only each rotation of one.
func TestBuggyCycleOfSyncMap(t *testing.T) {
	var m sync.Map
	for _, key := range []string{"a", "b", "c"} {
		m.Store(key, true)
	}
	order := ""
	m.Range(func(key, _ any) bool { order += key.(string); return true })
	if order == "acb" {
		t.Error(order)
	}
}

// Clients are kept by their addresses, which differ from run to run.
func broadcast(t *testing.T, room int) {
	clients := map[chan int]bool{}
	for range 12 {
		clients[make(chan int, 1)] = true
	}
	slow := make(chan int, room)
	clients[slow] = true
	sent := 0
	for client := range clients {
		select {
		case client <- 1:
			sent++
			continue
		default:
		}
		break
	}
	if sent == 0 {
		t.Error("nobody got the message")
	}
}

func TestBuggyBroadcast(t *testing.T) { broadcast(t, 0) }
func TestFixedBroadcast(t *testing.T) { broadcast(t, 1) }

func TestBuggyFirstSubscriber(t *testing.T) {
	var subscribers sync.Map
	first, second := new(int), new(int)
	subscribers.Store(first, true)
	subscribers.Store(second, true)
	subscribers.Range(func(key, _ any) bool {
		if key != first {
			t.Error("the second is served first")
		}
		return false
	})
}

// A loop over keys that hold addresses visits what Go's own would.
func TestFixedDeleteWhileRanging(t *testing.T) {
	type key struct {
		at   *int
		name [200]byte // so large that the map holds it by a pointer
	}
	left := map[key]int{}
	var keys []key
	for i := range 20 {
		keys = append(keys, key{at: new(int)})
		left[keys[i]] = i
	}
	visited := 0
	for k, i := range left {
		if visited++; k != keys[i] {
			t.Error("another key")
		}
		delete(left, keys[i^1])
	}
	if visited != 10 || len(left) != 10 {
		t.Error(visited, len(left))
	}
}

// A loop may come to an entry that it has added, whatever kind of map it is over.
func TestBuggyAddToLargeMap(t *testing.T) {
	nodes := map[*int]int{}
	for i := range 10 {
		nodes[new(int)] = i
	}
	for _, i := range nodes {
		if i == 3 {
			nodes[new(int)] = -1
		} else if i < 0 {
			t.Error("a new entry")
		}
	}
}

func addToSyncMap(t *testing.T, old, added any) {
	var m sync.Map
	m.Store(old, true)
	m.Range(func(key, _ any) bool {
		if m.Store(added, true); key == added {
			t.Error("a new entry")
		}
		return true
	})
}

func TestBuggyAddToSyncMap(t *testing.T)           { addToSyncMap(t, "a", "b") }
func TestBuggyAddToSyncMapOfPointers(t *testing.T) { addToSyncMap(t, new(int), new(int)) }
