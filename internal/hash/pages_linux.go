package hash

import (
	"syscall"
	"unsafe"
)

// preferHugePages spares a large index most of its page faults and TLB misses.
func preferHugePages(slots []slot) {
	if size := len(slots) * int(unsafe.Sizeof(slot{})); size >= 2<<20 {
		_ = syscall.Madvise(unsafe.Slice((*byte)(unsafe.Pointer(&slots[0])), size), syscall.MADV_HUGEPAGE) // only a hint
	}
}
