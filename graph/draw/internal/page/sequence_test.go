package page_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/ravel/ravel/explore"
	"github.com/ravel/ravel/graph"
	"github.com/ravel/ravel/internal/annotate"
	"github.com/ravel/ravel/internal/table"
	"github.com/ravel/ravel/internal/testenv"
	"github.com/ravel/ravel/internal/text"
	"github.com/ravel/ravel/programs/asyncio"
	"github.com/ravel/ravel/programs/goroutine"
	"github.com/ravel/ravel/sim"
	"github.com/ravel/ravel/sim/network"
)

// arrows reads the sequence diagram's arrows from where they are drawn, in the order in which they
// start. Each is "LANE STEP FATE LANE STEP", with the lanes and rows that its two ends touch.
func (p tab) arrows() []string {
	return eval[[]string](p, `const all = (selector) => [...document.querySelectorAll(selector)], box = (e) => e.getBoundingClientRect();
		const origin = box(all(".sheet svg")[0]);
		const place = ({ x, y }) => [
			all(".lane").find((e) => x + origin.x <= box(e).right + 2).textContent,
			all(".event").find((e) => y + origin.y <= box(e).bottom).querySelector(".number")?.textContent ?? "end",
		].map((name) => name || "0").join(" ");
		return all(".message").map((arrow) => {
			const line = arrow.firstChild;
			return [place(line.getPointAtLength(0)), arrow.classList[1], place(line.getPointAtLength(line.getTotalLength()))].join(" ");
		})`)
}

func (p tab) wantArrows(want ...string) {
	p.Helper()
	if got := p.arrows(); !slices.Equal(got, want) {
		p.Errorf("the arrows are %q, want %q", got, want)
	}
}

func testMessages(t *testing.T, open opener) {
	g := checked(t, program("paxos"))
	p := open(g)
	p.want(".lane", "p1 | p2 | a1 | a2 | a3")

	// The words of the steps are an oracle that the page does not read.
	full, arrows := table.Of(g), strings.Join(p.arrows(), "\n")+"\n"
	inFlight := strings.Count(full.Setup.Text, "sends ")
	p.press(home)
	for i, e := range full.Mark.Edges {
		if got := len(p.texts(".transit")); got != inFlight {
			t.Errorf("after %d steps, %d messages are in flight, want %d", i, got, inFlight)
		}
		p.press(down)
		step := full.Step(e)
		inFlight += len(step.Messages) - 2*strings.Count(step.Text, "receives ")
		if _, rest, receives := strings.Cut(step.Text, "} from "); receives {
			p.wantMatch(arrows, `(?m)^%s \d+ received %s %d$`, rest[:2], step.Name, i+1)
		}
	}
	if got := strings.Count(arrows, "waiting"); got != inFlight {
		t.Errorf("%d arrows end in flight, want %d", got, inFlight)
	}

	p.click(".event[aria-current]")
	p.wantPart(".transit", `p1 → a1 {Kind:"prepare" Ballot:1 Voted:0 Value:0}`)
	p.press("d1")
	p.want("#sequence", "")
	p.wantDrawn("6 messages in flight")
	p.enter("/", `p2 -> a1 {Kind:"prepare"`+enter)
	p.wantPart(".transit", `p2 → a1 {Kind:"prepare"`)
}

// unreliable sends one message to a handler that leaves it once, and has awkward names.
var unreliable = sim.Program{Name: "unreliable", Isolated: true, Setup: func(s *sim.Scheduler, _ sim.Args) {
	net := network.New[string](s, network.Config{Asynchronous: true, Loss: sim.Risk{Budget: 1, Probability: 0.5}})
	ready := sim.NewVar(s, "ready", false)
	net.Handle(s, "b", nil, func(*sim.Task, network.Message[string]) bool {
		defer ready.Set(true)
		return ready.Get()
	})
	s.Spawn("sender", func(t *sim.Task) { net.Send(t, awkward, "b", awkward) })
}}

func testLostMessages(t *testing.T, open opener) {
	p := open(explored(t, unreliable, explore.Options{Seeds: 8}))
	p.click("#to-sequence")
	p.wantPart(".lane", text.Plain(awkward))
	p.wantPart(".label", text.Plain(awkward))
	var fates []string
	for _, seed := range "01234567" {
		p.enter("s", string(seed))
		fates = append(fates, strings.TrimPrefix(strings.Join(p.arrows(), "; "), text.Plain(awkward)))
	}
	slices.Sort(fates)
	if got, want := slices.Compact(fates), []string{" 2 lost b 2", " 2 received b 4"}; !slices.Equal(got, want) {
		t.Errorf("the seeds have the arrows %q, want %q", got, want)
	}
}

// An arrow ends where a task takes the message, and not where that comes into its inbox.
func testEndpoints(t *testing.T, open opener) {
	p := open(checked(t, program("deposit-retry")))
	p.wantArrows("client 2 received bank 5", "bank 6 lost client 6", "client 10 received bank 11", "bank 12 received client 14")
}

func testPythonService(t *testing.T, open opener) {
	testenv.Need(t, "python3")
	p := open(explored(t, asyncio.Program{Path: "testdata/test_service.py::TestService::test_echo"}, explore.Options{Seeds: 1}))
	p.want(".outcome .grow", "passed")
	p.enter("s", "0"+enter)
	if lanes := p.texts(".name"); !slices.Contains(lanes, "socket") || len(slices.Compact(slices.Sorted(slices.Values(lanes)))) < len(lanes) {
		t.Errorf("want a lane of the timeline for each name, got %q", lanes)
	}
	p.press("d")
	p.want(".label", `b'ping\n' | b'PING\n'`)
	p.wantMatch(strings.Join(p.arrows(), "; "), `^\S*test_echo\S* \d+ received the server \d+; the server \d+ received \S*test_echo\S* \d+$`)
}

func goTest(name string) goroutine.Program {
	return goroutine.Program{Package: "testdata/gotests", Test: name}
}

func checkedGoTest(t *testing.T, name string) *graph.Graph {
	return once(t, name, func() *graph.Graph { return checked(t, goTest(name)) })
}

func testGoChannels(t *testing.T, open opener) {
	testenv.Go(t)
	p := open(checkedGoTest(t, "TestBroadcast"))
	p.wantArrows("TestBroadcast 2 received TestBroadcast 7", "TestBroadcast 3 received TestBroadcast.func1 5", "TestBroadcast.func1 6 received TestBroadcast 6")
	p.wantPart(".task:has(.failed)", "TestBroadcast failed")
	p.wantPart(".printed", "<b>one</b> is left")
	p.press(up)
	p.wantPart(".output", "<b>one</b> is left")

	p = open(checkedGoTest(t, "TestBytes"))
	p.want(".label", "2 bytes | 3 bytes")
	p.want(".transit .grow", "TestBytes → 3 bytes")
}

// On every path through a graph whose runs meet, each receipt must be paired with the right send.
func testGoEqualValues(t *testing.T, open opener) {
	testenv.Go(t)
	program := goTest("TestEqualValues")
	sample := once(t, "sample", func() *graph.Graph { return explored(t, program, explore.Options{Seeds: 30}) })
	whole := once(t, "whole", func() *graph.Graph {
		g := explored(t, program, explore.Options{})
		if err := annotate.Lines(t.Context(), program, nil, table.Of(g), true); err != nil {
			t.Fatal(err)
		}
		return g
	})
	if got, most := sample.Summary().Transitions, whole.Summary().Transitions; got > most {
		t.Errorf("a sample has %d transitions, and the whole graph %d", got, most)
	}
	p := open(whole, sample)
	for range 2 {
		// The oracle knows from the source on which channels each goroutine sends, and keeps a queue for each.
		got := eval[struct{ Paths, States, Wrong int }](p, `const { graph } = picture.walk;
			const found = { Paths: 0, States: graph.size, Wrong: 0 };
			const check = (steps) => {
				const toSend = { 1: ["tokens"], 1.1: ["a", "b"], 1.2: ["b", "a"] }, queues = { tokens: ["init"], a: [], b: [] };
				const want = steps.flatMap(({ actor, text }, at) => {
					if (text.startsWith("sends")) queues[toSend[actor].shift()].push(at);
					const sentAt = queues[text.match(/^receives from (\w+)/)?.[1]]?.shift();
					return sentAt > 0 ? [sentAt + ">" + at] : [];
				});
				const { arrivals, waiting } = window.followMessages(steps);
				const arrows = arrivals.map(({ transit, at }) => transit.sentAt + ">" + at);
				found.Paths++;
				if (want.length !== 4 || arrows.join() !== want.join() || waiting.length !== 1) found.Wrong++;
			};
			const extend = (edges, state) => {
				if (!graph.out(state).length) check(graph.steps(edges));
				for (const edge of graph.out(state)) extend([...edges, edge], graph.view.to[edge]);
			};
			extend([], 0);
			return found`)
		if got.Wrong > 0 || got.Paths < got.States {
			t.Errorf("want more paths than states, and no wrong one; got %+v", got)
		}
		p.press("]")
	}
}

func testGoService(t *testing.T, open opener) {
	testenv.Go(t)
	program := goroutine.Program{Package: goExamples + "signup", Test: "TestRegister"}
	p := open(once(t, "", func() *graph.Graph { return explored(t, program, explore.Options{Seeds: 1}) }))
	p.press("d")
	labels := p.texts(".label")
	slices.Sort(labels)
	if want := []string{"granted", "granted", "http.Post", "http.Post", "response", "response"}; !slices.Equal(labels, want) {
		t.Errorf("the arrows are labelled %q, want %q", labels, want)
	}
	p.press(up + up + up)
	p.wantPart("summary", "tasks within net/http")
	if tasks := p.texts(".task b"); len(tasks) != 3 {
		t.Errorf("the tasks are %q, want the test and its two goroutines", tasks)
	}
}

func testGoLastChance(t *testing.T, open opener) {
	testenv.Go(t)
	for _, maxStates := range []int{0, 30} {
		g := once(t, maxStates, func() *graph.Graph {
			report, err := explore.Check(t.Context(), goTest("TestLateRace"), explore.Options{MaxStates: maxStates})
			if err != nil {
				t.Fatal(err)
			}
			return report.Graph
		})
		if complete := g.Summary().Complete; complete != (maxStates == 0) {
			t.Errorf("with a limit of %d states, complete is %v", maxStates, complete)
		}

		// The second load of the balance loses the update, unless the other task stores first.
		p := open(g)
		p.click("#chance")
		p.wantPart(`.choice[aria-current="true"]`, "loads balance")
		p.wantPart(".choice:has(.hopeful)", "stores to balance")
	}

	p := open(checkedGoTest(t, "TestLeaksAfterAStall"))
	p.press("l")
	p.wantPart(".choice:has(.hopeful)", "TestLeaksAfterAStall")
}
