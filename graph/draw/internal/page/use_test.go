package page_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/ravel/ravel/explore"
	"github.com/ravel/ravel/graph"
	"github.com/ravel/ravel/graph/draw/internal/palette"
	"github.com/ravel/ravel/internal/table"
	"github.com/ravel/ravel/internal/text"
	"github.com/ravel/ravel/sim"
)

func TestInChromium(t *testing.T) { useAsAReader(t, startChromium(t)) }

func TestInFirefox(t *testing.T) {
	if os.Getenv("RAVEL_FIREFOX") == "" {
		t.Skip("is slow; run make test-firefox")
	}
	useAsAReader(t, startFirefox(t))
}

func useAsAReader(t *testing.T, b browser) {
	for i, test := range []struct {
		name string
		run  func(t *testing.T, open opener)
	}{
		{"walk", testWalk}, {"failing run in views", testFailingRunInViews},
		{"click", testClick}, {"search", testSearch}, {"outcome", testOutcome},
		{"seed", testSeed}, {"sampled", testSampled}, {"compare", testCompare}, {"loop", testLoop},
		{"camera", testCamera}, {"theme", testTheme}, {"text", testText}, {"empty", testEmpty}, {"too large", testTooLarge},
		{"deadlock", testDeadlock}, {"overlay", testOverlay}, {"outcomes view", testOutcomesView}, {"vars view", testVarsView},
		{"details", testDetails}, {"double click", testDoubleClick}, {"focus and help", testFocusAndHelp}, {"phone", testPhone},
		{"groups", testGroups}, {"run to a group", testRunToGroup}, {"highlight", testHighlightStays}, {"legible", testLegible},
		{"messages", testMessages}, {"lost messages", testLostMessages}, {"endpoints", testEndpoints},
		{"Python service", testPythonService}, {"seeds", testSeedsOfBuiltIns}, {"not isolated", testNotIsolated},
		{"Go channels", testGoChannels}, {"Go equal values", testGoEqualValues}, {"Go service", testGoService},
		{"Go last chance", testGoLastChance}, {"Go and Python seeds", testSeedsOfExamples},
	} {
		if testing.Short() && i == 2 {
			break
		}
		t.Run(test.name, func(t *testing.T) {
			test.run(t, func(graphs ...*graph.Graph) tab { return b.open(t, graphs...) })
		})
	}
}

type opener func(...*graph.Graph) tab

// Every state must show what package table finds in it.
func testClick(t *testing.T, open opener) {
	g := builtIn(t, "lost-update", 0)
	p := open(g)
	p.want("#figures", "complete13 states, 14 transitions, 6 schedules")
	for state := len(table.Of(g).States) - 1; state >= 0; state-- {
		p.clickAt(p.where(state), 1)
		p.wantPart("#state h2", fmt.Sprintf("State #%d ", state))
		contents := table.ShortestPathsOf(g).Contents(uint32(state))
		p.want(".var .grow", "counter = "+contents.Vars[0].Value)
		for _, task := range contents.Tasks {
			p.wantPart(fmt.Sprintf(".task:has(.%s)", task.Status), task.Name)
		}
	}
}

func testWalk(t *testing.T, open opener) {
	p := open(builtIn(t, "lost-update", 0))
	const chosen = `.choice[aria-current="true"] b`
	first := p.texts(chosen)[0]
	p.press(right)
	second := p.texts(chosen)[0]
	if first == second {
		t.Fatalf("the right arrow left the choice at %s", first)
	}
	p.press(down)
	p.want(".turn", "reads counter = 0, yields")
	p.click(".choice:not([aria-current=true])")
	p.press(down + down + down)
	p.wantPart("#schedule-title", "step 4 of 4 · returned")
	p.press(home)
	p.want("#state h2", "State #0 the start")
	p.want(chosen, second)
	p.press(end + up)
	p.wantPart("#schedule-title", "step 3 of 4")
	p.press(home + left + down)
	p.wantPart("#schedule-title", "step 1 of 1")
	p.press(escape)
	p.want("#schedule", "")
}

func testSearch(t *testing.T, open opener) {
	p := open(builtIn(t, "lost-update", 0))
	for query, want := range map[string]string{
		"returned 2":               "2 states",
		"COUNTER=1;  alice done":   "4 states",
		"bob done; alice runnable": "3 states",
		"counter = 1":              "7 states",
		"bob reads counter = 1":    "1 state",
		"[(*\\":                    "0 states",
		"#12":                      "1 state",
		"#13":                      "0 states",
		"alice returned":           "6 states",
		"lice":                     "0 states",
		"carol":                    "0 states",
	} {
		p.enter("/", query)
		p.want("#found", want)
	}
	p.enter("/", "returned 1"+enter)
	p.want("#found", "1 of 1 state")
	p.want(".banner", "returned 1")
	p.press(up)
	if p.pixels("#e5a800") == 0 {
		t.Error("no state is ringed")
	}
}

func testOutcome(t *testing.T, open opener) {
	p := open(builtIn(t, "lost-update", 0))
	p.want(".outcome", "returned 1 50% | returned 2 50%")
	p.click(".outcome")
	// Both read, in either order, and then both write, in either order.
	if got := eval[[]int](p, `return [picture.part.states, picture.part.edges].map((a) => a.filter(Boolean).length)`); !slices.Equal(got, []int{7, 8}) {
		t.Errorf("highlighted %v states and edges, want 7 and 8", got)
	}
	p.press(up)
	p.want(".var.changed", "counter = 1 was 0")
	p.wantPart(".task.changed", "returned was runnable")
}

func testSeed(t *testing.T, open opener) {
	g := builtIn(t, "fib2", 1000)
	p := open(g.TasksView())
	p.wantPart("#figures", "complete26 groups")
	p.enter("s", "7"+enter)
	p.wantPart("#schedule-title", "Seed 7step 13 of 13")
	p.press("v")
	p.wantPart("#figures", "74 states")
	p.want(".name", "step | fib2(3) | fib2(2) | fib2(1) | fib2(0) | fib2(1)")
	var want []string
	for full := table.Of(g); len(want) < len(full.Paths[7].Edges); {
		step := full.Steps[full.Edges[full.Paths[7].Edges[len(want)]].Step]
		want = append(want, step.Name+" "+step.Text)
	}
	got := eval[[]string](p, `return [...document.querySelectorAll(".turn")].sort((a, b) => a.offsetLeft - b.offsetLeft).map((e) => e.title)`)
	if !slices.Equal(got, want) {
		t.Errorf("the timeline has %q, want %q", got, want)
	}
	p.click(".turn")
	p.wantPart("#schedule-title", "step 1 of 13")
	p.enter("s", "1000")
	p.want("#seed-error", "not kept in this page")
}

func testSampled(t *testing.T, open opener) {
	g := builtIn(t, "fib2", 2)
	p := open(g)
	p.wantPart("#figures", "incompleteat least ")
	p.wantPart("#notes", text.Count(g.Summary().Unexplored, "known choice")+" unexplored")
	p.want(".outcome", "returned 3 2 of 2 runs")
	p.enter("/", "unexplored"+enter)
	p.wantPart(".missing", "unexplored")
}

func testCompare(t *testing.T, open opener) {
	p := open(builtIn(t, "fib1", 0), builtIn(t, "fib2", 0))
	p.want("#programs button", "fib1 26 states | fib2 74 states | Overlay")
	p.want(".program", "fib1 26 states, 39 transitions, 64 schedules | fib2 74 states, 175 transitions, 3,036 schedules")
	p.wantPart("#figures", "26 states")
	p.press("]")
	p.wantPart("#figures", "74 states, 175 transitions, 3,036 schedules")
	p.click("#programs button:last-child")
	p.want("#overview .row:not(.program)", "returned 3 in both | in both 10 groups, 9 transitions | only in fib2 16 groups, 36 transitions")
	p.want(".banner", "tasks like these: in both")
	p.click("#programs button")
	p.want(`#kinds [aria-current="true"]`, "Full")
	p.click("#kinds button", "Tasks")
	p.wantPart("#figures", "10 groups")
	p.press("]]]")
	p.want(`#kinds [aria-current="true"]`, "Tasks")

	// Programs that start with different tasks share nothing.
	p = open(builtIn(t, "fib1", 0), builtIn(t, "lost-update", 0))
	p.press("[" + down)
	p.wantPart(".banner", "only in ")
}

func testLoop(t *testing.T, open opener) {
	p := open(marked(table.Of(explored(t, blinker, explore.Options{})), "never ends"))
	p.want("#mark", "Failurenever ends")
	p.want("#schedule-title", "The failing runstep 3 of 3 · a loop of 2 steps repeats for ever")
	p.want(".tick", "1 | ↻ 2 | ↻ 3")
	p.press(down)
	p.wantPart("#schedule-title", "The failing runstep 2 of 3")
	p.press(escape)
	if p.pixels(palette.Mark) > 0 {
		t.Error("the failing run is still marked")
	}
	p.click("#mark")
	if p.pixels(palette.Mark) == 0 {
		t.Error("the failing run is not marked")
	}
	p.press("v")
	p.wantPart("#figures", "1 group,")
	if drawn := p.drawn(); !strings.Contains(drawn, "never ends") {
		t.Errorf("the outcomes view draws %s", drawn)
	}
}

func testCamera(t *testing.T, open opener) {
	p := open(builtIn(t, "fib2", 0))
	start := p.where(0)
	moved := func(by string, x, y float64) {
		t.Helper()
		p.until("true")
		at := p.where(0)
		if dx, dy := at.X-start.X-x, at.Y-start.Y-y; dx*dx+dy*dy > 9 {
			t.Errorf("%s moved the start from %v to %v, want by %v, %v", by, start, at, x, y)
		}
		p.press("0")
	}
	p.window.drag(point{100, 200}, point{160, 230})
	moved("a drag", 60, 30)

	zoom := func() float64 { return eval[float64](p, `return picture.camera.zoom`) }
	whole := zoom()
	zoomed := func(by string) {
		t.Helper()
		p.until("true")
		if got := zoom() / whole; got < 1.4 || got > 2.1 {
			t.Errorf("%s zoomed by %v", by, got)
		}
		moved(by, 0, 0)
	}
	p.press("+")
	zoomed("a key")
	p.window.wheel(start, -300)
	zoomed("the wheel")

	c, canTouch := p.window.(chromium)
	if !canTouch {
		return
	}
	c.do(chromedp.KeyEvent(kb.ArrowLeft, chromedp.KeyModifiers(chromedp.ModifierShift)))
	moved("a key", 120, 0)
	fingers := func(apart float64) []*input.TouchPoint {
		return []*input.TouchPoint{{X: start.X - apart, Y: start.Y, ID: new(1.0)}, {X: start.X + apart, Y: start.Y, ID: new(2.0)}}
	}
	call(c, input.DispatchTouchEvent, input.DispatchTouchEventParams{Type: "touchStart", TouchPoints: fingers(50)})
	call(c, input.DispatchTouchEvent, input.DispatchTouchEventParams{Type: "touchMove", TouchPoints: fingers(100)})
	call(c, input.DispatchTouchEvent, input.DispatchTouchEventParams{Type: "touchEnd", TouchPoints: []*input.TouchPoint{}})
	zoomed("a pinch")
}

func testTheme(t *testing.T, open opener) {
	p := open(builtIn(t, "lost-update", 0))
	const lightCard, darkCard = "#ffffff", "#22262e"
	want := func(card, other, when string) {
		t.Helper()
		p.until("true")
		if p.pixels(card) < 1000 || p.pixels(other) > 1000 {
			t.Errorf("%s, the cards are not %s", when, card)
		}
	}
	p.click("#theme")
	want(darkCard, lightCard, "after a click")
	p.window.reload()
	want(darkCard, lightCard, "after a reload")
	p.click("#theme")
	want(lightCard, darkCard, "after another click")
	if c, canEmulate := p.window.(chromium); canEmulate {
		call(c, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: "dark"}}})
		p.until(`document.documentElement.style.colorScheme === "dark"`)
		want(darkCard, lightCard, "once the system is dark")
	}
}

func testText(t *testing.T, open opener) {
	g := marked(table.Of(explored(t, awkwardProgram, explore.Options{})), awkward)
	p := open(g, g)
	for _, selector := range []string{"#programs", "#mark", ".banner", ".var", ".task:has(.failed)", ".name", ".turn", ".outcome"} {
		p.wantPart(selector, text.Plain(awkward))
	}
	if title := eval[string](p, `return document.title`); !strings.HasPrefix(title, text.Plain(awkward)) {
		t.Errorf("the title is %q", title)
	}
	p.enter("/", "世界")
	p.want("#found", "2 of 2 states")
}

func testEmpty(t *testing.T, open opener) {
	g := explored(t, sim.Program{Name: "idle", Isolated: true, Setup: func(*sim.Scheduler, sim.Args) {}}, explore.Options{Seeds: 1})
	p := open(g, g)
	p.press(down + right + up + "n1v")
	p.enter("s", "0"+enter)
	p.press("[")
	p.want("#figures", "complete1 group, 0 transitions")
}

func testTooLarge(_ *testing.T, open opener) {
	p := open(marked(tooLarge(), "too far"))
	p.wantPart("#figures", "50,176 states")
	p.wantPart("#notes", "too large for a page")
	p.wantPart("#schedule-title", "step 446 of 446")
	p.want(".var .grow", "n0 = 223 | n1 = 223")
	p.enter("/", "n0=2;n1=1")
	p.want("#found", "1 state")
	p.enter("/", "n0=200"+enter)
	p.want(".missing", "1 transition left out of this page")
}
