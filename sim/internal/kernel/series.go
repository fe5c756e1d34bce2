package kernel

import "github.com/ravel/ravel/sim/internal/value"

// A series is a hash of items that each have a position: the sum of
// item × base^position, modulo a prime. Its use is that moving every item closer
// is one multiplication, so the clock and the run queue need no rehash per step.
type series uint64

const (
	prime       = value.Prime
	base        = 0x0b3c5a7d91e2f463
	baseInverse = 0x1cdad16c006f4172
)

func (s *series) add(item uint64, position int64) {
	*s = (*s + series(value.Multiply(item%prime, power(base, position)))) % prime
}

func (s *series) remove(item uint64, position int64) { s.add(prime-item%prime, position) }

// advance lowers every position.
func (s *series) advance(by int64) { *s = series(value.Multiply(uint64(*s), power(baseInverse, by))) }

func power(x uint64, n int64) uint64 {
	result := uint64(1)
	for ; n > 0; n >>= 1 {
		if n&1 == 1 {
			result = value.Multiply(result, x)
		}
		x = value.Multiply(x, x)
	}
	return result
}
