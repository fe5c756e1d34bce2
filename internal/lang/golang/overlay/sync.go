package overlay

// syncEdits are for packages sync and context.
func syncEdits() map[string]edit {
	const readers, tickets = "&rw.readerCount", "&c.notify.notify"
	return map[string]edit{
		"sync/mutex.go": all(
			enter("Mutex.Lock", on("Lock", "m")), enter("Mutex.Unlock", on("Unlock", "m")), enter("Mutex.TryLock", on("TryLock", "m")),
		),
		"sync/rwmutex.go": all(
			enter("RWMutex.RLock", on("ReadLock", readers)),
			enter("RWMutex.RUnlock", on("ReadUnlock", readers)),
			enter("RWMutex.TryRLock", "if "+on("TryReadLock", readers)+" == hook.Default { return false }"),
			enter("RWMutex.Lock", on("WriteAsk", readers)+"; "+on("WriteLock", readers)),
			enter("RWMutex.Unlock", on("WriteUnlock", readers)),
			enter("RWMutex.TryLock", "if "+on("TryWriteLock", readers)+" == hook.Default { return false }"),
		),
		"sync/cond.go": all(
			enter("Cond.Wait", on("CondJoin", tickets)),
			before("runtime_notifyListWait(&c.notify, t)", with("CondWake", tickets, "t")),
			enter("Cond.Signal", on("Signal", tickets)),
			enter("Cond.Broadcast", on("Broadcast", tickets)),
		),
		"sync/waitgroup.go": all(
			enter("WaitGroup.Add", with("GroupAdd", "&wg.state", "delta")), enter("WaitGroup.Wait", on("GroupWait", "&wg.state")),
		),
		"sync/once.go": enter("Once.Do", "hook.Call(hook.Once, raw.Pointer(&o.m), raw.Pointer(&o.done), 0, 0)"),
		"sync/map.go": all(
			enter("Map.Load", on("MapRead", "m")),
			enter("Map.Range", on("MapRead", "m")+"; each := f; "+
				"f = func(k, v any) bool { if !each(k, v) { return false }; "+on("MapRead", "m")+"; return true }; "+
				"if m.ravelRange(f) { return }"),
			enterEach("Map.Store Map.Clear Map.LoadOrStore Map.LoadAndDelete Map.Delete Map.Swap Map.CompareAndSwap Map.CompareAndDelete",
				on("MapWrite", "m")),
		),
		"context/context.go": all(
			replace("type cancelCtx struct {", "type cancelCtx struct { ravelParent <-chan struct{};"),
			before("if done == nil {\n\t\treturn // parent", "c.ravelParent = done; c.Done()"),
			enter("cancelCtx.cancel", "c.ravelStep(hook.Cancel)"),
			enter("cancelCtx.Err", "c.ravelStep(hook.ContextErr)"),
			before("cc.mu.Lock()", "cc.ravelStep(hook.ContextErr)"),
			rewrite(`map\[canceler\]struct\{\}`, "map[canceler]uint64"),
			replace("p.children[child] = struct{}{}", "p.children[child] = "+plain("Serial")),
			replace("for child := range c.children {", "for _, child := range c.ravelChildren() {"),
		),
	}
}
