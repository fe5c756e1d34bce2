package runtime

import (
	"internal/goarch"
	"unsafe"
)

// This file answers the scheduler's questions about functions, stacks and the heap.

//go:linkname ravelFrames
func ravelFrames(pc uintptr, visit func(function, file string, line int)) {
	if f := findfunc(pc); f.valid() {
		for u, at := newInlineUnwinder(f, pc); at.valid(); at = u.next(at) {
			file, line := u.fileLine(at)
			visit(funcNameForPrint(u.srcFunc(at).name()), file, line)
		}
	}
}

// ravelEntry returns the function that starts at pc, or the one that it wraps. It returns 0 if there is none.
//
//go:linkname ravelEntry
func ravelEntry(pc uintptr) uintptr {
	if f := findfunc(pc); !f.valid() || f.entry() != pc {
		return 0
	}
	return startPCForTrace(pc)
}

//go:linkname ravelCallers
func ravelCallers(task unsafe.Pointer, pcs []uintptr) int {
	if gp := (*g)(task); gp != getg() {
		return gcallers(gp, 0, pcs)
	}
	return callers(0, pcs)
}

//go:linkname ravelStackTop
func ravelStackTop() uintptr { return getg().stack.hi }

//go:linkname ravelDataStart
func ravelDataStart() unsafe.Pointer { return unsafe.Pointer(firstmoduledata.noptrdata) }

// ravelObject returns the heap object that p points into, if there is one.
//
//go:linkname ravelObject
func ravelObject(p unsafe.Pointer) (base unsafe.Pointer, size uintptr) {
	s := spanOfHeap(uintptr(p))
	if s == nil {
		return nil, 0
	}
	return add(p, s.objBase(uintptr(p))-uintptr(p)), s.elemsize
}

// ravelPointers visits the offsets of the pointers in a heap object, or in a range of package variables.
//
//go:linkname ravelPointers
func ravelPointers(p unsafe.Pointer, size uintptr, visit func(offset uintptr)) {
	base, data := uintptr(p), &firstmoduledata
	if s := spanOfHeap(base); s != nil {
		if s.spanclass.noscan() {
			return
		}
		for pointers, at := s.typePointersOfUnchecked(base).next(base + size); at != 0; pointers, at = pointers.next(base + size) {
			visit(at - base)
		}
		return
	}
	for at := alignUp(base, goarch.PtrSize); at+goarch.PtrSize <= base+size; at += goarch.PtrSize {
		inData := data.data <= at && at < data.edata && data.gcdatamask.ptrbit((at-data.data)/goarch.PtrSize) != 0
		if inData || data.bss <= at && at < data.ebss && data.gcbssmask.ptrbit((at-data.bss)/goarch.PtrSize) != 0 {
			visit(at - base)
		}
	}
}

// ravelStatus returns the bytes in the heap, and whether C code has called into Go.
//
//go:linkname ravelStatus
func ravelStatus() (heap uint64, callback bool) { return gcController.heapLive.Load(), ravelCallback }
