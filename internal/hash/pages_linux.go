package hash

import (
	"syscall"
	"unsafe"
)

// preferHugePages spares a large index most of its page faults and TLB misses.
func preferHugePages(buckets []bucket) {
	if size := len(buckets) * int(unsafe.Sizeof(bucket{})); size >= 2<<20 {
		_ = syscall.Madvise(unsafe.Slice((*byte)(unsafe.Pointer(&buckets[0])), size), syscall.MADV_HUGEPAGE) // only a hint
	}
}
