package svg

import "math"

// A Point is a position or a direction. Y grows downwards.
type Point struct{ X, Y float64 }

// Plus returns p moved by x and y.
func (p Point) Plus(x, y float64) Point { return Point{p.X + x, p.Y + y} }

// Distance returns how far p is from q.
func (p Point) Distance(q Point) float64 { return math.Hypot(q.X-p.X, q.Y-p.Y) }

// Toward returns the point that lies the given fraction of the way to q.
func (p Point) Toward(q Point, fraction float64) Point {
	return p.Plus((q.X-p.X)*fraction, (q.Y-p.Y)*fraction)
}

// A Box is a rectangle around a point.
type Box struct {
	Point
	Width, Height float64
}

// Corner returns the top left corner.
func (b Box) Corner() Point { return b.Plus(-b.Width/2, -b.Height/2) }

// Grown returns the box with a margin on every side.
func (b Box) Grown(margin float64) Box { return Box{b.Point, b.Width + 2*margin, b.Height + 2*margin} }

// Union returns the smallest box that holds both.
func (b Box) Union(c Box) Box {
	p, q := b.Corner(), c.Corner()
	low := Point{min(p.X, q.X), min(p.Y, q.Y)}
	high := Point{max(p.X+b.Width, q.X+c.Width), max(p.Y+b.Height, q.Y+c.Height)}
	return Box{low.Toward(high, 0.5), high.X - low.X, high.Y - low.Y}
}

// Attributes returns those of a rect element.
func (b Box) Attributes() Markup {
	return Of(`x="%v" y="%v" width="%v" height="%v"`, b.Corner().X, b.Corner().Y, b.Width, b.Height)
}

// A Curve is a start, and then three points for each cubic Bézier piece.
type Curve []Point

// At returns the point at t, from 0 to 1.
func (c Curve) At(t float64) Point {
	pieces := len(c) / 3
	piece := min(int(t*float64(pieces)), pieces-1)
	t = t*float64(pieces) - float64(piece)
	p := [4]Point(c[3*piece:])
	for n := 3; n > 0; n-- {
		for i := range n {
			p[i] = p[i].Toward(p[i+1], t)
		}
	}
	return p[0]
}

// Points returns points along the curve, about the given distance apart.
func (c Curve) Points(apart float64) []Point {
	var points []Point
	for ; len(c) >= 4; c = c[3:] {
		n := math.Ceil((c[0].Distance(c[1]) + c[1].Distance(c[2]) + c[2].Distance(c[3]) + 1) / apart)
		for i := range int(n) {
			points = append(points, c[:4].At(float64(i)/n))
		}
	}
	return points
}

// Path returns the curve as path data.
func (c Curve) Path() Markup {
	path := Of("M%vC", c[0])
	for _, p := range c[1:] {
		path.Add(" %v", p)
	}
	return path
}

// Head returns, as path data, an arrowhead that continues the curve.
func (c Curve) Head(length, width float64) Markup {
	end, before := c[len(c)-1], c.At(0.97)
	distance := max(before.Distance(end), 1e-6)
	x, y := (end.X-before.X)/distance, (end.Y-before.Y)/distance
	base := end.Plus(-x, -y)
	return Of("M%vL%v %vz", end.Plus(x*length, y*length), base.Plus(-y*width/2, x*width/2), base.Plus(y*width/2, -x*width/2))
}
