package token

import (
	"encoding/binary"
	"maps"
	"math"
	"slices"
	"time"

	"github.com/ravel/ravel/internal/model"
)

// This file turns a schedule into the bytes of a token's body, and back.

type packer []byte

func (p *packer) number(n int64) { *p = binary.AppendUvarint(*p, uint64(n)) }

func (p *packer) text(s string) {
	p.number(int64(len(s)))
	*p = append(*p, s...)
}

// conditions packs what versions 2 and 3 add.
func (p *packer) conditions(s *Schedule) {
	stalls, v := int64(0), s.Variation
	if s.Stalls {
		stalls = 1
	}
	for _, n := range []int64{stalls, int64(v.Seed), int64(v.Processors), int64(v.Phase), v.Date} {
		p.number(n)
	}
	p.text(v.Points)
	if s.Version >= StallVersion {
		p.number(int64(s.AssertionStall))
	}
}

func (s *Schedule) pack() []byte {
	var p packer
	p.text(s.Program)
	p.text(s.Entry)
	p.number(int64(len(s.Params)))
	for _, name := range slices.Sorted(maps.Keys(s.Params)) {
		p.text(name)
		p.text(s.Params[name])
	}
	p.number(int64(s.Loop))
	if s.Version == 1 {
		p.text(string(s.Marks))
	} else {
		p.text(string(s.Marks[:min(len(s.Marks), maxMarks)]))
		p.conditions(s)
	}
	actors := map[string]int64{}
	for _, c := range s.Choices {
		number, known := actors[c.Actor]
		if !known {
			number = int64(len(actors))
			actors[c.Actor] = number
		}
		p.number(number*2 + int64(min(len(c.Picks), 1)))
		if !known {
			p.text(c.Actor)
		}
		if len(c.Picks) > 0 {
			p.number(int64(len(c.Picks)))
		}
		for _, pick := range c.Picks {
			p.number(pick.Value)
		}
	}
	return p
}

// An unpacker reads zeros once it has met an error.
type unpacker struct {
	data []byte
	bad  bool
}

func (u *unpacker) number(most int64) int64 {
	n, size := binary.Uvarint(u.data)
	u.bad = u.bad || size <= 0 || n > uint64(most)
	if u.bad {
		u.data = nil
		return 0
	}
	u.data = u.data[size:]
	return int64(n)
}

// count reads a number of things that each take at least a byte.
func (u *unpacker) count() int {
	n := int(u.number(int64(len(u.data))))
	u.bad = u.bad || n > len(u.data)
	return min(n, len(u.data))
}

func (u *unpacker) text() string {
	n := u.count()
	s := string(u.data[:n])
	u.data = u.data[n:]
	return s
}

func (u *unpacker) conditions(s *Schedule) {
	const maxProcessors, lastDate = 1 << 10, 100_000
	s.Stalls = u.number(1) == 1
	s.Variation = model.Variation{
		Seed: uint64(u.number(math.MaxInt64)), Processors: int(u.number(maxProcessors)),
		Phase: time.Duration(u.number(int64(24 * time.Hour))), Date: u.number(lastDate), Points: u.text(),
	}
	if s.Version >= StallVersion {
		s.AssertionStall = time.Duration(u.number(math.MaxInt64))
	}
}

func unpack(version int, data []byte) (s *Schedule, whole bool) {
	u := &unpacker{data: data}
	s = &Schedule{Version: version, Program: u.text(), Entry: u.text(), Params: map[string]string{}}
	for range u.count() {
		name := u.text()
		s.Params[name] = u.text()
	}
	s.Loop, s.Marks = u.count(), []byte(u.text())
	if version > 1 {
		u.conditions(s)
	}
	var actors []string
	for len(u.data) > 0 && (version > 1 || len(s.Choices) < len(s.Marks)) {
		code := u.number(int64(len(actors))*2 + 1)
		if int(code/2) == len(actors) {
			actors = append(actors, u.text())
		}
		c := model.Choice{Actor: actors[code/2]}
		if code%2 == 1 {
			c.Picks = make([]model.Pick, u.count())
		}
		for i := range c.Picks {
			c.Picks[i].Value = u.number(math.MaxInt64)
		}
		s.Choices = append(s.Choices, c)
	}
	marks := len(s.Choices)
	if version > 1 {
		marks = min(marks, maxMarks)
	}
	return s, !u.bad && len(u.data) == 0 && len(s.Marks) == marks && s.Loop <= len(s.Choices)
}
