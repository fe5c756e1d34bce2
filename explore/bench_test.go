package explore_test

import (
	"testing"

	"github.com/ravel/ravel/explore"
)

// BenchmarkExplore is for profiling. make bench compares the same work with peers.
func BenchmarkExplore(b *testing.B) {
	for name, c := range map[string]struct {
		program string
		options explore.Options
	}{
		"tasks":      {"fib2-mixed", explore.Options{Params: size(8), NoGraph: true}},
		"rules":      {"two-phase", explore.Options{Params: size(8), NoGraph: true}},
		"few-seeds":  {"fib2", explore.Options{Params: size(5), Seeds: 100_000}},
		"many-seeds": {"fib2", explore.Options{Params: size(5), Seeds: 1_000_000}},
		"huge":       {"fib2", explore.Options{Params: size(40), Seeds: 20}},
		"live":       {"fib2", explore.Options{Params: size(4), Seeds: 20_000, Live: true}},
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				search(b, builtin(c.program), c.options)
			}
		})
	}
}
