package toolchain

import (
	"crypto/sha256"
	"fmt"
)

// Digest returns a name, for a file in the cache, that stands for some strings.
func Digest(parts ...string) string {
	hash := sha256.New()
	for _, part := range parts {
		_, _ = fmt.Fprintf(hash, "%d:%s", len(part), part) // a hash takes any write
	}
	return fmt.Sprintf("%x", hash.Sum(nil)[:12])
}
