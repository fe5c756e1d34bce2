package table

import (
	"cmp"
	"encoding/json"
	"slices"
	"sync"

	"github.com/ravel/ravel/internal/hash"
	"github.com/ravel/ravel/internal/model"
)

// A Catalog numbers distinct steps. It is safe for concurrent use.
type Catalog struct {
	mutex  sync.Mutex
	byHash hash.Index
	steps  []*model.Step
	hashes []uint64
}

// AddStep returns the number of a step, which equal steps share.
func (c *Catalog) AddStep(step model.Step) uint32 {
	encoded, _ := json.Marshal(&step) // cannot fail, and spells nil and empty lists alike
	return c.AddKeyed(hash.String(string(encoded)), step)
}

// AddKeyed is AddStep for a caller that has its own hash of each step.
func (c *Catalog) AddKeyed(h uint64, step model.Step) uint32 {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	n, added := c.byHash.Add(h)
	if added {
		c.steps, c.hashes = append(c.steps, &step), append(c.hashes, h)
	}
	return n
}

// ranks sorts some steps by their choices, and returns the position of each by its number.
func (c *Catalog) ranks(order []uint32) []uint32 {
	slices.SortFunc(order, func(a, b uint32) int {
		return cmp.Or(model.CompareChoices(c.steps[a].Choice, c.steps[b].Choice), cmp.Compare(c.hashes[a], c.hashes[b]))
	})
	ranks := make([]uint32, len(c.steps))
	for rank, step := range order {
		ranks[step] = uint32(rank)
	}
	return ranks
}

// Fill gives a table the steps that its edges name. It numbers them by first use,
// as the order in which workers added them is not repeatable.
func (c *Catalog) Fill(t *Table) {
	steps := newNumbering(len(c.steps))
	for i := range t.Edges {
		t.Edges[i].Step = steps.of(t.Edges[i].Step)
	}
	t.Steps = slices.Grow(t.Steps, len(steps.order))
	for _, old := range steps.order {
		t.Steps = append(t.Steps, *c.steps[old])
	}
}

// A numbering gives things new numbers in the order in which they are asked for.
type numbering struct {
	next  []uint32 // by old number: the new one plus one
	order []uint32 // by new number: the old one
}

func newNumbering(n int) *numbering { return &numbering{next: make([]uint32, n)} }

func (n *numbering) of(old uint32) uint32 {
	if n.next[old] == 0 {
		n.order = append(n.order, old)
		n.next[old] = uint32(len(n.order))
	}
	return n.next[old] - 1
}
