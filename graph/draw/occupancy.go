package draw

import (
	"iter"
	"math"

	"github.com/ravel/ravel/graph/draw/internal/svg"
)

// An occupancy records what is drawn in each small square of a picture, to find room for labels.
type occupancy struct {
	curves  []svg.Curve
	solid   map[square]bool
	crossed map[square]int32 // the edge that passes, plus 1; or -1 if several do
}

type square struct{ x, y int32 }

const squareSize = 4.0

func squareAt(p svg.Point) square {
	return square{int32(math.Floor(p.X / squareSize)), int32(math.Floor(p.Y / squareSize))}
}

func squaresOf(box svg.Box) iter.Seq[square] {
	low, high := squareAt(box.Corner()), squareAt(box.Corner().Plus(box.Width, box.Height))
	return func(yield func(square) bool) {
		for x := low.x; x <= high.x; x++ {
			for y := low.y; y <= high.y; y++ {
				if !yield(square{x, y}) {
					return
				}
			}
		}
	}
}

func newOccupancy(boxes []svg.Box, curves []svg.Curve) *occupancy {
	s := &occupancy{curves, map[square]bool{}, map[square]int32{}}
	for _, box := range boxes {
		s.fill(box)
	}
	for edge, curve := range curves {
		for _, p := range curve.Points(squareSize) {
			if at := squareAt(p); s.crossed[at] == 0 {
				s.crossed[at] = int32(edge) + 1
			} else if s.crossed[at] != int32(edge)+1 {
				s.crossed[at] = -1
			}
		}
	}
	return s
}

func (s *occupancy) fill(box svg.Box) {
	for at := range squaresOf(box) {
		s.solid[at] = true
	}
}

// best returns the position, on or beside one of the edges, at which a label costs
// least, if that is below the tolerance. No label covers a card or another label.
func (s *occupancy) best(edges []uint32, box svg.Box, tolerance float64) (best label, found bool) {
	for _, edge := range edges {
		curve := s.curves[edge]
		for _, along := range []float64{0.5, 0.4, 0.6, 0.3, 0.7} {
			for _, aside := range []float64{1, -1, 0} {
				for _, gap := range []float64{6, 13, 21, 30} {
					box.Point = curve.At(along).Plus(aside*(box.Width/2+gap), 0)
					l := label{edge, box}
					if cost := s.cost(l, math.Abs(along-0.5)+gap/30, tolerance); cost < tolerance {
						best, found, tolerance = l, true, cost
					}
				}
			}
		}
	}
	return best, found
}

// cost adds to a cost for each square of an edge that a label covers, and gives up at the
// limit. Other edges nearby cost too, as the label could seem to belong to them.
func (s *occupancy) cost(l label, cost, limit float64) float64 {
	for at := range squaresOf(l.box.Grown(-1)) {
		if s.solid[at] || cost >= limit {
			return math.Inf(1)
		}
		if edge := s.crossed[at]; edge == int32(l.edge)+1 {
			cost++
		} else if edge != 0 {
			cost += 2
		}
	}
	for at := range squaresOf(svg.Box{Point: l.box.Point, Width: l.box.Width + 14, Height: l.box.Height}) {
		if edge := s.crossed[at]; edge != 0 && edge != int32(l.edge)+1 {
			cost += 0.3
		}
	}
	return cost
}
