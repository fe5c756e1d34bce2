package kernel

// A bitset is a set of small numbers. Its last word is not 0.
type bitset []uint64

func (b *bitset) add(n int32) {
	*b = grown(*b, int(n/64))
	(*b)[n/64] |= 1 << (n % 64)
}

// merge adds the numbers of another set, and reports whether any was new.
func (b *bitset) merge(other bitset) (changed bool) {
	*b = grown(*b, len(other)-1)
	for i, word := range other {
		changed = changed || word&^(*b)[i] != 0
		(*b)[i] |= word
	}
	return changed
}

func (b bitset) meets(other bitset) bool {
	for i := range min(len(b), len(other)) {
		if b[i]&other[i] != 0 {
			return true
		}
	}
	return false
}

// grown returns a list that has the given index, with zeros in any new places.
func grown[T any](list []T, index int) []T {
	if index < len(list) {
		return list
	}
	return append(list, make([]T, index+1-len(list))...)
}
