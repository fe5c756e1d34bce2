package merged

import "github.com/ravel/ravel/internal/planned"

// One step can make very many picks, and each other value of each needs a branch that repeats the picks before it.
// Together they would take memory in the square of that number. So only the first is put in the list of pending
// branches, and each makes the next as it leaves that list.

// planOtherPicks plans the other values of the picks that a step has made after those that it was given.
func (g *Graph) planOtherPicks(from *state, option int32, made []planned.Pick, given int) {
	first := &Branch{from: from, option: option, made: made}
	if !first.changePick(given, 1) {
		return
	}
	g.plan(first)
	later := -1
	for _, p := range made[given:] {
		if !p.Wide {
			later += int(p.Of - 1)
		}
	}
	from.open += int32(later)
	g.unlisted += later
}

// changePick makes a branch give a value to the pick at an index. If that pick has no such value, the branch changes
// the next one that can be changed. It reports whether there is any.
func (b *Branch) changePick(index int, value int64) bool {
	for ; index < len(b.made); index, value = index+1, 1 {
		if p := b.made[index]; value < p.Of && !p.Wide {
			b.picks = append(valuesOf(b.made[:index]), value)
			return true
		}
	}
	return false
}

// removeOldest takes a branch from the list of pending ones. The branch with the next other pick takes its place.
func (g *Graph) removeOldest() *Branch {
	b := g.pending[0]
	if b.made != nil {
		next, last := &Branch{from: b.from, option: b.option, made: b.made}, len(b.picks)-1
		if next.changePick(last, b.picks[last]+1) {
			g.pending[0] = next
			g.unlisted--
			return b
		}
	}
	g.pending[0], g.pending = nil, g.pending[1:]
	return b
}

func valuesOf(picks []planned.Pick) (values []int64) {
	for _, p := range picks {
		values = append(values, p.Value)
	}
	return values
}
