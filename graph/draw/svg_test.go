package draw

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/ravel/ravel/explore"
	"github.com/ravel/ravel/graph"
	"github.com/ravel/ravel/internal/model"
	"github.com/ravel/ravel/internal/table"
	"github.com/ravel/ravel/internal/testenv"
	"github.com/ravel/ravel/programs"
)

func number(t *testing.T, s string) float64 {
	t.Helper()
	n, err := strconv.ParseFloat(s, 64)
	if err != nil {
		t.Fatal(err)
	}
	return n
}

func TestFibIsReadableOnAScreen(t *testing.T) {
	for name, size := range map[string][2]int{"fib1": {26, 39}, "fib2": {74, 175}} {
		g := explored(t, name, explore.Options{Seeds: 1000})
		p := drawSVG(t, g)
		if got := [2]int{p.count[".state"], p.count[".edge"]}; got != size || p.drawn != "a labelled picture" {
			t.Errorf("%s is %s with %v states and edges", name, p.drawn, got)
		}
		wanted := []string{"start", "returned 3", "sampled 1,000 seeds: complete, so the figures are exact", "runnable", "blocked", "done"}
		for _, step := range table.Of(g).Steps {
			wanted = append(wanted, step.Name+" "+step.Text)
		}
		for _, words := range wanted {
			if !slices.Contains(p.text, words) {
				t.Errorf("%s does not show %q", name, words)
			}
		}
		root := p.elements[0]
		fit := min(1600/number(t, attribute(root, "width")), 1000/number(t, attribute(root, "height")), 1)
		fit *= number(t, regexp.MustCompile(`scale\((.*?)\)`).FindStringSubmatch(p.source)[1])
		for _, e := range p.elements {
			if size := attribute(e, "font-size"); size != "" && number(t, size)*fit < 9 {
				t.Fatalf("%s has text of %s pixels, at a scale of %.2f", name, size, fit)
			}
		}
	}
}

func TestCardsAndLabelsCoverNoOther(t *testing.T) {
	testenv.Long(t)
	labelled := 0
	for _, program := range programs.All() {
		g := explored(t, program.Name, explore.Options{Seeds: 8})
		p := drawSVG(t, g)
		if p.count[".state"] == 0 {
			continue
		}
		labelled++
		var boxes [][4]float64
		for i, e := range p.elements {
			if class := attribute(e, "class"); class != "state" && class != "label" {
				continue
			}
			rect := p.elements[i+2] // after the title
			x, y := number(t, attribute(rect, "x")), number(t, attribute(rect, "y"))
			b := [4]float64{x + 1, y + 1, x + number(t, attribute(rect, "width")) - 1, y + number(t, attribute(rect, "height")) - 1}
			if slices.ContainsFunc(boxes, func(c [4]float64) bool { return b[0] < c[2] && c[0] < b[2] && b[1] < c[3] && c[1] < b[3] }) {
				t.Errorf("%s: the box at %v covers another", program.Name, b)
			}
			boxes = append(boxes, b)
		}
		if len(boxes) <= g.Summary().States {
			t.Errorf("%s has only %d cards and labels", program.Name, len(boxes))
		}
	}
	if labelled < 10 {
		t.Errorf("only %d programs had a labelled picture", labelled)
	}
}

func TestASampleSaysSo(t *testing.T) {
	g := explored(t, "fib2", explore.Options{Seeds: 3})
	p := drawSVG(t, g)
	open := 0
	for _, words := range p.text {
		if n, err := strconv.Atoi(words); err == nil && words[0] == '+' {
			open += n
		}
	}
	if want := g.Summary().Unexplored; open != want || !p.shows(fmt.Sprintf("sampled 3 seeds: incomplete, with %d known choices", want)) || !p.shows("at least") {
		t.Errorf("shows %d of %d unexplored choices, in %q", open, want, p.text)
	}
}

func TestANarrowerOrderSaysSo(t *testing.T) {
	if p := drawSVG(t, explored(t, "fib2", explore.Options{FIFO: true, AnyTimers: true})); !p.shows("order fifo, timers any") {
		t.Errorf("the settings are missing from %q", p.text)
	}
}

func TestEdgesAreHeavierWhereMoreRunsWent(t *testing.T) {
	diagrams, _ := diagramsOf([]*graph.Graph{explored(t, "fib1", explore.Options{Seeds: 1000})})
	s := diagrams[0]
	if slices.Min(s.Runs) >= s.Runs[0] {
		t.Fatal("no edge was taken less often than the first")
	}
	for _, edge := range s.EachEdge {
		if (s.Runs[edge] < s.Runs[0]) != (s.weight(edge) < s.weight(0)) {
			t.Errorf("%d runs weigh %v, and %d weigh %v", s.Runs[edge], s.weight(edge), s.Runs[0], s.weight(0))
		}
	}
}

func TestStatesShowTheirVariables(t *testing.T) {
	if p := drawSVG(t, explored(t, "lost-update", explore.Options{})); !p.shows("counter = ") {
		t.Errorf("a few variables are not written out: %q", p.text)
	}
	p := drawSVG(t, explored(t, "two-phase", explore.Options{Params: map[string]string{"n": "2"}}))
	if !p.shows("1. coordinator") || !slices.Contains(p.text, "p") || !slices.Contains(p.text, "prepared") {
		t.Errorf("many variables have no cells or no key: %q", p.text)
	}
}

func TestAFailedTaskHasItsOwnSymbol(t *testing.T) {
	for name, fails := range map[string]bool{"send-after-close": true, "lost-update": false} {
		p := drawSVG(t, explored(t, name, explore.Options{}))
		// One cross is in the legend.
		if crosses := strings.Count(p.source, "l7.4 7.4"); crosses > 1 != fails || slices.Contains(p.text, "failed") != fails {
			t.Errorf("%s has %d crosses, and shows %q", name, crosses, p.text)
		}
	}
}

func TestTheOverlayShowsFib1InsideFib2(t *testing.T) {
	p := drawSVG(t, explored(t, "fib1", explore.Options{}), explored(t, "fib2", explore.Options{}))
	if !p.shows("in both: 10 groups, 9 transitions") || !p.shows("only in fib2: 16 groups, 36 transitions") || p.shows("only in fib1") {
		t.Errorf("the legend is wrong: %q", p.text)
	}
	if bands := strings.Count(p.source, sharedBand); p.count[".state"] != 26+74+26 || bands != 9+1 { // one is in the legend
		t.Errorf("%d states and %d bands", p.count[".state"], bands)
	}
}

func TestAFailingPathIsNumbered(t *testing.T) {
	report, err := explore.Check(context.Background(), builtIn("livelock"), explore.Options{})
	if err != nil {
		t.Fatal(err)
	}
	p, mark := drawSVG(t, report.Graph), table.Of(report.Graph).Mark
	if !p.shows(fmt.Sprintf("its loop of %d steps", mark.Loop)) || !p.shows(fmt.Sprintf("%d. ", len(mark.Edges))) {
		t.Errorf("the loop is not shown: %q", p.text)
	}
}

func TestALongLabelKeepsItsEnd(t *testing.T) {
	step := model.Step{Name: "alice", Text: "reads bob.wants = true, reads turn = alice, reads round = 1, sets alice.inside = true, yields"}
	if lines := stepLabel(&step); len(lines) != 2 || !strings.HasSuffix(lines[1], "alice.inside = true, yields") {
		t.Errorf("got %q", lines)
	}
}

func TestAPictureTooSmallToReadSaysSo(t *testing.T) {
	for name, want := range map[string]bool{"fib2": false, "two-phase": true} {
		if got := drawSVG(t, explored(t, name, explore.Options{})).shows("zoom in"); got != want {
			t.Errorf("%s: asks to zoom in: %v", name, got)
		}
	}
}

func TestEverySizeGetsAPicture(t *testing.T) {
	testenv.Long(t)
	manyTasks, parallel, wordy := chain(3), chain(2), chain(3)
	manyTasks.tasks, manyTasks.vars = 10_000, 10_000
	parallel.next = func(state int) []int { return slices.Repeat([]int{1}, 1000*(1-state)) }
	wordy.word, wordy.vars = strings.Repeat("long ", 20_000), 100
	loop := testGraph{word: "x", states: 1, next: func(int) []int { return []int{0, 0} }}
	for _, c := range []struct {
		testGraph
		drawn string
	}{
		{chain(1), "a labelled picture"},
		{loop, "a labelled picture"},
		{wordy, "a labelled picture"},
		{treeWithRandomEdges(60, 2, 2), "a labelled picture"},
		{retries(2, 50), "a labelled picture"},
		{chain(200), "a layered shape, as 199 steps in a row are too many to label"},
		{tree(300, 20), "a layered shape, as 279 states at one depth are too many to label"},
		{manyTasks, "a layered shape, as 10,000 tasks are too many to label"},
		{parallel, "a layered shape, as 1,000 transitions from one state are too many to label"},
		{treeWithRandomEdges(100, 2, 19), "a layered shape, as 1,999 transitions are too many to label"},
		{tree(1001, 1000), "a layered shape, as 1,001 states are too many to label"},
		{chain(10_000), "a layered shape, as 10,000 states are too many to label"},
		{chain(50_000), "a profile of states by depth, as 50,000 states are too many to draw"},
		{treeWithRandomEdges(3000, 2, 99), "a profile of states by depth, as 299,999 transitions are too many to draw"},
	} {
		g := c.graph()
		p := drawSVG(t, g)
		if p.drawn != c.drawn || len(p.source) > 2<<20 {
			t.Errorf("got %s in %d bytes, want %s", p.drawn, len(p.source), c.drawn)
		}
		if c.states > 1 && p.count[".mark"] < 2 { // one is in the legend
			t.Errorf("%s hides the failing run", p.drawn)
		}
		if p.drawn == "a labelled picture" && p.count[".edge"] != len(table.Of(g).Edges) {
			t.Errorf("%d of %d edges are drawn", p.count[".edge"], len(table.Of(g).Edges))
		}
	}
}

func TestEdgesThatLeadBackDoNotSpreadThePicture(t *testing.T) {
	root := drawSVG(t, retries(5, 12).graph()).elements[0]
	if width, height := number(t, attribute(root, "width")), number(t, attribute(root, "height")); width > 1600 || width > 4*height {
		t.Errorf("the picture is %v by %v", width, height)
	}
}

func TestPicturesAreTheSameWhenDrawnAtOnce(t *testing.T) {
	graphs := []*graph.Graph{explored(t, "fib1", explore.Options{}), treeWithRandomEdges(30, 2, 1).graph(), treeWithRandomEdges(500, 3, 1).graph()}
	outputs := make([]bytes.Buffer, 6)
	var group sync.WaitGroup
	for i := range outputs {
		group.Go(func() {
			if _, err := SVG(&outputs[i], graphs...); err != nil {
				t.Error(err)
			}
		})
	}
	group.Wait()
	want := drawSVG(t, graphs...).source
	for i := range outputs {
		if outputs[i].String() != want {
			t.Errorf("picture %d differs", i)
		}
	}
}

func TestErrors(t *testing.T) {
	g := chain(2).graph()
	_, closed := io.Pipe()
	closed.Close()
	for name, write := range map[string]func(io.Writer, ...*graph.Graph) error{
		"DOT": DOT, "Mermaid": Mermaid,
		"SVG": func(w io.Writer, graphs ...*graph.Graph) error { _, err := SVG(w, graphs...); return err },
	} {
		for _, graphs := range [][]*graph.Graph{nil, {nil}, {g, {}}, slices.Repeat([]*graph.Graph{g}, 65)} {
			if write(io.Discard, graphs...) == nil {
				t.Errorf("%s accepts %d bad graphs", name, len(graphs))
			}
		}
		if write(closed, g) == nil {
			t.Errorf("%s hides a failed write", name)
		}
	}
}

func BenchmarkSVG(b *testing.B) {
	fib := func(name, n string) func() *graph.Graph {
		return func() *graph.Graph { return explored(b, name, explore.Options{Params: map[string]string{"n": n}}) }
	}
	for _, c := range []struct {
		name  string
		graph func() *graph.Graph
	}{
		{"fib1", fib("fib1", "3")},
		{"fib2", fib("fib2", "3")},
		{"fib2-n4", fib("fib2", "4")},
		{"fib2-n5", fib("fib2", "5")},
		{"two-phase", fib("two-phase", "3")},
		{"cyclic-300", retries(5, 60).graph},
		{"random-300", treeWithRandomEdges(300, 1, 2).graph},
		{"largest-labelled", retries(20, 19).graph},
		{"largest-shape", treeWithRandomEdges(maxShapeStates, 2, 5).graph},
	} {
		b.Run(c.name, func(b *testing.B) {
			t := table.Of(c.graph())
			for b.Loop() {
				if _, err := SVG(io.Discard, table.As[graph.Graph](t)); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
