package sync

import (
	"internal/abi"
	"internal/runtime/maps"
	"ravel/hook"
	"unsafe"
)

//go:linkname ravelHash runtime.nilinterhash
//go:noescape
func ravelHash(key unsafe.Pointer, seed uintptr) uintptr

// ravelHasAddress reports whether the hash of a key may differ each time that a schedule is run.
func ravelHasAddress(key any) bool {
	return key != nil && maps.RavelHasAddresses(abi.TypeOf(key))
}

// ravelStores tells the scheduler of such a key, so that it can give them an order.
func ravelStores(key any) {
	if ravelHasAddress(key) {
		hook.Call(hook.MapStore, nil, nil, uint64(ravelHash(unsafe.Pointer(&key), 0)), 0)
	}
}

// ravelRange ranges over the map in the scheduler's order, unless that is the map's own, and reports whether it did.
func (m *Map) ravelRange(f func(key, value any) bool) bool {
	var keys []any
	addresses := false
	m.m.Range(func(key, _ any) bool {
		keys, addresses = append(keys, key), addresses || ravelHasAddress(key)
		return true
	})
	count := uint64(len(keys))
	answer := hook.Call(hook.MapOrder, nil, nil, count, 1)
	if answer == 0 || answer == 1 && (!addresses || count < 2) {
		return false
	}
	order := make([]uint64, count)
	for i := range order {
		if order[i] = (answer - 1 + uint64(i)) % count; addresses {
			order[i] = uint64(ravelHash(unsafe.Pointer(&keys[i]), 0))
		}
	}
	if addresses {
		hook.Call(hook.MapSort, unsafe.Pointer(&order[0]), nil, count, answer-1)
	}
	for _, at := range order {
		if value, ok := m.m.Load(keys[at]); ok && !f(keys[at], value) {
			break
		}
	}
	return true
}
