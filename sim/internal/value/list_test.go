package value

import (
	"fmt"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func TestAListIsLikeASliceAndHashesByContent(t *testing.T) {
	hashes, contents := map[string]uint64{}, map[uint64]string{}
	var list List
	var want []any
	for _, draws := range rapid.SliceOfN(rapid.SliceOfN(rapid.IntRange(0, 1<<20), 3, 3), 5000, 5000).Example(1) {
		earlier, length := list, len(want)
		if i := draws[0] % (length + 1); draws[1]%8 >= length {
			item := []any{nil, 0, 1}[draws[2]%3] // nil has the hash 0
			list, want = list.Insert(i, of(t, item)), slices.Insert(want, i, item)
		} else {
			j := min(i+draws[2]%3, length)
			list, want = list.Delete(i, j), slices.Delete(want, i, j)
		}
		got := slices.Collect(list.All())
		if len(got) != len(want) || list.Len() != len(want) || earlier.Len() != length {
			t.Fatalf("got %v, want %v", got, want)
		}
		for i := range want {
			if got[i].Get() != want[i] || list.At(i) != got[i] {
				t.Fatalf("got %v, want %v", got, want)
			}
		}
		content, hash := fmt.Sprint(want), of(t, list).Hash
		if known, ok := hashes[content]; ok && known != hash || !ok && contents[hash] != "" {
			t.Fatalf("%s has the hash %x, as has %s; earlier it had %x", content, hash, contents[hash], known)
		}
		hashes[content], contents[hash] = hash, content
	}
}

func (n *node) depth() int {
	if n == nil {
		return 0
	}
	return 1 + max(n.left.depth(), n.right.depth())
}

func TestAListStaysShallow(t *testing.T) {
	var queue List
	for i := range 20_000 {
		if queue = queue.Insert(queue.Len(), of(t, i)); i%2 == 1 {
			queue = queue.Delete(0, 1)
		}
	}
	if depth := queue.root.depth(); depth > 100 { // about 30 is to be expected
		t.Errorf("%d items are %d deep", queue.Len(), depth)
	}
}
