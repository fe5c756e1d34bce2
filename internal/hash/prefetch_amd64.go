package hash

// prefetch starts to load a bucket. A plain read would also wait for it.
//
//go:noescape
func prefetch(b *bucket)
