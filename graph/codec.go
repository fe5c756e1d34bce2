package graph

import (
	"bufio"
	"encoding/binary"
	"errors"
	"io"
	"math"
)

// A codec either writes values or reads them, through the same calls, so that the
// layout of a file is stated once. Writing changes nothing, and leaves errors to
// Flush. After an error, reading gives zeros and empty lists.
type codec struct {
	out    *bufio.Writer
	in     *bufio.Reader
	cost   int64 // the memory that the values so far take when read
	budget int64 // for cost, when reading
	err    error
}

func (c *codec) fail(err error) {
	if errors.Is(err, io.EOF) {
		err = io.ErrUnexpectedEOF
	}
	if c.err == nil {
		c.err = err
	}
}

// number is a varint.
func number[T int | int64 | uint32 | uint64](c *codec, n *T) {
	if c.out != nil {
		_, _ = c.out.Write(binary.AppendUvarint(c.out.AvailableBuffer(), uint64(*n)))
		return
	}
	if c.err != nil {
		return
	}
	v, err := binary.ReadUvarint(c.in)
	switch {
	case err != nil:
		c.fail(err)
	case uint64(T(v)) != v || T(v) < 0:
		c.fail(errors.New("a number is out of range"))
	default:
		*n = T(v)
	}
}

// offset is a number that is given by its distance from base, which packs better.
func (c *codec) offset(n *uint32, base uint32) {
	distance := int32(*n - base)
	zigzag := uint32(distance<<1 ^ distance>>31)
	if number(c, &zigzag); c.in != nil {
		*n = base + (zigzag>>1 ^ -(zigzag & 1))
	}
}

func (c *codec) flag(b *bool) {
	var n uint32
	if *b {
		n = 1
	}
	if number(c, &n); c.in != nil {
		*b = n != 0
	}
}

// word is eight bytes.
func (c *codec) word(n *uint64) {
	if c.out != nil {
		_, _ = c.out.Write(order.AppendUint64(c.out.AvailableBuffer(), *n))
	} else if b, err := c.in.Peek(8); err != nil {
		c.fail(err)
	} else {
		*n = order.Uint64(b)
		_, _ = c.in.Discard(8) // they have just been seen
	}
}

func (c *codec) float(f *float64) {
	bits := math.Float64bits(*f)
	if c.word(&bits); c.in != nil {
		*f = math.Float64frombits(bits)
	}
}

// length is that of a list whose items each take the given memory.
func (c *codec) length(n int, itemCost int64) int {
	count := uint32(n)
	number(c, &count)
	c.cost += int64(count) * itemCost
	if c.in != nil && c.cost > c.budget {
		c.fail(errors.New("it claims to hold more than a file of its size can"))
	}
	if c.err != nil {
		return 0
	}
	return int(count)
}

func text[S ~string](c *codec, s *S) {
	n := c.length(len(*s), 1)
	if c.out != nil {
		_, _ = c.out.WriteString(string(*s))
		return
	}
	b := make([]byte, n)
	if _, err := io.ReadFull(c.in, b); err != nil {
		c.fail(err)
	}
	*s = S(b)
}

// items is a length and that many items. The cost of one is part of the format,
// so it is a fixed figure and not the size of T.
func items[T any](c *codec, list *[]T, itemCost int64, item func(*codec, *T)) {
	if n := c.length(len(*list), itemCost); c.in != nil && n > 0 {
		*list = make([]T, n)
	}
	for i := 0; i < len(*list) && c.err == nil; i++ {
		item(c, &(*list)[i])
	}
}
