package search

// A Portfolio shares time among searches of one space. They take turns, in stages. Time is
// counted in [Progress.Cost], so the shares are the same on any machine.
type Portfolio []*Member

// A Member is a search, and its claim on each stage.
type Member struct {
	Search
	FirstRuns int // how many runs it makes in the first stage
	// Weight is asked before each later stage, which is shared out in proportion. With 0 the search sits it out.
	Weight func() int

	credit int // the cost that it may still spend, which is negative if it has spent more
}

// Cost returns what all the searches have spent.
func (p Portfolio) Cost() (cost int) {
	for _, member := range p {
		cost += member.SoFar().Cost
	}
	return cost
}

// Open runs the first stage. It ends early at a violation, which it returns, or once isSettled is true.
func (p Portfolio) Open(isSettled func() bool) (*Counterexample, error) {
	return p.takeTurns(isSettled, func(_ int, m *Member) error { return m.Advance(m.FirstRuns) })
}

// Share is Open for a later stage, of about the given cost.
func (p Portfolio) Share(cost int, isSettled func() bool) (*Counterexample, error) {
	weights, total := make([]int, len(p)), 0
	for i, member := range p {
		if !member.SoFar().Over() {
			weights[i] = member.Weight()
		}
		total += weights[i]
	}
	return p.takeTurns(isSettled, func(i int, m *Member) error {
		if weights[i] == 0 {
			return nil
		}
		m.credit += cost * weights[i] / total
		return m.spend()
	})
}

func (p Portfolio) takeTurns(isSettled func() bool, turn func(int, *Member) error) (*Counterexample, error) {
	for i, member := range p {
		err := turn(i, member)
		if found := member.SoFar().Found; err != nil || found != nil || isSettled() {
			return found, err
		}
	}
	return nil, nil
}

// spend advances a search by as many runs as its credit pays for, going by what they have cost so far.
func (m *Member) spend() error {
	for progress := m.SoFar(); m.credit > 0 && !progress.Over(); {
		before := *progress
		runs := 1 + m.credit/(1+before.Cost/int(max(before.Runs, 1)))
		if err := m.Advance(min(runs, 1+int(before.Runs))); err != nil || progress.Runs == before.Runs {
			return err
		}
		m.credit -= progress.Cost - before.Cost
	}
	return nil
}
