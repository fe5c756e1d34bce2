package explore

import (
	"math/big"
	"math/bits"
)

// flows hold, for each state of a level, how many paths lead there and how likely that is.
type flows struct {
	stride  int // words in each count
	paths   []big.Word
	chances []float64
}

func (f *flows) pathsTo(i int) []big.Word { return f.paths[i*f.stride:][:f.stride] }

// nextStride leaves room for the sum of any counts of this level, each taken many times.
func (f *flows) nextStride() int {
	for top := f.stride - 1; top < len(f.paths); top += f.stride {
		if f.paths[top]>>(bits.UintSize-32) != 0 {
			return f.stride + 1
		}
	}
	return f.stride
}

// spread sends some paths and their chance down each arc. The level's states are numbered from first.
func (f *flows) spread(paths []big.Word, chance float64, arcs []arc, first uint32) {
	for i := range arcs {
		to := int(arcs[i].Target - first)
		if to == len(f.chances) {
			f.chances, f.paths = append(f.chances, 0), append(f.paths, make([]big.Word, f.stride)...)
		}
		f.chances[to] += chance * arcs[i].Chance
		if at := to * f.stride; addWords(f.paths[at:at+len(paths)], paths) != 0 {
			f.paths[at+len(paths)]++
		}
	}
}

func addWords(sum, more []big.Word) (carry uint) {
	for k := range sum {
		var word uint
		word, carry = bits.Add(uint(sum[k]), uint(more[k]), carry)
		sum[k] = big.Word(word)
	}
	return carry
}
