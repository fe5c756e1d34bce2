package draw

import (
	"bytes"
	"io"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/ravel/ravel/explore"
	"github.com/ravel/ravel/graph"
	"github.com/ravel/ravel/graph/draw/internal/palette"
	"github.com/ravel/ravel/internal/annotate"
	"github.com/ravel/ravel/internal/table"
	"github.com/ravel/ravel/internal/testenv"
	"github.com/ravel/ravel/sim"
	"github.com/ravel/ravel/sim/network"
)

// detailed adds what the command line adds, and takes a view.
func detailed(t *testing.T, g *graph.Graph, name string, params map[string]string, view string) *graph.Graph {
	t.Helper()
	err := annotate.Properties(t.Context(), builtIn(name), params, table.Of(g))
	if err == nil {
		err = annotate.Lines(t.Context(), builtIn(name), params, table.Of(g), false)
	}
	if err == nil {
		g, err = g.View(view)
	}
	if err != nil {
		t.Fatal(err)
	}
	return g
}

func checked(t *testing.T, name, view string) *graph.Graph {
	t.Helper()
	report, err := explore.Check(t.Context(), builtIn(name), explore.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return detailed(t, report.Graph, name, nil, view)
}

// wantInEveryFormat checks that SVG, DOT and Mermaid have the phrases that do not start with "!", and not the others.
func wantInEveryFormat(t *testing.T, graphs []*graph.Graph, phrases ...string) {
	t.Helper()
	texts := map[string]string{"SVG": strings.Join(drawSVG(t, graphs...).text, "\n")}
	for format, write := range map[string]func(io.Writer, ...*graph.Graph) error{"DOT": DOT, "Mermaid": Mermaid} {
		var out bytes.Buffer
		if err := write(&out, graphs...); err != nil {
			t.Fatal(err)
		}
		texts[format] = strings.ReplaceAll(decodeMermaid(out.String()), `\"`, `"`)
	}
	for format, text := range texts {
		for _, phrase := range phrases {
			if phrase, absent := strings.CutPrefix(phrase, "!"); strings.Contains(text, phrase) == absent {
				t.Errorf("%s is wrong about %q:\n%.1500s", format, phrase, text)
			}
		}
	}
}

func TestOutcomesCanBeReadOnASlide(t *testing.T) {
	for name, c := range map[string]struct {
		params  map[string]string
		phrases []string
	}{
		"lost-update":  {nil, []string{"50% of runs", "bob reads counter = 0, yields", "lost_update.go:", `breaks "the counter is 2"`, "stands for 4 states"}},
		"philosophers": {map[string]string{"n": "5"}, []string{"6.801% of runs", "hegel locks fork5", "philosophers.go:", "1.36%", "stands for 32 states"}},
	} {
		g := detailed(t, explored(t, name, explore.Options{Params: c.params}), name, c.params, "outcomes")
		wantInEveryFormat(t, []*graph.Graph{g}, c.phrases...)
		p := drawSVG(t, g)
		root := p.elements[0]
		fit := min(1280/number(t, attribute(root, "width")), 720/number(t, attribute(root, "height")))
		fit *= number(t, regexp.MustCompile(`scale\((.*?)\)`).FindStringSubmatch(p.source)[1])
		if p.count[".state"] != 3 || slideSmall*fit < 12 {
			t.Errorf("%s has %d nodes, and small print of %.1f pixels on a slide", name, p.count[".state"], slideSmall*fit)
		}
	}
}

func TestIncompleteOutcomesSayWhatIsNotKnown(t *testing.T) {
	g := detailed(t, explored(t, "philosophers", explore.Options{Seeds: 30}), "philosophers", nil, "outcomes")
	wantInEveryFormat(t, []*graph.Graph{g}, "found so far", "other outcomes are not ruled out", "of 30 sampled runs", "!decided", "!% of runs")
}

func TestViewsSayNothingFalse(t *testing.T) {
	one := func(name, view string) []*graph.Graph { return []*graph.Graph{checked(t, name, view)} }
	wantInEveryFormat(t, one("lost-update", "tasks"), "4. bob sets counter = 1", "!. bob sets counter = 2")
	wantInEveryFormat(t, one("lost-update", "vars:counter"), "3. alice sets counter = 1", "in 1 of its 7 states", "or 1 other step")
	wantInEveryFormat(t, one("livelock", "tasks"), loopWords)
	wantInEveryFormat(t, one("livelock", "outcomes"), loopWords, "decided, if it ends")
	wantInEveryFormat(t, one("philosophers", "tasks"), "in 1 of its ")

	fixed := explored(t, "philosophers", explore.Options{Params: map[string]string{"fixed": "true"}})
	wantInEveryFormat(t, []*graph.Graph{explored(t, "philosophers", explore.Options{}).TasksView(), fixed.TasksView()},
		"philosophers:fixed=true loses the outcome: deadlock", "only in philosophers", "in some of its states")
}

func TestOnlyBadEndsRemainInTintedStates(t *testing.T) {
	p := drawSVG(t, checked(t, "lost-update", "full"))
	tinted := 0
	for i, e := range p.elements {
		if attribute(e, "class") == "state" && attribute(p.elements[i+2], "fill") == palette.Doomed {
			tinted++
		}
	}
	// After both have read: that state, one for each first write, and the end. The legend has one more step.
	if tinted != 4 || !p.shows("step 2 was the last chance") || p.count[".deciding"] != 2+1 || !slices.Contains(p.text, `breaks "the counter is 2"`) {
		t.Errorf("%d states are tinted, and %d steps stand out", tinted, p.count[".deciding"])
	}
	// The one run of this sample deadlocks, but until its last steps another choice might not have.
	sample := table.Of(explored(t, "philosophers", explore.Options{Seeds: 1}))
	if doomed := sample.Doomed(); doomed[0] || !doomed[len(doomed)-1] {
		t.Errorf("the tinted states of a sample are %v", doomed)
	}
}

func TestAPictureThatIsHardToReadNamesAView(t *testing.T) {
	testenv.Long(t)
	for _, c := range []struct{ name, param, value, want string }{
		{"fib2", "n", "3", ""},
		{"fib2", "n", "4", "--view tasks"},
		{"philosophers", "n", "3", "--view outcomes"},
		{"philosophers", "fixed", "true", "--view tasks"},
	} {
		p := drawSVG(t, explored(t, c.name, explore.Options{Params: map[string]string{c.param: c.value}}))
		if got := regexp.MustCompile(`--view \S+`).FindString(p.drawn); got != c.want || p.shows("--view") != (c.want != "") {
			t.Errorf("%v is %s", c, p.drawn)
		}
	}
}

func TestAnEndThatWasNotJudgedIsNotGreen(t *testing.T) {
	const green = "#166534"
	g := explored(t, "lost-update", explore.Options{})
	wantInEveryFormat(t, []*graph.Graph{g}, "the properties were not judged", "!"+green)
	if strings.Contains(drawSVG(t, g).source, green) {
		t.Error("an end is green before it was judged")
	}
	for _, judged := range []*graph.Graph{detailed(t, g, "lost-update", nil, "full"), explored(t, "fib1", explore.Options{})} {
		if p := drawSVG(t, judged); !strings.Contains(p.source, green) || p.shows("not judged") {
			t.Errorf("%s has no green end, or says that its ends were not judged", judged.Summary().Program)
		}
	}
}

func TestTheEndOfARunThatBreaksEventuallyIsNotGreen(t *testing.T) {
	p := sim.Program{Name: "lamp", Isolated: true, Setup: func(s *sim.Scheduler, _ sim.Args) {
		lit, done := sim.NewVar(s, "lit", false), sim.NewVar(s, "done", false)
		s.Rule("light", func() bool { return !done.Get() && !lit.Get() }, func() { lit.Set(true) })
		s.Rule("leave", func() bool { return !done.Get() }, func() { lit.Set(false); done.Set(true) })
		s.Eventually("it is lit", lit.Get)
	}}
	report, err := explore.Check(t.Context(), p, explore.Options{})
	if err != nil || report.Failure == nil {
		t.Fatal(report, err)
	}
	wantInEveryFormat(t, []*graph.Graph{report.Graph}, "breaks the property by its whole path", "!#166534")
}

func TestAHandlersStepIsLabelledWithItsMessage(t *testing.T) {
	p := sim.Program{Name: "ping", Isolated: true, Setup: func(s *sim.Scheduler, _ sim.Args) {
		net, last := network.New[string](s, network.Config{Asynchronous: true}), sim.NewVar(s, "last", "")
		net.Handle(s, "b", nil, func(_ *sim.Task, m network.Message[string]) bool { last.Set(m.Body); return true })
		net.Send(s, "a", "b", "ping")
	}}
	found, err := explore.Explore(t.Context(), p, explore.Options{})
	if err != nil {
		t.Fatal(err)
	}
	if picture := drawSVG(t, found.Graph); !slices.Contains(picture.text, "b receives ping from a") || !slices.Contains(picture.text, `""`) {
		t.Errorf("got %q", picture.text)
	}
}
