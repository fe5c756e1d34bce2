package overlay

// finalizerEdits hand the program's finalizers and cleanups to the scheduler, once Go has checked their arguments,
// and tell it when a weak pointer is read.
func finalizerEdits() map[string]edit {
	const cleanup = "cleanupFn{callCleanup[S], *(**funcval)(unsafe.Pointer(&cleanup)), unsafe.Pointer(argv)}"
	return map[string]edit{
		"runtime/mfinal.go": all(
			before("// make sure we have a finalizer goroutine", "if ravelSetFinalizer(e.data, f.data, nret, fint, ot) { return }"),
			before("// switch to system stack and remove finalizer", "ravelDropFinalizer(e.data, 0)"),
		),
		"runtime/mheap.go": inRuntime(enter("internal_weak_runtime_makeStrongFromWeak", plain("ReadWeak"))),
		"runtime/mcleanup.go": all(
			before("// Create another G if necessary.",
				"if id := ravelAddCleanup(unsafe.Pointer(ptr), "+cleanup+"); id != 0 { return Cleanup{id: id} }"),
			enter("Cleanup.Stop", "if c.id != 0 && c.ptr == 0 { ravelDropFinalizer(nil, c.id) }"),
		),
	}
}
