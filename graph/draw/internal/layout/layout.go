// Package layout places the states of a graph in layers, in near-linear time.
package layout

import (
	"cmp"
	"slices"

	"github.com/ravel/ravel/internal/table"
)

// A Point is where a state lies. Y is its layer, from 0. The states of a layer
// are 1 apart and centred on X = 0.
type Point struct{ X, Y float64 }

// Layers returns the layer of each state: the length of the longest path to it,
// so that an edge points down unless it lies on a cycle. Of the edges on cycles,
// a path takes only those that lead further from the start.
func Layers(t *table.Table) []int {
	component, _ := t.Components(nil)
	distance := t.Distances()
	down := func(from, to uint32) bool { return component[from] != component[to] || distance[from] < distance[to] }
	waiting := make([]uint32, len(t.States))
	for from, edge := range t.EachEdge {
		if to := t.Edges[edge].To; down(from, to) {
			waiting[to]++
		}
	}
	layers := make([]int, len(t.States))
	for queue := make([]uint32, 1, len(t.States)); len(queue) > 0; queue = queue[1:] {
		s := queue[0]
		for _, e := range t.Out(s) {
			if down(s, e.To) {
				layers[e.To] = max(layers[e.To], layers[s]+1)
				if waiting[e.To]--; waiting[e.To] == 0 {
					queue = append(queue, e.To)
				}
			}
		}
	}
	return layers
}

// sweeps is how often each layer is sorted. More changes little.
const sweeps = 24

// Layered returns the point of each state. To reduce crossings, it sweeps down
// and up, sorting each layer by where its states' neighbours lie.
func Layered(t *table.Table) []Point {
	layers := Layers(t)
	rows := make([][]uint32, slices.Max(layers)+1)
	above, below := make([][]uint32, len(layers)), make([][]uint32, len(layers))
	for s := range uint32(len(layers)) {
		rows[layers[s]] = append(rows[layers[s]], s)
		for _, e := range t.Out(s) {
			if layers[e.To] > layers[s] {
				above[e.To], below[s] = append(above[e.To], s), append(below[s], e.To)
			}
		}
	}
	o := ordering{at: make([]float64, len(layers)), mean: make([]float64, len(layers))}
	for _, row := range rows {
		o.spread(row)
	}
	for range sweeps / 2 {
		for _, row := range slices.Backward(rows) {
			o.sort(row, below)
		}
		for _, row := range rows {
			o.sort(row, above)
		}
	}
	points := make([]Point, len(layers))
	for y, row := range rows {
		for i, s := range row {
			points[s] = Point{float64(i) - float64(len(row)-1)/2, float64(y)}
		}
	}
	return points
}

// An ordering holds how far along its layer each state lies, from 0 to 1, and
// the mean of that over its neighbours.
type ordering struct{ at, mean []float64 }

func (o ordering) spread(row []uint32) {
	for i, s := range row {
		o.at[s] = (float64(i) + 0.5) / float64(len(row))
	}
}

func (o ordering) sort(row []uint32, neighbours [][]uint32) {
	for _, s := range row {
		o.mean[s] = o.at[s]
		if len(neighbours[s]) > 0 {
			sum := 0.0
			for _, n := range neighbours[s] {
				sum += o.at[n]
			}
			o.mean[s] = sum / float64(len(neighbours[s]))
		}
	}
	slices.SortFunc(row, func(a, b uint32) int { return cmp.Or(cmp.Compare(o.mean[a], o.mean[b]), cmp.Compare(o.at[a], o.at[b])) })
	o.spread(row)
}
