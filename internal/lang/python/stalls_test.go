package python_test

import (
	"maps"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/ravel/ravel/explore"
	py "github.com/ravel/ravel/internal/lang/python"
	"github.com/ravel/ravel/internal/model"
	"github.com/ravel/ravel/internal/testenv"
)

func TestFaultsThatNeedAStall(t *testing.T) {
	python := testenv.ServicesPython(t)
	t.Parallel()
	testenv.Faults{Folder: "testdata/faults/late", Flags: []string{"--python", python, "--workers", "1"}}.Run(t)
}

func TestStalls(t *testing.T) {
	testenv.ServicesPython(t) // it needs no packages, but is too slow for make test
	const slowJob = `
async def main():
    await asyncio.wait_for(asyncio.to_thread(int), %s)`
	cases := map[string]verdictCase{
		"a long stall excuses a timeout": {verdict: "timed", words: words("worker thread stalls for 100ms"),
			program: strings.Replace(slowJob, "%s", "0.1", 1)},
		"unless the delay allows it": {verdict: "violated", options: explore.Options{Delay: time.Second},
			program: strings.Replace(slowJob, "%s", "0.1", 1)},
		"no stall overtakes a guard": {verdict: "proved", program: strings.Replace(slowJob, "%s", "1", 1)},
		"a deadlock is a fault at any length": {verdict: "violated", words: words("deadlock", "500ms"), program: `
import threading
lock, started = threading.Lock(), threading.Event()
threading.Thread(target=started.set).start()
lock.acquire()
if started.wait(0.5): lock.release()
lock.acquire()`},
		"so is a crash that the test does not see": {verdict: "violated", words: words("InvalidStateError"), program: `
import contextlib
async def main():
    loop = asyncio.get_running_loop()
    reply = loop.create_future()
    job = loop.run_in_executor(None, loop.call_soon_threadsafe, reply.set_result, 1)
    with contextlib.suppress(TimeoutError): await asyncio.wait_for(reply, 0.2)
    await job`},
		"a timer never passes a task that is ready": {verdict: "proved", program: `
async def work(log):
    await asyncio.sleep(0)
    log.append(1)
async def main():
    task = asyncio.create_task(work(log := []))
    await asyncio.sleep(0.001)
    assert log`},
		"a shorter sleep that began first ends first": {verdict: "proved", program: `
async def work(log, delay):
    await asyncio.sleep(delay)
    log.append(delay)
async def main():
    await asyncio.gather(work(log := [], 0.001), work(log, 0.002))
    assert log == [0.001, 0.002]`},
		"one that began later needs only the difference": {verdict: "violated", words: words("stalls for 2ms"), program: `
async def work(log, delay):
    await asyncio.sleep(delay)
    log.append(delay)
async def main():
    await asyncio.gather(work(log := [], 0.1), work(log, 0.098))
    assert log == [0.098, 0.1]`},
		"a deadline that is read later is put off too": {verdict: "proved", program: `
async def main():
    loop, log = asyncio.get_running_loop(), []
    loop.call_later(0.1, lambda: log.append(done.done()))
    now = loop.time()
    loop.call_at(now + 0.5, (done := loop.create_future()).set_result, None)
    await done
    assert log == [False]`},
		"one that was read before is not": {verdict: "timed", words: words("stalls for 400ms"), program: `
async def main():
    loop, log = asyncio.get_running_loop(), []
    deadline = loop.time() + 0.5
    loop.call_later(0.1, lambda: log.append(done.done()))
    loop.call_at(deadline, (done := loop.create_future()).set_result, None)
    await done
    assert log == [False]`},
		"a loop may find two timers due at once": {verdict: "timed", words: words("stalls for 10ms"), program: `
async def main():
    async with asyncio.timeout(0.02):
        await asyncio.sleep(0.01)`},
		"a thread that polls does not make a stall endless": {verdict: "proved", words: words("no stall outlasts"), program: `
import threading
done = threading.Event()
threading.Thread(target=done.set).start()
while not done.wait(0.01): pass`},
	}
	onPythons(t, func(t *testing.T, python string) {
		for name, c := range cases {
			t.Run(name, func(t *testing.T) { c.run(t, app(t, python, c.program)) })
		}
	}, "python3", newestPython)
}

// A long timer is a guard only if a test file has set it.
func TestATimerOfTheCodeUnderTestIsNoGuard(t *testing.T) {
	testenv.Long(t)
	t.Parallel()
	p := app(t, testenv.Need(t, "python3"), "\nfrom client import main")
	save(t, strings.Replace(p.Path, "app.py", "client.py", 1), `import asyncio
async def main(): await asyncio.wait_for(asyncio.to_thread(int), 30)`)
	verdictCase{verdict: "timed", words: words("stalls for 30s")}.run(t, p)
}

func TestGeneratedProgramsWithStalls(t *testing.T) { testGeneratedStalls(t, 0, 1) }

func TestManyGeneratedProgramsWithStalls(t *testing.T) {
	testenv.Slow(t)
	testGeneratedStalls(t, 1, 25)
}

func testGeneratedStalls(t *testing.T, first, end int) {
	testenv.Long(t)
	onBothEnds(t, func(t *testing.T, python string) {
		gained := 0
		for seed := first; seed < end; seed++ {
			p := app(t, python, generatedFile(true).Example(seed))
			stalled := model.Settings{MaxStall: model.AnyStall, Clocked: true}
			found, states := reachable(t, p, stalled, model.ReducedMoves)
			all, more := reachable(t, py.Tuned{Program: p, Unmerged: true, Patience: time.Minute}, stalled, model.AllMoves)
			if !maps.Equal(found, all) || states >= more {
				t.Errorf("seed %d: %d merged states give %v, but %d plain ones give %v", seed, states, found, more, all)
			}
			punctual, _ := reachable(t, p, model.Settings{Clocked: true, FIFO: true}, model.AllMoves)
			gained += len(valuesOf(found)) - len(valuesOf(punctual))

			// A check also searches every order without a stall, which covers timers that are nearly tied.
			anyOrder, _ := reachable(t, p, model.Settings{Clocked: true}, model.ReducedMoves)
			maps.Copy(found, anyOrder)
			printed, err := exec.Command(python, "-B", "testdata/run_stalled.py", p.Path).Output()
			if err != nil {
				t.Fatal(err)
			}
			for result := range strings.Lines(string(printed)) {
				if !slices.Contains(valuesOf(found), strings.TrimSpace(result)) {
					t.Errorf("seed %d: stock asyncio gives %q, which is not among %q", seed, result, valuesOf(found))
				}
			}
		}
		if gained <= 0 {
			t.Error("no stall has led to a new outcome")
		}
	})
}

// valuesOf leaves out the lengths of stalls.
func valuesOf(found map[model.Outcome]bool) (values []string) {
	for outcome := range found {
		values = append(values, string(outcome.Kind)+" "+outcome.Value)
	}
	slices.Sort(values)
	return slices.Compact(values)
}
