package kernel

import "github.com/ravel/ravel/sim/internal/value"

// A positionalHash is a hash of items that each have a position: the sum of
// item × base^position, modulo a prime. Lowering every position by the same amount
// is one multiplication, so the clock and the run queue need no rehash per step.
type positionalHash uint64

const (
	prime       = value.Prime
	base        = 0x0b3c5a7d91e2f463
	baseInverse = 0x1cdad16c006f4172
)

func (s *positionalHash) add(item uint64, position int64) {
	*s = (*s + positionalHash(value.Multiply(item%prime, power(base, position)))) % prime
}

func (s *positionalHash) remove(item uint64, position int64) { s.add(prime-item%prime, position) }

// advance lowers every position.
func (s *positionalHash) advance(by int64) {
	*s = positionalHash(value.Multiply(uint64(*s), power(baseInverse, by)))
}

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
