package overlay

// orderEdits are for the orders that Go leaves open: those of the entries of a map, and of the items in a pool.
func orderEdits() map[string]edit {
	const item = "raw.Pointer(p), raw.Pointer(&x), 0, 0"
	return map[string]edit{
		"internal/runtime/maps/table.go": all(
			replace("it.clearSeq = m.clearSeq", "it.clearSeq = m.clearSeq; it.ravelStart()"),
			before("key := it.group.key(it.typ, k)", "if it.ravelEndsEarly() { break }"),
		),
		"sync/pool.go": all(
			enter("Pool.Put", "if x != nil { race.ReleaseMerge(poolRaceAddr(x)); if hook.Call(hook.PoolPut, "+item+") != 0 { return } }"),
			enter("Pool.Get", "if x := any(nil); hook.Call(hook.PoolGet, "+item+") != 0 { "+
				"if x != nil { race.Acquire(poolRaceAddr(x)) } else if p.New != nil { x = p.New() }; return x }"),
		),
	}
}
