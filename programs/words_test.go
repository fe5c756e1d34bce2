package programs_test

import (
	"strings"
	"sync/atomic"
	"testing"

	"github.com/ravel/ravel/explore"
	"github.com/ravel/ravel/programs"
	"github.com/ravel/ravel/sim"
)

// A check that keeps no graph puts only the steps that it shows into words.
func TestAReportIsTheSameWithoutAGraph(t *testing.T) {
	for _, p := range programs.All()[:10] {
		var reports [2]strings.Builder
		for i, noGraph := range []bool{false, true} {
			report, err := explore.Check(t.Context(), p, explore.Options{NoGraph: noGraph, Workers: 1})
			if err != nil {
				t.Fatal(err)
			}
			_ = report.WriteText(&reports[i], 100, "ravel")
		}
		if reports[0].String() != reports[1].String() {
			t.Errorf("with a graph:\n%s\nwithout:\n%s", &reports[0], &reports[1])
		}
	}
}

type counted int

var timesWorded atomic.Int64

func (counted) String() string { timesWorded.Add(1); return "counted" }

func TestAProofWithoutAGraphWordsFewValues(t *testing.T) {
	p := sim.Program{Isolated: true, Setup: func(s *sim.Scheduler, _ sim.Args) {
		n := sim.NewVar(s, "n", counted(0))
		s.Rule("count", func() bool { return n.Get() < 200 }, func() { n.Set(n.Get() + 1) })
	}}
	for _, noGraph := range []bool{false, true} {
		timesWorded.Store(0)
		if _, err := explore.Check(t.Context(), p, explore.Options{NoGraph: noGraph}); err != nil || timesWorded.Load() < 200 != noGraph {
			t.Errorf("with NoGraph %v, %d values were put into words; the error is %v", noGraph, timesWorded.Load(), err)
		}
	}
}
