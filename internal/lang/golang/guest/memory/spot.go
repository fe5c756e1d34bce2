package memory

import (
	"unsafe"

	"github.com/ravel/ravel/internal/lang/golang/guest/hook"
)

// A Spot is a place in memory, in terms that do not depend on addresses.
type Spot struct {
	node   int32  // 0 if it has the same name in all states
	offset uint64 // or that name
}

// FixedSpot returns a spot for something that is not in the program's memory. Each small number has its own.
func FixedSpot(number int) Spot { return Spot{offset: tagStart + uint64(number)} }

// Beside returns a spot that goes with another, and is none that an address has. Each small number has its own.
func (s Spot) Beside(number int) Spot { return Spot{s.node, s.offset + uint64(number)<<48} }

// Locate returns the spot of an address, and whether the program can still get at it. Call it after [Reader.ReadHeap].
func (r *Reader) Locate(p unsafe.Pointer) (Spot, bool) { return r.locate(uintptr(p)) }

func (r *Reader) locate(address uintptr) (Spot, bool) {
	if address-r.imageStart < r.imageSize {
		return Spot{offset: tagImage + uint64(address-r.imageStart)}, true
	}
	place, base, _, _ := locate(address)
	if place < hook.InPlainObject {
		return Spot{}, false
	}
	index, found := r.byBase.get(base)
	if found && r.nodes[index].part != 0 {
		return r.parts[r.nodes[index].part-1].locate(address), true
	}
	if found {
		return Spot{index, uint64(address - base)}, r.nodes[index].place != hook.Elsewhere
	}
	if index, found = r.Snapshot.find(base); found {
		return Spot{offset: r.Snapshot.name(index) + uint64(address-base)}, true
	}
	return Spot{}, false
}

// Attach makes all of an object of the scheduler's own count as one spot.
func (r *Reader) Attach(object unsafe.Pointer, spot Spot) {
	r.addPart(uintptr(object), part{spot: spot})
}
