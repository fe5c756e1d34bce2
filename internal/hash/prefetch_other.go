//go:build !amd64

package hash

import "sync/atomic"

// prefetch reads a bucket in a way that the compiler cannot leave out.
func prefetch(b *bucket) { atomic.LoadUint32(&b.used) }
