package overlay

// orderEdits are for the orders that Go leaves open: those of the entries of a map, and of the items in a pool.
func orderEdits() map[string]edit {
	const item = "raw.Pointer(p), raw.Pointer(&x), 0, 0"
	return map[string]edit{
		"internal/runtime/maps/table.go": all(
			replace("it.clearSeq = m.clearSeq", "it.clearSeq = m.clearSeq; it.ravelStart()"),
			before("key := it.group.key(it.typ, k)", "if it.ravelEndsEarly() { break }"),
			before("if it.dirIdx < 0 {", "if it.dirIdx == ravelListed { it.ravelNextListed(); return }"),
		),
		"internal/runtime/maps/map.go":            enter("Map.PutSlot", "m.ravelStores(typ, key)"),
		"internal/runtime/maps/runtime.go":        enter("runtime_mapassign", "m.ravelStores(typ, key)"),
		"internal/runtime/maps/runtime_fast64.go": enter("runtime_mapassign_fast64ptr", "{ key := key; m.ravelStores(typ, abi.NoEscape(raw.Pointer(&key))) }"),
		"sync/map.go": enterEach("Map.Store Map.LoadOrStore Map.Swap", "ravelStores(key)"),
		"sync/pool.go": all(
			enter("Pool.Put", "if x != nil { race.ReleaseMerge(poolRaceAddr(x)); if hook.Call(hook.PoolPut, "+item+") != 0 { return } }"),
			enter("Pool.Get", "if x := any(nil); hook.Call(hook.PoolGet, "+item+") != 0 { "+
				"if x != nil { race.Acquire(poolRaceAddr(x)) } else if p.New != nil { x = p.New() }; return x }"),
		),
	}
}
