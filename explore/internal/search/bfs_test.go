package search

import (
	"math"
	"reflect"
	"testing"

	"github.com/ravel/ravel/programs"
)

func TestWorkersShareTheVisitedSet(t *testing.T) {
	search := func(workers int) (found *BFS) {
		config := Config{Program: programs.All()[1], Params: map[string]string{"n": "4"}, Limits: Limits{Workers: workers, MaxSteps: 100, MaxStates: 1e6, MaxMemory: math.MaxInt64}}
		err := Run(t.Context(), config, func(s *Session) error {
			return s.With(Mode{}, func(space *Space) (err error) {
				found, err = space.BFS(space.FullPlan())
				return err
			})
		})
		if err != nil {
			t.Fatal(err)
		}
		return found
	}
	alone := search(1)
	// Which worker gets a batch is up to Go's scheduler, so it may take several searches.
	for range 1000 {
		shared := search(4)
		if !reflect.DeepEqual(shared.Table, alone.Table) {
			t.Fatal("four workers make another table than one")
		}
		if shared.foundByWorkers > 0 {
			return
		}
	}
	t.Error("no worker ever found a state in the set")
}
