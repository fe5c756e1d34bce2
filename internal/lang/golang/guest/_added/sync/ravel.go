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
	keys := m.ravelKeys(nil)
	answer := hook.Call(hook.MapOrder, nil, nil, uint64(len(keys)), 1)
	addresses := false
	for _, key := range keys {
		addresses = addresses || ravelHasAddress(key)
	}
	if answer == 0 || len(keys) == 0 || !addresses && (answer-1)%uint64(len(keys)) == 0 {
		return false
	}
	if m.ravelVisit(keys, addresses, answer-1, f) && hook.Call(hook.MapListed, nil, nil, 0, 0) != 0 {
		m.ravelVisit(m.ravelKeys(keys), addresses, 0, f)
	}
	return true
}

// ravelKeys lists the keys of the map, except for some.
func (m *Map) ravelKeys(except []any) (keys []any) {
	listed := map[any]bool{}
	for _, key := range except {
		listed[key] = true
	}
	m.m.Range(func(key, _ any) bool {
		if !listed[key] {
			keys = append(keys, key)
		}
		return true
	})
	return keys
}

// ravelVisit calls f for those of some keys that are still in the map, and reports whether it came to the end.
func (m *Map) ravelVisit(keys []any, addresses bool, start uint64, f func(key, value any) bool) bool {
	order := make([]uint64, len(keys))
	for i := range order {
		order[i] = (start + uint64(i)) % uint64(len(keys))
		if addresses {
			order[i] = uint64(ravelHash(unsafe.Pointer(&keys[i]), 0))
		}
	}
	if addresses && len(keys) > 0 {
		hook.Call(hook.MapSort, unsafe.Pointer(&order[0]), nil, uint64(len(keys)), start)
	}
	for _, at := range order {
		if value, ok := m.m.Load(keys[at]); ok && !f(keys[at], value) {
			return false
		}
	}
	return true
}
