package explore_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/ravel/ravel/explore"
	"github.com/ravel/ravel/internal/model"
	"github.com/ravel/ravel/internal/table"
)

// maxProtocolStates leaves out the random programs whose full graphs take long to find.
const maxProtocolStates = 5000

// eachProtocol is eachProgram for programs with messages, faults and many kinds of object.
func eachProtocol(t *testing.T, percent int, test func(*rapid.T, protocol, explore.Options) bool) {
	t.Parallel()
	all, apt := 0, 0
	rapid.Check(t, func(t *rapid.T) {
		p := drawProtocol(t)
		t.Logf("%+v", p)
		if all++; test(t, p, explore.Options{AnyTimers: p.anyTimers, Workers: p.workers, MaxStates: maxProtocolStates, NoGraph: true}) {
			apt++
		}
	})
	if t.Logf("%d of %d programs were apt", apt, all); apt*100 < all*percent {
		t.Errorf("that is under %d%%", percent)
	}
}

// findings lists what reduction must keep of a graph: the outcomes, the properties
// that are true in some state, and the tasks that can come to be stuck.
func findings(t *table.Table) []string {
	found := map[string]bool{}
	for _, o := range t.Outcomes {
		found[fmt.Sprint(o)] = true
	}
	for _, holds := range t.Holds {
		for i := range sometimesCount {
			found[fmt.Sprint("property ", i)] = found[fmt.Sprint("property ", i)] || holds>>i&1 == 1
		}
	}
	component, count := t.Components(nil)
	open, moving := make([]bool, count), make([]map[string]bool, count)
	for s := range uint32(len(t.States)) {
		here := component[s]
		if moving[here] == nil {
			moving[here] = map[string]bool{}
		}
		for _, e := range t.Out(s) {
			open[here], moving[here][t.Steps[e.Step].Actor] = open[here] || component[e.To] != here, true
		}
	}
	paths := t.ShortestPaths()
	for s := range uint32(len(t.States)) {
		if here := component[s]; !open[here] && t.States[s].End == 0 {
			open[here] = true
			for _, task := range paths.Contents(s).Tasks {
				found["stuck "+task.Place] = found["stuck "+task.Place] || task.Status == "blocked" && !moving[here][task.Place]
			}
		}
	}
	maps.DeleteFunc(found, func(_ string, is bool) bool { return !is })
	return slices.Sorted(maps.Keys(found))
}

// No sample comes before these searches, so they must learn all that they go by, and they go on past violations.
func TestReductionOfProtocolsKeepsAllFindings(t *testing.T) {
	eachProtocol(t, 50, func(t *rapid.T, p protocol, o explore.Options) bool {
		program := p.program()
		full, err := explore.JudgedGraph(t.Context(), program, o, false)
		if err != nil {
			t.Fatal(err)
		} else if full.Limit != "" {
			return false
		}
		reduced, err := explore.JudgedGraph(t.Context(), program, o, true)
		if err != nil {
			t.Fatal(err)
		}
		if got, want := findings(reduced), findings(full); !slices.Equal(got, want) {
			t.Fatalf("reduced:\n%s\nfull:\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
		}
		o.Workers = 3 - o.Workers
		if again, err := explore.JudgedGraph(t.Context(), program, o, true); err != nil || !slices.Equal(again.States, reduced.States) {
			t.Fatalf("%d states with %d workers, but otherwise %d; error: %v", len(again.States), o.Workers, len(reduced.States), err)
		}
		return len(reduced.States) < len(full.States)
	})
}

// An unconfirmed program has no live machines, whose runs would take most of the time of a small proof.
type unconfirmed struct{ explore.Program }

func (p unconfirmed) Open(s model.Settings) (model.Model, error) {
	m, err := p.Program.Open(s)
	return struct{ model.Model }{m}, err
}

func TestReductionOfProtocolsKeepsEveryVerdict(t *testing.T) {
	eachProtocol(t, 20, func(t *rapid.T, p protocol, o explore.Options) bool {
		p.forVerdict, o.NoReduce = true, true
		program := unconfirmed{p.program()}
		full := check(t, program, o)
		if full.Limit != "" {
			return false
		}
		o.NoReduce = false
		got := check(t, program, o)
		if got.Verdict != full.Verdict || full.Failure != nil && got.Failure.Schedule.Token() != full.Failure.Schedule.Token() {
			t.Fatalf("reduced: %s\nfull: %s", asJSON(t, got), asJSON(t, full))
		}
		return got.States < full.States
	})
}
