//go:build !race

package runtime

import _ "unsafe"

//go:linkname ravelRaces
func ravelRaces() int { return -1 }
