package page_test

import (
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"testing"

	"github.com/ravel/ravel/explore"
	"github.com/ravel/ravel/graph"
	"github.com/ravel/ravel/graph/draw/internal/page"
	"github.com/ravel/ravel/internal/testenv"
	"github.com/ravel/ravel/internal/words"
	"github.com/ravel/ravel/programs"
	"github.com/ravel/ravel/programs/asyncio"
	"github.com/ravel/ravel/programs/goroutine"
	"github.com/ravel/ravel/sim"
)

const (
	goExamples     = "../../../../programs/goroutine/examples/"
	pythonExamples = "../../../../programs/asyncio/examples/"
)

func testSeedsOfBuiltIns(t *testing.T, open opener) {
	var all []explore.Program
	for _, p := range programs.All() {
		all = append(all, p)
	}
	wantOutcomesOfRuns(t, open, all, 20, true)
}

func testSeedsOfExamples(t *testing.T, open opener) {
	testenv.Go(t)
	testenv.Need(t, "python3")
	all := []explore.Program{goTest("TestRaces"), goTest("TestMessages"), goTest("TestPolls")}
	for _, file := range matching(t, goExamples+"*/main.go") {
		all = append(all, goroutine.Program{Package: filepath.Dir(file)})
	}
	for _, file := range matching(t, goExamples+"*/*_test.go") {
		source, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		for _, match := range regexp.MustCompile(`(?m)^func (Test\w+)`).FindAllSubmatch(source, -1) {
			all = append(all, goroutine.Program{Package: filepath.Dir(file), Test: string(match[1])})
		}
	}
	for _, file := range matching(t, pythonExamples+"*.py") {
		all = append(all, asyncio.Program{Path: file})
	}
	all = append(all, asyncio.Program{Path: pythonExamples + "account/test_account.py::TestAccount::test_deposits"})
	wantOutcomesOfRuns(t, open, all, 40, os.Getenv("RAVEL_SLOW") != "")
}

func matching(t *testing.T, pattern string) []string {
	files, _ := filepath.Glob(pattern)
	if len(files) == 0 {
		t.Fatalf("no file matches %s", pattern)
	}
	return files
}

// A sample is a program's graph, and the outcomes of those of its seeds that have been run alone.
type sample struct {
	graph *graph.Graph
	runs  map[int]string
}

// samples are kept for the other browser, by the name of the subtest.
var samples = map[string][]sample{}

// wantOutcomesOfRuns checks that the page gives each seed the outcome that "ravel run" does. Unless
// runAll is set, it runs one seed of each program alone, and checks the others by how many have each outcome.
func wantOutcomesOfRuns(t *testing.T, open opener, all []explore.Program, seeds int, runAll bool) {
	const maxSteps = 300
	name := filepath.Base(t.Name())
	var graphs []*graph.Graph
	for i, program := range all {
		if i == len(samples[name]) {
			g := explored(t, program, explore.Options{Seeds: uint64(seeds), MaxSteps: maxSteps})
			samples[name] = append(samples[name], sample{g, map[int]string{}})
		}
		graphs = append(graphs, samples[name][i].graph)
	}

	p := open(graphs...)
	for i, s := range samples[name] {
		shown, summary := p.outcomesOfSeeds(seeds), s.graph.Summary()
		got, want := map[string]uint64{}, map[string]uint64{}
		for _, outcome := range shown {
			got[outcome]++
		}
		for _, o := range summary.Outcomes {
			want[shownOutcome(o)] = o.Runs
		}
		if !maps.Equal(got, want) {
			t.Errorf("%s: the page's seeds end in %v, but the runs did in %v", summary.Program, got, want)
		}
		for seed, outcome := range shown {
			if _, known := s.runs[seed]; !known && (runAll || seed == i%seeds) {
				trace, err := explore.Run(t.Context(), all[i], explore.Options{FirstSeed: uint64(seed), MaxSteps: maxSteps})
				if err != nil {
					t.Fatal(err)
				}
				s.runs[seed] = shownOutcome(trace.Outcome)
			}
			if run, known := s.runs[seed]; known && run != outcome {
				t.Errorf("%s, seed %d: the page shows %q, but the run ends in %q", summary.Program, seed, outcome, run)
			}
		}
		p.press("]")
	}
}

// shownOutcome is empty for a run that was cut short, as its last state is no end.
func shownOutcome(o graph.Outcome) string {
	if o.Kind == "limit" {
		return ""
	}
	return page.Plain(words.Outcome(o.Kind, o.Value))
}

// outcomesOfSeeds types each seed, and reads the outcome of the state at which its run ends.
func (p tab) outcomesOfSeeds(seeds int) []string {
	return eval[[]string](p, `const box = document.getElementById("seed");
		document.body.style.display = "none"; // laying out each run would take most of the time
		const outcomes = Array.from({ length: %d }, (_, seed) => {
			box.value = seed;
			box.dispatchEvent(new window.Event("input"));
			if (document.querySelector("#schedule-title b")?.textContent !== "Seed " + seed) return "the seed is missing";
			return document.querySelector("#state .banner:not(.doomed)")?.firstChild.textContent ?? "";
		});
		document.body.style.display = "";
		return outcomes`, seeds)
}

// rareOrder is an order of steps that the first thousand seeds of hiddenOrder do not have.
const rareOrder = "baaabaabbaabbb"

// hiddenOrder is not isolated: its states do not show in which order its tasks have moved.
var hiddenOrder = sim.Program{Name: "hidden-order", Setup: func(s *sim.Scheduler, _ sim.Args) {
	order := ""
	for _, name := range []string{"a", "b"} {
		s.Spawn(name, func(t *sim.Task) {
			for range len(rareOrder)/2 - 1 {
				order += name
				t.Yield()
			}
			if order += name; order == rareOrder {
				t.Failf("the rare order")
			}
		})
	}
}}

// Whatever the page shows as a run of such a program must be one.
func testNotIsolated(t *testing.T, open opener) {
	p := open(explored(t, hiddenOrder, explore.Options{Seeds: 1020}), explored(t, hiddenOrder, explore.Options{}))
	wantRareRun := func(title string) {
		t.Helper()
		p.wantMatch(p.texts("#schedule-title b")[0], "%s", title)
		order := eval[string](p, `return picture.walk.edges.map((edge) => picture.walk.graph.step(edge).name).join("")`)
		if order != rareOrder {
			t.Errorf("the run to the failure has the order %s", order)
		}
	}
	for _, title := range []string{`^Seed \d{4}$`, "^A run$"} {
		p.click(".outcome + .outcome")
		wantRareRun(title)
		p.press(escape)
		p.enter("/", "rare"+enter)
		wantRareRun(title)
		p.press(up + escape + "]")
	}

	// This path ends in the failure too, but the program cannot take it.
	p.press("]")
	otherOrder := string(slices.Sorted(slices.Values([]byte(rareOrder[:13])))) + rareOrder[13:]
	eval[bool](p, `for (const name of %q) {
			const choices = [...document.querySelectorAll(".choice")].filter((e) => e.querySelector("b").textContent === name);
			(choices.find((e) => e.textContent.includes("rare")) ?? choices[0]).click();
		}
		return true`, otherOrder)
	p.wantPart("#state", "the rare order")
	p.want("#schedule-title b", "Only a path")
	p.want("#schedule", "")
}
