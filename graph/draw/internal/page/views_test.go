package page_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/ravel/ravel/explore"
	"github.com/ravel/ravel/graph/draw/internal/palette"
	"github.com/ravel/ravel/internal/table"
	"github.com/ravel/ravel/internal/testenv"
	"github.com/ravel/ravel/programs/asyncio"
)

// wantDrawn checks texts of the picture. It must have those that do not start with "!", and not the others.
func (p tab) wantDrawn(texts ...string) {
	p.Helper()
	drawn := p.drawn()
	for _, text := range texts {
		if text, absent := strings.CutPrefix(text, "!"); strings.Contains(drawn, text) == absent {
			p.Errorf("wrong about %q: the picture draws %.1500s", text, drawn)
		}
	}
}

// Every view must show the steps that the failing run really takes, and all of them.
func testFailingRunInViews(t *testing.T, open opener) {
	for _, name := range []string{"lost-update", "livelock"} {
		p := open(checked(t, program(name)))
		title, steps := p.texts("#schedule-title")[0], strings.Join(p.texts(".turn"), " | ")
		for _, kind := range []string{"Outcomes", "Tasks", "Full"} {
			p.click("#kinds button", kind)
			p.want("#schedule-title", title)
			p.want(".turn", steps)
			p.press(escape)
			p.want("#schedule", "")
			p.click("#mark")
			p.want(".turn", steps)
			if p.pixels(palette.Mark) == 0 {
				t.Errorf("%s: the %s view does not mark the failing run", name, kind)
			}
		}
	}
	p := open(checked(t, program("lost-update")).TasksView())
	labels := eval[[]string](p, `return picture.walk.edges.flatMap((edge) => picture.edges.labelLines(edge, picture.walk.realSteps.get(edge))).map((line) => line.text)`)
	if want := []string{"alice", "sets counter = 1, returns", "bob", "sets counter = 1, returns"}; !slices.Equal(labels, want) {
		t.Errorf("the run's edges are labelled %q, want %q", labels, want)
	}
	// A path that the reader makes through merged states is no run, and gets no timeline.
	p.press(escape + down + down)
	p.want("#schedule", "")
	p.wantPart("#state h2", "stands for 3 states")
}

func testDeadlock(t *testing.T, open opener) {
	p := open(checked(t, program("philosophers")))
	p.press("1")
	p.wantDrawn("plato waits for lock fork2", "kant waits for lock fork3", "hume waits for lock fork1")
	if p.pixels(palette.Doomed) == 0 {
		t.Error("no state is tinted")
	}
	p.press(up)
	p.want(".banner", "only bad ends remain")
	p.enter("/", "only bad")
	p.wantPart("#found", " of 8 states")
	for query, found := range map[string]bool{"plato returned": true, "plato blocked": true, "locked": false, "philosophers.go": true} {
		p.enter("/", query)
		if got := p.texts("#found")[0]; (got != "0 states") != found {
			t.Errorf("%q finds %s", query, got)
		}
	}
	p.press(escape)
	p.click("#kinds button", "Tasks")
	p.wantPart(".banner", "deadlock in 1 of its ")
	if eval[bool](p, `return picture.walk.graph.endColor(0) !== undefined`) {
		t.Error("the start has the colour of an end")
	}
}

func testOverlay(t *testing.T, open opener) {
	fixed := explored(t, program("philosophers"), explore.Options{Params: map[string]string{"fixed": "true"}})
	p := open(builtIn(t, "philosophers", 0), fixed)
	p.press("[")
	p.want("#notes", "philosophers:fixed=true loses the outcome: deadlock")
	p.want(".outcome", "returned in both | deadlock only in philosophers")
	p.wantPart(".banner", "deadlock only in philosophers in some of its states")

	// A state that one program has takes that program's names, and one that both have takes neither's.
	p = open(builtIn(t, "fib1", 0), builtIn(t, "fib2", 0))
	p.press("[")
	p.want(".task b", "task 1")
	p.enter("/", "only in fib2"+enter)
	if names := strings.Join(p.texts(".task b"), " "); strings.Contains(names, "fib1") || !strings.Contains(names, "fib2(3)") {
		t.Errorf("a state of fib2 has the tasks %s", names)
	}
}

func testOutcomesView(t *testing.T, open opener) {
	p := open(checked(t, program("lost-update")))
	p.want(".outcome", `returned 1, breaks "the counter is 2" 50% | returned 2 50%`)
	if colors := eval[[]string](p, `return picture.walk.graph.view.outcomes.map((o) => o.color)`); !slices.Equal(colors, []string{"#b91c1c", "#166534"}) {
		t.Errorf("the ends have the colours %q, want red and green", colors)
	}
	p.click(".outcome:last-child")
	p.wantPart("#schedule-title", "returned 2")
	p.click("#mark")
	p.want(`.outcome[aria-current="true"]`, "")

	p.press("v" + escape)
	p.want("#state h2", "Group #0 stands for 3 states")
	p.wantPart("#choices", "50% of runs bob reads counter = 0, yields lost_update.go:")
	p.wantDrawn("can still reach", "decided", "50% of runs", "bob sets counter = 1, returns", "4 states")

	sample, _ := builtIn(t, "philosophers", 20).View("outcomes")
	p = open(sample)
	p.wantDrawn("found so far", "other outcomes are not ruled out", "sampled runs", "!decided")
	p.want(".banner:last-child", "other outcomes are not ruled out")
}

func testGroups(t *testing.T, open opener) {
	p := open(checked(t, program("lost-update")))
	for kind, want := range map[string]string{"Outcomes": "3 groups", "Tasks": "4 groups"} {
		p.click("#kinds button", kind)
		p.wantPart("#figures", want)
		for query, found := range map[string]bool{"counter = 2": true, "bob reads counter = 1": true, "alice runnable": true, "counter = 3": false} {
			p.enter("/", query)
			if got := p.texts("#found")[0]; !strings.Contains(got, "group") || (got != "0 groups") != found {
				t.Errorf("in the view %s, %q finds %s", kind, query, got)
			}
		}
	}
}

func testRunToGroup(t *testing.T, open opener) {
	p := open(builtIn(t, "philosophers", 0))
	p.press("v")
	deadlock := eval[int](p, `return picture.walk.graph.view.doomed[0]`)
	p.clickAt(p.where(deadlock), 1)
	p.wantPart("#schedule-title", "step 9 of 9 · deadlock")
	p.wantPart("#contents", "waits for lock fork1")

	p.press(escape + down + down)
	p.wantPart("#state h2", "State #")
	p.press(escape + "v")
	p.click(".action")
	p.wantPart("#schedule-title", "step 9 of 9 · deadlock")
}

func testHighlightStays(t *testing.T, open opener) {
	p := open(builtIn(t, "lost-update", 0), builtIn(t, "lost-update", 20))
	p.click(".outcome")
	for _, key := range "vvv]" {
		p.press(string(key))
		p.wantPart(`.outcome[aria-current="true"]`, "returned 1")
		if !eval[bool](p, `return Boolean(picture.part?.states.includes(1))`) {
			t.Errorf("after %c, nothing is highlighted", key)
		}
	}
}

func testVarsView(t *testing.T, open opener) {
	g, err := checked(t, program("lost-update")).View("vars:counter")
	if err != nil {
		t.Fatal(err)
	}
	p := open(g)
	p.want("#kinds button", "Full | Outcomes | Tasks | Vars:counter")
	p.wantPart("#state", "in group #1, which stands for 7 states")
	p.wantDrawn("counter = 2", "in 1 of its 7 states")
}

func testDetails(t *testing.T, open opener) {
	g := checked(t, program("lost-update"))
	p := open(g)
	p.wantPart(".last", "counter.Set(seen + 1)")
	if table.Of(g).Mark.LastChance != 2 {
		t.Errorf("the check left the last chance at step %d", table.Of(g).Mark.LastChance)
	}
	p.click("#chance")
	p.wantPart("#schedule-title", "step 1 of 4")
	p.wantPart(".choice:has(.hopeful)", "bob sets counter = 1, returns")
	p.wantPart(`.choice[aria-current="true"]`, "alice reads counter = 0")
	p.want(".banner.chance", "step 2 was the last chance to avoid it; this could have ended well: bob sets counter = 1, returns")
	p.want(".tick.chance", "2 last chance")

	testenv.Need(t, "python3")
	p = open(checked(t, asyncio.Program{Path: "testdata/locals.py"}))
	p.press(home + down + down + down)
	p.wantPart(".last", "[seen = 0] locals.py:9 await asyncio.sleep(0)")
	p.wantPart("#contents", "add(1): seen = 0")
	p.enter("/", "seen = 0")
	if got := p.texts("#found")[0]; got == "0 states" {
		t.Error("the search does not find a local")
	}
}

func testDoubleClick(t *testing.T, open opener) {
	const last = 12 // the timeline opens where it is drawn
	p := open(builtIn(t, "lost-update", 0))
	at := p.where(last)
	p.clickAt(at, 2)
	p.wantPart("#state h2", fmt.Sprintf("State #%d ", last))
	if eval[bool](p, `return picture.fitted || !picture.painter.shows(%d)`, last) {
		t.Error("the picture has not zoomed in on the state")
	}
	if now := p.where(last); math.Abs(now.X-at.X) > 40 {
		t.Errorf("the state has moved from %v to %v", at, now)
	}
}

func testFocusAndHelp(t *testing.T, open opener) {
	p := open(builtIn(t, "lost-update", 0))
	eval[bool](p, `document.querySelector(".choice").focus(); return true`)
	p.press(enter + enter + enter)
	p.wantPart("#schedule-title", "step 3 of 3")
	if !eval[bool](p, `return document.activeElement.matches(".choice")`) {
		t.Error("no choice has the focus")
	}
	p.press("?")
	for _, symbol := range []string{"blocked", "done", "doomed", "open", "deciding", "failing", "shared"} {
		if meaning := p.texts(fmt.Sprintf("#help dt:has(.%s) + dd", symbol)); len(meaning) != 1 || meaning[0] == "" {
			t.Errorf("the symbol %q is explained as %q", symbol, meaning)
		}
	}
	p.window.resize(500, 400)
	p.until(`document.getElementById("help").scrollHeight > window.innerHeight`)
	p.press(down + down)
	p.until(`document.getElementById("help").scrollTop > 0`)
	p.press(escape)
	p.want("#help", "")
	p.wantPart("#schedule-title", "step 3 of 3")
}

// shrinkToPhone asks for a phone's screen. Firefox keeps its window somewhat wider.
func (p tab) shrinkToPhone() {
	p.window.resize(390, 720)
	p.until(`window.innerWidth < 760 && picture.camera.size.x === picture.canvas.clientWidth`)
}

func testPhone(t *testing.T, open opener) {
	p := open(checked(t, program("lost-update")))
	p.shrinkToPhone()
	buttons := func() []point {
		return eval[[]point](p, `return [...document.querySelectorAll("#bar button")].map((e) => e.getBoundingClientRect()).map(({ x, y }) => ({ x, y }))`)
	}
	before := buttons()
	for step := 3; step >= 0; step-- {
		p.clickAt(point{before[0].X + 10, before[0].Y + 10}, 1)
		p.wantPart("#schedule-title", fmt.Sprintf("step %d of 4", step))
		if now := buttons(); !slices.Equal(now, before) {
			t.Errorf("the buttons have moved from %v to %v", before, now)
		}
	}
	faults := eval[[]string](p, `const box = (e) => e.getBoundingClientRect(), all = (selector) => [...document.querySelectorAll(selector)];
		return [
			...all(".outcome, .choice, canvas").filter((e) => box(e).top < 0 || box(e).top + 20 > box(all("#bar")[0]).top).map((e) => "off the screen: " + e.innerText),
			...all("#legend, #tools").filter((e) => box(e).top < box(picture.canvas).bottom).map((e) => "over the picture: " + e.id),
			...(document.documentElement.scrollWidth > window.innerWidth ? ["too wide"] : []),
		]`)
	if len(faults) > 0 || len(p.texts(".outcome, .choice")) != 4 {
		t.Errorf("%q, with %q", faults, p.texts(".outcome, .choice"))
	}
}
