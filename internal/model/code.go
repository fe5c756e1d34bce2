package model

import (
	"maps"
	"slices"
)

// Code tells the versions of a program apart. It has a hash of each part, such as a file or a package, by
// a name that does not depend on where the program is kept. It may lack the parts that no run has loaded.
type Code map[string]uint64

// Difference returns the first part that both have, and that differs.
func (c Code) Difference(other Code) (part string, differs bool) {
	for _, part := range slices.Sorted(maps.Keys(c)) {
		if hash, has := other[part]; has && hash != c[part] {
			return part, true
		}
	}
	return "", false
}
