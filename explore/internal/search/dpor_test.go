package search_test

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"maps"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/ravel/ravel/explore/internal/search"
	"github.com/ravel/ravel/internal/lang/golang"
	"github.com/ravel/ravel/internal/model"
	"github.com/ravel/ravel/internal/table"
	"github.com/ravel/ravel/internal/testenv"
)

var (
	scripts      = flag.Int("scripts", 60, "how many random goroutine programs to try")
	quickScripts = flag.Bool("quick-scripts", false, "compare the reduced search only with a sample")
	graphStates  = flag.Int("graph-states", 400, "the most states of a script that are enumerated")
	firstScript  = flag.Int("first-script", 0, "the seed of the first")
)

// A script is a program for testdata/interpreter.
type script struct {
	Buffers    [2]int
	Goroutines [][]op
	Second     time.Duration
	Joins      bool
}

type op struct {
	Kind string
	A, B int
	Body []op `json:",omitempty"`
}

// Each script draws on two themes, so that its operations meet each other.
var themes = []string{
	"send receive select", "send receive select poll len", "select poll close", "send receive select poll sleep", "receive select shut",
	"lock trylock", "rlock wlock rlock tryrlock trywlock", "wait signal broadcast", "once map draw", "go join load",
	"load store swap cas", "spin store load", "cancel err select", "sleep stop load select",
}

// The themes of scripts whose timers may fire at any step.
var timerThemes = []string{
	"sleep stop reset load", "alarm peek disarm rearm", "deadline cancel err", "sleep select send receive", "alarm sleep store load", "sleep spin store",
}

func scriptOf(seed int, themes []string) script {
	return rapid.Custom(func(t *rapid.T) (s script) {
		below := func(n int) int { return int(rapid.Uint64().Draw(t, "")*0x9e3779b97f4a7c15>>33+uint64(seed)) % n } // rapid favours small values
		kinds := strings.Fields(themes[seed%len(themes)] + " " + themes[below(len(themes))])
		var draw func(depth int) op
		draw = func(depth int) op {
			o := op{Kind: kinds[below(len(kinds))], A: below(32), B: below(4)}
			if (strings.HasSuffix(o.Kind, "lock") || o.Kind == "once") && depth == 0 && below(2) == 0 {
				o.Body = []op{draw(1)}
			}
			return o
		}
		s.Second = time.Second
		s.Buffers, s.Goroutines = [2]int{below(2), below(3)}, make([][]op, 2+below(3))
		for i := range s.Goroutines {
			for range 1 + below(6-len(s.Goroutines)) {
				s.Goroutines[i] = append(s.Goroutines[i], draw(0))
			}
		}
		return s
	}).Example(seed)
}

type outcomes map[model.Outcome]bool

func outcomesOf(t *table.Table) outcomes {
	set := outcomes{}
	for _, o := range t.Outcomes {
		set[o] = true
	}
	return set
}

// A trial is what the searches of one script found.
type trial struct {
	script                              string
	graph, reduced, sampled, enumerated outcomes
	schedules, runs                     uint64
	merged                              outcomes // of the reduced search of states from memory
	mergedStates, states                int
}

var (
	errTooLarge   = errors.New("it has too many schedules")
	errUnreadable = errors.New("its memory cannot be read")
)

func try(t *testing.T, program model.Program, text string, mode search.Mode) (r trial, err error) {
	t.Setenv("SCRIPT", text)
	config := search.Config{Program: program, Limits: search.Limits{Workers: 1, MaxSteps: 1000, MaxStates: 1e6, MaxMemory: 4 << 30}}
	err = search.Run(t.Context(), config, func(s *search.Session) error {
		return s.With(mode, func(space *search.Space) (err error) { r, err = searchEachWay(space); return err })
	})
	return r, err
}

func searchEachWay(space *search.Space) (r trial, err error) {
	states := *graphStates
	if space.Mode.MaxStall > 0 {
		states *= 10 // even the smallest scripts have many ways to stall
	}
	plan := space.PlanOf(states)
	plan.ByHistory = true
	if *quickScripts {
		plan.MaxSteps = 0
	}
	levels, err := space.Enumerate(plan)
	if err != nil {
		return r, err
	}
	if levels.Limit == "" {
		graph := levels.Graph.Table()
		r.graph, r.schedules = outcomesOf(graph), graph.Figures().Schedules.Uint64()
		r.states = len(graph.States)
	}
	reduced := space.NewDPOR()
	r.reduced = outcomes{}
	reduced.Visit = func(o model.Outcome, _ uint64) { r.reduced[o] = true }
	runs := 20_000
	if space.Mode.AnyTimers {
		runs = 2500 // all steps that use the clock conflict, so some scripts are far out of reach
	}
	if err = reduced.Advance(runs); err != nil || reduced.Diverged {
		return trial{}, errors.Join(err, errors.New("the reduced search did not end cleanly"))
	} else if !reduced.Over() {
		return trial{}, errTooLarge
	}
	r.runs = reduced.Runs
	r.merged, r.mergedStates, err = searchMerged(space, 2000)
	if err != nil && !errors.Is(err, errTooLarge) { // the other searches can still be compared
		return r, err
	}
	// Neither of these depends on which steps are taken to commute.
	sample, err := space.Sample(search.SamplePlan{Seeds: table.Seeds{Count: 150}, KeepGraph: true})
	if err != nil {
		return r, err
	}
	if r.sampled = outcomesOf(sample.Graph.Table()); r.graph == nil || r.schedules > 300 {
		return r, nil
	}
	tree, err := space.NewDFS(space.FullPlan())
	if err == nil {
		err = tree.Advance(search.ToTheEnd)
	}
	if err == nil && tree.Runs != r.schedules {
		err = errors.New("the graph and plain enumeration count different numbers of schedules")
	}
	r.enumerated = outcomesOf(tree.Table())
	return r, err
}

// searchMerged returns the outcomes of the reduced search of states from memory, and how many states it has.
func searchMerged(space *search.Space, runs int) (outcomes, int, error) {
	merged, found := space.NewReduced(space.FullPlan()), outcomes{}
	merged.Visit = func(o model.Outcome) { found[o] = true }
	switch err := merged.Advance(runs); {
	case err != nil:
		return nil, 0, err
	case !merged.Over():
		return nil, 0, errTooLarge
	case merged.Unreadable:
		return nil, 0, errUnreadable
	case !merged.Complete:
		return nil, 0, fmt.Errorf("the search of states from memory ends with %+v, and has diverged: %v", merged.Progress, merged.Diverged)
	}
	return found, merged.States, nil
}

func (set outcomes) fails() bool {
	return slices.ContainsFunc(slices.Collect(maps.Keys(set)), func(o model.Outcome) bool { return o.Kind == model.Failed })
}

func interpreter(t *testing.T) model.Program {
	testenv.Go(t)
	built, err := golang.Program{Package: "testdata/interpreter"}.Tests(model.Settings{})
	if !errors.Is(err, model.ErrNoSuite) {
		t.Fatal(err)
	}
	return built[0].Program
}

// compareSearches fails the test if the reduced search of a script lacks an outcome that
// another search has. It returns nil if the script allows no comparison.
func compareSearches(t *testing.T, program model.Program, seed int, s script, mode search.Mode) *trial {
	text, _ := json.Marshal(s)
	r, err := try(t, program, string(text), mode)
	switch {
	case errors.Is(err, errTooLarge):
		t.Logf("script %d: %v", seed, err)
		return nil
	case err != nil:
		t.Errorf("script %d: %v\n%s", seed, err, text)
		return nil
	case r.merged != nil && r.reduced.fails() != r.merged.fails():
		t.Errorf("script %d: by history it has %v, and by memory %v\n%s", seed, r.reduced, r.merged, text)
		return nil
	case r.reduced.fails():
		return nil // a check would end here, and a failure hides what else could have happened
	}
	r.script = string(text)
	for source, set := range map[string]outcomes{"the graph": r.graph, "a sample": r.sampled, "enumeration": r.enumerated} {
		r.mustInclude(t, seed, source, set)
	}
	if r.merged != nil && !maps.Equal(r.merged, r.reduced) {
		t.Errorf("script %d: by history it has %v, and by memory %v\n%s", seed, r.reduced, r.merged, text)
	}
	if r.graph != nil && len(r.graph) != len(r.reduced) {
		t.Errorf("script %d: the graph has %d outcomes, and the reduced search %d\n%s", seed, len(r.graph), len(r.reduced), text)
	}
	return &r
}

func (r *trial) mustInclude(t *testing.T, seed int, source string, set outcomes) {
	for o := range set {
		if !r.reduced[o] {
			t.Errorf("script %d: %s has the outcome %v, and the reduced search has not\n%s", seed, source, o, r.script)
			return
		}
	}
}

func TestGoReductionKeepsEveryOutcome(t *testing.T) {
	program, native := interpreter(t), filepath.Join(t.TempDir(), "native")
	if output, err := exec.Command("go", "build", "-o", native, "./testdata/interpreter").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	var shorter, smaller, enumerated, nativeRuns int
	seeds := []int{145, 202, 757, 810, 824, 1191, 1468, 1650} // each has an outcome that needs a rare kind of race
	for i := range *scripts {
		seeds = append(seeds, *firstScript+i)
	}
	for _, seed := range seeds {
		r := compareSearches(t, program, seed, scriptOf(seed, themes), search.Mode{})
		if r == nil {
			continue
		}
		if !timed(r.script) && !*quickScripts {
			seen := runNatively(t, native)
			r.mustInclude(t, seed, "a native run", seen)
			nativeRuns += len(seen)
		}
		if r.runs < r.schedules {
			shorter++
		}
		if r.merged != nil && 2*r.mergedStates < r.states {
			smaller++
		}
		if r.enumerated != nil {
			enumerated++
		}
	}
	t.Logf("of %d scripts, %d were reduced by history, %d by memory, and %d enumerated; native runs had %d outcomes",
		*scripts, shorter, smaller, enumerated, nativeRuns)
	if *scripts >= 60 && !*quickScripts && (shorter < *scripts/2 || smaller < *scripts/10 || enumerated < *scripts/10 || nativeRuns < *scripts/4) {
		t.Error("too few scripts put the shortcuts to the test")
	}
}

// A timer may fire at any step under --timers any.
func TestGoReductionWithEarlyTimersKeepsEveryOutcome(t *testing.T) {
	program, count, shorter := interpreter(t), *scripts/6, 0
	for seed := *firstScript; seed < *firstScript+count; seed++ {
		s, mode := scriptOf(seed, timerThemes), search.Mode{AnyTimers: true}
		s.Joins = true
		if r := compareSearches(t, program, seed, s, mode); r != nil && r.runs < r.schedules {
			shorter++
		}
	}
	if !*quickScripts && shorter < count/4 {
		t.Errorf("only %d of %d scripts were both reduced and searched in full", shorter, count)
	}
}

// timed reports whether a script depends on time, which passes differently in a native run.
func timed(text string) bool {
	return strings.Contains(text, "sleep") || strings.Contains(text, "stop") || strings.Contains(text, "spin")
}

func runNatively(t *testing.T, program string) outcomes {
	command := exec.Command(program)
	command.Env = append(command.Environ(), "NATIVE=1")
	output, err := command.Output()
	if err != nil {
		t.Errorf("a native run fails, and no schedule does: %v", err)
	}
	set := outcomes{}
	for line := range strings.Lines(string(output)) {
		set[model.Outcome{Kind: model.Returned, Value: strings.TrimSuffix(line, "\n")}] = true
	}
	return set
}
