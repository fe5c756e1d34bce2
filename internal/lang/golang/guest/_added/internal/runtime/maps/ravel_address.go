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

// ravelList makes a loop go through the keys that the map has now, in the scheduler's order.
func (it *Iter) ravelList(start uint64) {
	typ, count := it.typ, it.m.used
	keys, order := make([]unsafe.Pointer, 0, count), make([]uint64, 0, count)
	for scan := *it; ; {
		if scan.Next(); scan.key == nil {
			break
		}
		if !typ.Key.Equal(scan.key, scan.key) {
			return // a NaN cannot be looked up
		}
		keys, order = append(keys, scan.key), append(order, uint64(typ.Hasher(scan.key, 0)))
	}
	hook.Call(hook.MapSort, unsafe.Pointer(&order[0]), nil, count, start)
	list := newarray(typ.Key, int(count))
	for i, at := range order {
		typedmemmove(typ.Key, unsafe.Add(list, uintptr(i)*typ.Key.Size_), keys[at])
	}
	it.dirIdx, it.group.data, it.dirOffset = ravelListed, list, count
}

// ravelNextListed moves on to the next key of the list that is still in the map.
func (it *Iter) ravelNextListed() {
	for it.entryIdx < it.dirOffset {
		key, elem, found := it.m.getWithKey(it.typ, unsafe.Add(it.group.data, uintptr(it.entryIdx)*it.typ.Key.Size_))
		it.entryIdx++
		if found {
			it.key, it.elem = key, elem
			return
		}
	}
	it.key, it.elem = nil, nil
}
