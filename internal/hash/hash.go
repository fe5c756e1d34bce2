// Package hash makes the 64-bit hashes that name states, and indexes by them.
//
// Saved graphs hold these hashes and are merged by them, so the functions here
// give the same result in every process, on every platform and in every release.
package hash

import "github.com/zeebo/xxh3"

// String hashes text.
func String(s string) uint64 { return xxh3.HashString(s) }

// Join hashes an ordered pair. Its results may be added up to hash a set.
func Join(a, b uint64) uint64 {
	x := (a^0x9e3779b97f4a7c15)*0xd6e8feb86659fd93 + b
	x = (x ^ x>>32) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>29) * 0x94d049bb133111eb
	return x ^ x>>32
}
