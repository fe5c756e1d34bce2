package python_test

import (
	"fmt"
	"maps"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/ravel/ravel/explore"
	"github.com/ravel/ravel/graph"
	py "github.com/ravel/ravel/internal/lang/python"
	"github.com/ravel/ravel/internal/model"
	"github.com/ravel/ravel/internal/testenv"
	"pgregory.net/rapid"
)

// What generated tasks are made of. None can block for good, so that Python itself comes to an end.
var (
	actions = []string{
		"log.append(me)", "seen = total", "total = seen + me", "total = total * 2 + me", "queue.put_nowait(me)",
		"log.append(queue.empty() or queue.get_nowait())", "event.set()", "tasks[me - 2].cancel()",
		"loop.call_soon(log.append, -me)", "log.append(KeyError(total))",
		"tasks[me - 2].add_done_callback(lambda _: log.append(-me))",
	}
	waits = []string{
		"await asyncio.sleep(0)",
		"async with lock: seen = total; await asyncio.sleep(0); total = seen + 1",
		"log.append(await asyncio.create_task(asyncio.sleep(0, total)))",
	}
	threadWaits = []string{
		"await asyncio.to_thread(log.append, me)",
		"log.append(await loop.run_in_executor(None, len, log))",
	}
	timedWaits = []string{
		"await asyncio.sleep(0.001)",
		"await asyncio.sleep(0.002)",
		"with contextlib.suppress(TimeoutError): log.append(await asyncio.wait_for(queue.get(), 0.001))",
		"with contextlib.suppress(TimeoutError):\n            async with asyncio.timeout(0.002): await event.wait()",
	}
	joins = []string{
		"await asyncio.gather(*tasks)",
		"await tasks[0]",
		"await tasks[0]; await tasks[1]",
		"log += [tasks.index(task) for task in (await asyncio.wait(tasks))[0]]",
		"for one in asyncio.as_completed(tasks): await one; log.append(total)",
		"await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)",
	}
)

const generatedProgram = `
async def program%d():
    log, total, loop = [], 0, asyncio.get_running_loop()
    lock, event, queue = asyncio.Lock(), asyncio.Event(), asyncio.Queue()
%s
    tasks = [asyncio.create_task(task1()), asyncio.create_task(task2())]
    try:
        %s
    except asyncio.CancelledError as error:
        log.append(repr(error))
    return %[1]d, total, log
`

// Under ravel a run picks one program. Given an argument, the file runs each and prints the results.
const generatedEnd = `
import contextlib
async def main():
    return await globals()[f"program{random.randrange(%d)}"]()
if sys.argv[1:]:
    for number in range(%[1]d):
        print("returned", asyncio.run(globals()[f"program{number}"]()))`

const programsPerFile = 4

// generatedFile draws the source of a file. With timed, its tasks sleep and time out.
func generatedFile(timed bool) *rapid.Generator[string] {
	return rapid.Custom(func(t *rapid.T) string {
		pick := func(from []string) string { return rapid.SampledFrom(from).Draw(t, "statement") }
		var file strings.Builder
		for number := range programsPerFile {
			var tasks strings.Builder
			for me := 1; me <= 2; me++ {
				wait := pick(waits)
				switch {
				case timed && me == 1+number%2:
					wait = pick(timedWaits)
				case timed:
					wait = pick(append(waits[:1:1], timedWaits[:2]...))
				case number == 0 && me == 1:
					wait = pick(threadWaits)
				}
				body := []string{"nonlocal total", "seen = 0", pick(actions), wait, pick(actions), pick(actions)}
				fmt.Fprintf(&tasks, "    async def task%d(me=%[1]d):\n        %s\n", me, strings.Join(body, "\n        "))
			}
			join := joins[0] // which the reduction applies to
			if number != 1 {
				join = pick(joins)
			}
			fmt.Fprintf(&file, generatedProgram, number, tasks.String(), join)
		}
		return file.String() + fmt.Sprintf(generatedEnd, programsPerFile)
	})
}

func TestGeneratedPrograms(t *testing.T) { testGenerated(t, 0, 2) }

func TestManyGeneratedPrograms(t *testing.T) {
	testenv.Slow(t)
	testGenerated(t, 2, 22)
}

func testGenerated(t *testing.T, first, end int) {
	testenv.Long(t)
	onBothEnds(t, func(t *testing.T, python string) {
		for seed := first; seed < end; seed++ {
			timed := seed%2 == 1
			p := app(t, python, generatedFile(timed).Example(seed))
			printed, err := exec.Command(python, p.Path, "each").Output()
			if err != nil {
				t.Fatal(err)
			}
			plain := strings.Split(strings.TrimSpace(strings.ReplaceAll(string(printed), "\r", "")), "\n")
			for _, o := range []explore.Options{{}, {FIFO: true, AnyTimers: timed}} {
				merged := search(t, p, o)
				unmerged := search(t, py.Tuned{Program: p, Unmerged: true, Patience: time.Minute}, o)
				wantOutcomes(t, merged, outcomes(unmerged)...)
				if !o.FIFO && merged.States >= unmerged.States {
					t.Errorf("seed %d: nothing was merged", seed)
				}
				if timed == o.AnyTimers {
					wantAmong(t, plain, merged)
				}
			}
			if !timed {
				all, states := reachable(t, p, model.Settings{}, model.AllMoves)
				if reduced, fewer := reachable(t, p, model.Settings{}, model.ReducedMoves); !maps.Equal(all, reduced) || fewer >= states {
					t.Errorf("seed %d: %d states give %v, but %d reduced ones give %v", seed, states, all, fewer, reduced)
				}
			} else {
				wantAmong(t, plain, search(t, p, explore.Options{AnyTimers: true}))
			}
		}
	})
}

func wantAmong(t *testing.T, plain []string, s graph.Summary) {
	t.Helper()
	if len(plain) == 0 || plain[0] == "" {
		t.Error("Python itself has given no outcome")
	}
	for _, result := range plain {
		if !slices.Contains(outcomes(s), result) {
			t.Errorf("Python itself gives %q, which is not among %q", result, outcomes(s))
		}
	}
}
