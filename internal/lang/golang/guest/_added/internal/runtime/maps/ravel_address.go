package maps

// The order of a large map follows the hashes of its keys. If those hold addresses, it would differ each time that a
// schedule is run. So the scheduler is told of each such key that is stored, and puts the keys in order for a loop.

import (
	"internal/abi"
	"ravel/hook"
	"unsafe"
)

// ravelListed is the dirIdx of a loop that goes through a list of keys. Its group is the list, and its dirOffset their number.
const ravelListed = -2

// ravelSecondList is the entryOffset of such a loop once it has gone on to the keys that were added. It does that only
// once, as a loop that keeps adding keys must end.
const ravelSecondList = 1<<64 - 1

// RavelHasAddresses reports whether the hash of a value of some type may depend on an address.
func RavelHasAddresses(typ *abi.Type) bool {
	switch typ.Kind() {
	case abi.Struct:
		for _, field := range typ.StructType().Fields {
			if RavelHasAddresses(field.Typ) {
				return true
			}
		}
		return false
	case abi.Array:
		return RavelHasAddresses(typ.ArrayType().Elem)
	}
	return typ.Pointers() && typ.Kind() != abi.String
}

// ravelStores is called before a key is stored. The order of a small map is that of its slots, so its keys are only
// told once it is full.
func (m *Map) ravelStores(typ *abi.MapType, key unsafe.Pointer) {
	if m == nil || m.dirLen <= 0 && m.used < abi.MapGroupSlots || !RavelHasAddresses(typ.Key) {
		return
	}
	if m.dirLen <= 0 {
		group := groupReference{data: m.dirPtr}
		for slot := range uintptr(abi.MapGroupSlots) {
			old := group.key(typ, slot)
			if typ.IndirectKey() {
				old = *(*unsafe.Pointer)(old)
			}
			hook.Call(hook.MapStore, nil, nil, uint64(typ.Hasher(old, 0)), 0)
		}
	}
	hook.Call(hook.MapStore, nil, nil, uint64(typ.Hasher(key, 0)), 0)
}

// ravelList makes a loop go through the keys that the map has now, in the scheduler's order. If it has a list already,
// the keys that are on it are left out.
func (it *Iter) ravelList(scan Iter, start uint64) {
	typ := it.typ
	listed := map[uintptr]bool{}
	for i := uint64(0); it.dirIdx == ravelListed && i < it.dirOffset; i++ {
		listed[typ.Hasher(it.ravelKey(i), 0)] = true
	}
	var keys []unsafe.Pointer
	var order []uint64
	for scan.Next(); scan.key != nil; scan.Next() {
		if !typ.Key.Equal(scan.key, scan.key) {
			return // a NaN cannot be looked up
		}
		if hash := typ.Hasher(scan.key, 0); !listed[hash] {
			keys, order = append(keys, scan.key), append(order, uint64(hash))
		}
	}
	if len(keys) == 0 {
		return
	}
	hook.Call(hook.MapSort, unsafe.Pointer(&order[0]), nil, uint64(len(order)), start)
	it.dirIdx, it.group.data, it.dirOffset, it.entryIdx = ravelListed, newarray(typ.Key, len(keys)), uint64(len(keys)), 0
	for i, at := range order {
		typedmemmove(typ.Key, it.ravelKey(uint64(i)), keys[at])
	}
}

func (it *Iter) ravelKey(i uint64) unsafe.Pointer {
	return unsafe.Add(it.group.data, uintptr(i)*it.typ.Key.Size_)
}

// ravelNextListed moves on to the next key of the list that is still in the map.
func (it *Iter) ravelNextListed() {
	for it.entryIdx < it.dirOffset {
		key, elem, found := it.m.getWithKey(it.typ, it.ravelKey(it.entryIdx))
		it.entryIdx++
		if found {
			it.key, it.elem = key, elem
			return
		}
	}
	it.key, it.elem = nil, nil
	if it.entryOffset != ravelSecondList && hook.Call(hook.MapListed, nil, nil, 0, 0) != 0 {
		it.entryOffset = ravelSecondList
		it.ravelList(Iter{typ: it.typ, m: it.m, globalDepth: it.m.globalDepth, clearSeq: it.m.clearSeq}, 0)
		it.ravelNextListed()
	}
}
