package graph_test

import (
	"testing"

	"github.com/ravel/ravel/graph"
	"github.com/ravel/ravel/internal/table"
)

// BenchmarkGraph works on 322,214 states and 2,287,070 transitions.
func BenchmarkGraph(b *testing.B) {
	g := whole("fib2:n=5")
	file := saved(b, g)
	for _, job := range []struct {
		name string
		do   func()
	}{
		{"Summary", func() { table.As[graph.Graph](table.Of(g)).Summary() }},
		{"TasksView", func() { g.TasksView() }},
		{"Save", func() { saved(b, g) }},
		{"Load", func() { load(b, file) }},
	} {
		b.Run(job.name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				job.do()
			}
			b.ReportMetric(float64(len(file)), "file-bytes")
		})
	}
}
