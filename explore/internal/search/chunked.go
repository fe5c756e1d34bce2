package search

import "runtime/debug"

// A chunkedList is a list that grows in blocks, as growing one array would leave several
// copies of it behind.
type chunkedList[T any] struct {
	blocks [][]T
	len    int
}

const (
	blockLen     = 1 << 14
	blocksAtOnce = 1 << 10 // that are copied before their memory is given back
)

func (p *chunkedList[T]) add(item T) {
	if p.len%blockLen == 0 {
		p.blocks = append(p.blocks, make([]T, 0, min(p.len, blockLen))) // the first grows as needed
	}
	last := &p.blocks[len(p.blocks)-1]
	*last, p.len = append(*last, item), p.len+1
}

func (p *chunkedList[T]) at(i uint32) *T { return &p.blocks[i/blockLen][i%blockLen] }

// flatten moves the items into one array, without ever holding a large list twice.
func (p *chunkedList[T]) flatten() (items []T) {
	if p.len > 0 {
		items = make([]T, 0, p.len)
	}
	for i, block := range p.blocks {
		items, p.blocks[i] = append(items, block...), nil
		if (i+1)%blocksAtOnce == 0 {
			debug.FreeOSMemory()
		}
	}
	return items
}
