package python_test

import (
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/ravel/ravel/explore"
	py "github.com/ravel/ravel/internal/lang/python"
	"github.com/ravel/ravel/internal/model"
	"github.com/ravel/ravel/internal/testenv"
)

func TestNoHidingPlaceLosesAnOutcome(t *testing.T) {
	testenv.Long(t)
	source, err := os.ReadFile("testdata/hiding.py")
	if err != nil {
		t.Fatal(err)
	}
	onBothEnds(t, func(t *testing.T, python string) {
		p := py.Program{Path: "testdata/hiding.py", Python: python}
		for mark, known := range map[string]string{"@understood": "true", "@opaque": "false"} {
			s := search(t, p, params("known", known))
			if want := 2 * strings.Count(string(source), mark); len(s.Outcomes) != want {
				t.Errorf("got %d outcomes, want %d:\n%s", len(s.Outcomes), want, strings.Join(outcomes(s), "\n"))
			}
			if known == "false" {
				wantWords(t, strings.Join(s.Apart, "; "), "blake2s", "makes a pipe", "itertools.islice", "Holder.__del__")
			} else if len(s.Apart) > 0 {
				t.Errorf("these were not understood: %q", s.Apart)
			}
		}
	})
}

func TestLibraryIsUnderstood(t *testing.T) {
	testenv.Long(t)
	onBothEnds(t, func(t *testing.T, python string) {
		s := search(t, py.Program{Path: "testdata/library.py", Python: python}, explore.Options{})
		testenv.Golden(t, "testdata/library.txt", []byte(strings.Join(outcomes(s), "\n")+"\n"))
		if !s.Complete || len(s.Apart) > 0 {
			t.Errorf("complete: %v; not understood: %q", s.Complete, s.Apart)
		}
	})
}

func TestVerdicts(t *testing.T) {
	testenv.Long(t)
	cases := []struct{ name, source, verdict, words string }{
		{"polling hides no timer", `
async def main():
    task = asyncio.create_task(asyncio.sleep(1))
    while not task.done():
        await asyncio.sleep(0)
    raise ValueError("after the loop")`, "violated", "ValueError: after the loop"},
		{"nor does polling with a timeout of zero", `
async def main():
    task = asyncio.create_task(asyncio.sleep(1))
    while not task.done():
        await asyncio.wait([task], timeout=0)`, "proved", ""},
		{"polling with timeouts and new tasks is a cycle", `
async def main():
    queue = asyncio.Queue()
    while True:
        try:
            await asyncio.wait_for(queue.get(), 0.1)
        except TimeoutError:
            await asyncio.create_task(asyncio.sleep(1 / 3))`, "violated", "liveness"},
		{"a heartbeat does not prevent a proof", `
async def beat():
    while True:
        async with asyncio.timeout(1):
            await asyncio.sleep(0.25)
async def main():
    asyncio.create_task(beat())
    await asyncio.sleep(1)`, "proved", ""},
		{"clocks are virtual", `
import datetime
async def main():
    loop = asyncio.get_running_loop()
    start, day = time.monotonic(), datetime.datetime.now(datetime.UTC)
    time.sleep(3600)
    async with asyncio.timeout_at(loop.time() + 2):
        await asyncio.sleep(1)
    assert round(time.monotonic() - start, 3) == 3601 == (datetime.datetime.now(datetime.UTC) - day).seconds`, "proved", ""},
		{"the time keeps states apart once it is read", `
start = time.monotonic()
async def main():
    await asyncio.sleep(random.choice([1, 2]))
    await asyncio.sleep(0)
    assert time.monotonic() - start == 1, "late"`, "violated", "AssertionError: late"},
		{"no sleep seems to end early", `
async def main():
    for clock in time.time, time.monotonic:
        for delay in 0.1, 0.2, 1, 1 / 3, 0.7, 1e-12:
            start = clock()
            await asyncio.sleep(delay)
            assert delay <= clock() - start`, "proved", ""},
		{"time passes in a busy loop that watches it", `
async def main():
    end = time.monotonic() + 1
    async with asyncio.timeout(9):
        while time.monotonic() < end:
            await asyncio.sleep(0)
    assert end <= time.monotonic() < end + 1`, "proved", ""},
		{"and in one that counts its rounds", `
async def main():
    task, rounds = asyncio.create_task(asyncio.sleep(0.01)), 0
    while not task.done():
        rounds += 1
        await asyncio.sleep(0)`, "inconclusive", "a busy loop never repeats a state"},
		{"but not while another task waits to start", `
async def main():
    task, start = asyncio.create_task(asyncio.sleep(0)), time.monotonic()
    while not task.done():
        assert time.monotonic() - start < 0.0001
        await asyncio.sleep(0)`, "proved", ""},
		{"nor for ever", `
async def main():
    while time.monotonic() >= 0:
        await asyncio.sleep(0)`, "violated", "liveness"},
		{"an infinite sleep", `
async def main():
    await asyncio.sleep(float("inf"))`, "violated", "deadlock"},
		{"an import that only the first run makes", `
async def main():
    import colorsys
    await asyncio.gather(asyncio.sleep(0), asyncio.sleep(0))`, "proved", ""},
		{"a wide draw", `
async def main():
    await asyncio.sleep(random.random())`, "inconclusive", "app.py:3 draws a random number"},
		{"a draw at import", `
DELAY = random.randrange(2)
async def main():
    await asyncio.sleep(DELAY)`, "inconclusive", "app.py:2 draws a random number"},
		{"a file is written", `
async def main():
    with open(__file__ + ".log", "a") as file:
        await asyncio.sleep(0)
        file.write("line")`, "proved", "an open file"},
		{"a database is opened", `
import sqlite3
database = sqlite3.connect(__file__ + ".db")
async def main():
    await asyncio.sleep(0)`, "proved", "No schedule fails"},
		{"the code after asyncio.run counts", `
async def note(log, letter):
    log.append(letter)
async def both(log):
    await asyncio.gather(note(log, "a"), note(log, "b"))
def main():
    log = []
    asyncio.run(both(log))
    asyncio.run(asyncio.sleep(0))
    assert log == ["a", "b"], log
main()`, "violated", "AssertionError: ['b', 'a']"},
		{"an exception group shows its members", `
async def fail():
    raise KeyError(7)
async def main():
    async with asyncio.TaskGroup() as group:
        group.create_task(fail())`, "violated", "app.py:3 in fail: raise KeyError(7)"},
	}
	onBothEnds(t, func(t *testing.T, python string) {
		for _, c := range cases {
			t.Run(c.name, func(t *testing.T) {
				report, text := check(t, app(t, python, c.source), explore.Options{MaxStates: 2000})
				if report.Verdict != c.verdict {
					t.Errorf("want %s, got %s", c.verdict, text)
				}
				wantWords(t, text, c.words)
			})
		}
	})
}

// With Live, sampling comes to a state by many schedules, and goes on from each.
func TestStatesThatSchedulesReachDifferently(t *testing.T) {
	t.Parallel()
	python, live := testenv.Need(t, "python3"), explore.Options{Seeds: 100, Live: true}
	opaque := app(t, python, `
async def main():
    await asyncio.gather(asyncio.sleep(0), asyncio.sleep(0))
    unknown = memoryview(b"")
    await asyncio.sleep(0)`)
	if sampled, whole := search(t, opaque, live), search(t, opaque, explore.Options{}); sampled.States != whole.States {
		t.Errorf("sampling finds %d states of %d", sampled.States, whole.States)
	}
	pool := app(t, python, `
class Connection: pass
async def use(held):
    held.add(connection := Connection())
    await asyncio.sleep(0)
    held.remove(connection)
async def main():
    held = set()
    await asyncio.gather(*[use(held) for _ in range(4)])`)
	if got := outcomes(search(t, pool, live)); !slices.Equal(got, []string{"returned None"}) {
		t.Errorf("the pool has the outcomes %q", got)
	}
}

func TestReductionKeepsEveryOutcome(t *testing.T) {
	testenv.Long(t)
	onBothEnds(t, func(t *testing.T, python string) {
		p := py.Program{Path: "testdata/library.py", Python: python}
		all, states := reachable(t, p, model.Settings{}, model.AllMoves)
		reduced, fewer := reachable(t, p, model.Settings{}, model.ReducedMoves)
		if !maps.Equal(all, reduced) || fewer >= states {
			t.Errorf("%d states give %v, but %d give %v", states, all, fewer, reduced)
		}
	})
}

// reachable returns the outcomes of a search in the given scope, and counts its states.
func reachable(t *testing.T, p model.Program, settings model.Settings, scope model.Scope) (map[model.Outcome]bool, int) {
	t.Helper()
	opened, err := p.Open(settings)
	if err != nil {
		t.Fatal(err)
	}
	defer opened.Close()
	found, states, err := walk(opened, scope)
	if err != nil {
		t.Fatal(err)
	}
	return found, states
}

func walk(opened model.Model, scope model.Scope) (map[model.Outcome]bool, int, error) {
	machine, _ := opened.NewMachine() // it starts nothing yet
	expander := machine.(model.Expander)
	start, err := expander.Start()
	found, seen := map[model.Outcome]bool{}, map[uint64]bool{}
	for queue := [][]uint32{start}; len(queue) > 0 && err == nil; queue = queue[1:] {
		onward := model.Transitions{Look: func() bool { return true }}
		err = expander.Expand(queue[0], scope, &onward)
		for _, next := range onward.List {
			if !seen[next.To] {
				seen[next.To], queue = true, append(queue, expander.Apply(nil, queue[0], onward.Delta(&next)))
			}
		}
		if machine.State().Moves == 0 {
			outcome, _ := machine.Outcome()
			found[outcome] = true
		}
	}
	return found, len(seen), err
}

// Among hundreds of tasks, moves travel as edits, and most states are not read.
func TestManyTasksAtATime(t *testing.T) {
	t.Parallel()
	p := app(t, testenv.Need(t, "python3"), `
async def work(log, i):
    async with asyncio.timeout(9):
        await asyncio.sleep(i % 2)
    log.append(i)
async def main():
    log = []
    await asyncio.gather(*(work(log, i) for i in range(250)))
    return len(set(log))`)
	s := search(t, p, explore.Options{Seeds: 3})
	if got := outcomes(s); !slices.Equal(got, []string{"returned 250"}) {
		t.Errorf("got the outcomes %q", got)
	}
	wantWords(t, strings.Join(s.Apart, "; "), "more than 200 tasks")
}
