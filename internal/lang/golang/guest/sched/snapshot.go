package sched

import (
	"slices"
	"unsafe"

	"github.com/ravel/ravel/internal/lang/golang/guest/wire"
)

// A snapshot is a copy of the package variables outside the standard library, and of
// all that they lead to. Putting it back lets each run start as the first did.
type snapshot struct {
	blocks []block
}

type block struct {
	at       unsafe.Pointer
	content  string
	pointers []pointer // which also keep their targets from the garbage collector
}

type pointer struct {
	offset uintptr
	value  unsafe.Pointer
}

// take copies the variables in some regions, and some objects of the heap to which only the scheduler leads.
func (s *snapshot) take(regions []wire.Region, objects []unsafe.Pointer) {
	seen := map[unsafe.Pointer]bool{}
	add := func(at unsafe.Pointer, size uintptr) {
		if !seen[at] {
			seen[at], s.blocks = true, append(s.blocks, newBlock(at, size))
		}
	}
	addRegion := func(r wire.Region) { add(unsafe.Add(dataStart(), r.From), uintptr(r.To-r.From)) }
	for _, r := range regions {
		if r.Named {
			addRegion(r)
		}
	}
	for _, p := range objects {
		add(heapObject(p))
	}
	for i := 0; i < len(s.blocks); i++ {
		for _, p := range s.blocks[i].pointers {
			if base, size := heapObject(p.value); base != nil {
				add(base, size)
				continue
			}
			// What a variable's initialiser makes, such as &T{}, has no symbol to say whose it is.
			offset := int64(uintptr(p.value) - uintptr(dataStart()))
			at, _ := slices.BinarySearchFunc(regions, offset, func(r wire.Region, offset int64) int { return int(r.To - 1 - offset) })
			if at < len(regions) && regions[at].From <= offset {
				addRegion(regions[at])
			}
		}
	}
}

func newBlock(at unsafe.Pointer, size uintptr) block {
	b := block{at: at, content: string(unsafe.Slice((*byte)(at), size))}
	pointersIn(at, size, func(offset uintptr) {
		b.pointers = append(b.pointers, pointer{offset, *(*unsafe.Pointer)(unsafe.Add(at, offset))})
	})
	return b
}

// restore puts everything back, and reports whether it could. Without the race
// detector it cannot, since small objects then share their blocks with others.
func (s *snapshot) restore(raced bool) bool {
	for i := range s.blocks {
		b := &s.blocks[i]
		if raced {
			raceForget(b.at, uintptr(len(b.content)))
		}
		if unsafe.String((*byte)(b.at), len(b.content)) == b.content {
			continue
		}
		if raceCount() < 0 {
			return false
		}
		for _, p := range b.pointers {
			*(*unsafe.Pointer)(unsafe.Add(b.at, p.offset)) = p.value // so that the garbage collector sees the change
		}
		copy(unsafe.Slice((*byte)(b.at), len(b.content)), b.content)
	}
	return true
}
