package search_test

import (
	"math/rand/v2"
	"testing"
	"time"

	"github.com/ravel/ravel/explore/internal/search"
	"github.com/ravel/ravel/internal/lang/golang"
	"github.com/ravel/ravel/internal/testenv"
)

// clockScript has two goroutines that read the clock and wait for it.
func clockScript(seed int) script {
	random := rand.New(rand.NewPCG(uint64(seed), 0))
	s := script{Second: time.Second, Joins: true, Goroutines: make([][]op, 2)}
	for i := range s.Goroutines {
		for range 1 + random.IntN(2) {
			kind := []string{"clock", "clock", "sleep", "sleep", "alarm", "stamp", "rearm", "load"}[random.IntN(8)]
			s.Goroutines[i] = append(s.Goroutines[i], op{Kind: kind, A: random.IntN(2)})
		}
	}
	return s
}

// Under --timers any, a wait that ends early moves the clock, which another goroutine may read before or after that.
func TestGoEarlyTimersConflictWithReadings(t *testing.T) {
	program, mode := interpreter(t), search.Mode{AnyTimers: true}
	s := script{Second: time.Second, Joins: true, Goroutines: [][]op{{{Kind: "clock"}}, {{Kind: "sleep", A: 1}}}}
	const times = 4 // the start, the end of the interpreter's timer, and that of the sleep if it begins at either
	if r := compareSearches(t, program, 0, s, mode); r == nil || len(r.reduced) != times || len(r.merged) != times {
		t.Errorf("want %d outcomes from each search: %+v", times, r)
	}
	// A context reads the clock twice as it is made, and has run out if an early timer comes between the two.
	s.Goroutines = [][]op{{{Kind: "cancel", A: 1}}, {{Kind: "deadline", A: 1}}}
	if r := compareSearches(t, program, 0, s, mode); r == nil || len(r.merged) != 2 {
		t.Errorf("want a context that has run out and one that has not: %+v", r)
	}
	for seed := *firstScript; seed < *firstScript+*scripts/30; seed++ {
		compareSearches(t, program, seed, clockScript(seed), mode)
	}
}

// The order of readings is searched only along with stalls, so the search by memory must ask for those by itself.
func TestMergedSearchNotesRacingReadings(t *testing.T) {
	testenv.Go(t)
	program := golang.Program{Package: "./testdata/places", Test: "TestReadingsThatOneOrderLeavesOpen"}
	config := search.Config{Program: program, Limits: search.Limits{Workers: 1, MaxSteps: 1000, MaxStates: 1e5, MaxMemory: 4 << 30}}
	err := search.Run(t.Context(), config, func(s *search.Session) error {
		return s.With(search.Mode{}, func(space *search.Space) error {
			if err := space.NewReduced(space.FullPlan()).Advance(search.ToTheEnd); err != nil {
				return err
			}
			if !space.Observe().MayStall {
				t.Error("the search has not seen that the readings can come in either order")
			}
			return nil
		})
	})
	if err != nil {
		t.Fatal(err)
	}
}
