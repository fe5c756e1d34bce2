package model

// A Point is what a memoised and a live run must agree on after each step.
type Point struct {
	ID, Holds uint64
	Moves     int
	Outcome   Outcome // zero unless the run has ended
}

// PointOf returns where a machine is.
func PointOf(m Machine, ended bool) (p Point, err error) {
	state := m.State()
	p = Point{ID: state.ID, Holds: state.Holds, Moves: state.Moves}
	if ended {
		p.Outcome, err = m.Outcome()
	}
	return p, err
}

// A Difference says what has made two points differ.
type Difference uint8

// The differences.
const (
	NoDifference Difference = iota
	InStep
	InQuery // a guard or a property
	InOutcome
)

// Compare returns the first difference between two points.
func (p Point) Compare(other Point) Difference {
	switch {
	case p.ID != other.ID:
		return InStep
	case p.Holds != other.Holds || p.Moves != other.Moves:
		return InQuery
	case p.Outcome != other.Outcome:
		return InOutcome
	}
	return NoDifference
}
