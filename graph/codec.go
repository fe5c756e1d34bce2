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
	budget int64 // the most that cost may reach, when reading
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

// varint writes or reads a number with a pair of functions from encoding/binary.
func varint[T int64 | uint64](c *codec, n T, write func([]byte, T) []byte, read func(io.ByteReader) (T, error)) T {
	if c.out != nil {
		_, _ = c.out.Write(write(c.out.AvailableBuffer(), n))
	} else if c.err == nil {
		var err error
		n, err = read(c.in)
		c.fail(err)
	}
	return n
}

var errRange = errors.New("a number is out of range")

// number is an unsigned varint.
func number[T int | int64 | uint32 | uint64](c *codec, n *T) {
	switch v := varint(c, uint64(*n), binary.AppendUvarint, binary.ReadUvarint); {
	case c.in == nil || c.err != nil:
	case uint64(T(v)) != v || T(v) < 0:
		c.fail(errRange)
	default:
		*n = T(v)
	}
}

// offset is a signed varint: the distance from base, which compresses better than n.
func (c *codec) offset(n *uint32, base uint32) {
	if v := varint(c, int64(int32(*n-base)), binary.AppendVarint, binary.ReadVarint); int64(int32(v)) != v {
		c.fail(errRange)
	} else if c.in != nil {
		*n = base + uint32(v)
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

// fixed64 is eight bytes.
func (c *codec) fixed64(n *uint64) {
	if c.out != nil {
		_, _ = c.out.Write(order.AppendUint64(c.out.AvailableBuffer(), *n))
	} else if b, err := c.in.Peek(8); err != nil {
		c.fail(err)
	} else {
		*n = order.Uint64(b)
		_, _ = c.in.Discard(8) // cannot fail after Peek
	}
}

func (c *codec) float(f *float64) {
	bits := math.Float64bits(*f)
	if c.fixed64(&bits); c.in != nil {
		*f = math.Float64frombits(bits)
	}
}

// length is the length of a list. It charges itemCost bytes of the budget for each item.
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
