// Package memory knows how much memory a search uses, and how much it may.
package memory

import (
	"math"

	"github.com/KimMachineGun/automemlimit/memlimit"
)

// Limit returns the given number of bytes, or for 0 the default: three quarters
// of what the container or else the machine has. The rest is for the report and
// for other processes. Where the system does not tell, there is no limit.
func Limit(given uint64) uint64 {
	if given != 0 {
		return given
	}
	least := uint64(math.MaxInt64)
	for _, provider := range []memlimit.Provider{memlimit.FromCgroup, memlimit.FromSystem} {
		if total, err := provider(); err == nil {
			least = min(least, total)
		}
	}
	return least / 4 * 3
}
