package python_test

import (
	"os/exec"
	"path/filepath"
	"testing"

	py "github.com/ravel/ravel/internal/lang/python"
	"github.com/ravel/ravel/internal/testenv"
)

func TestTasksThatTheCollectorCouldDestroy(t *testing.T) {
	testenv.Long(t)
	cases := map[string]verdictCase{
		"only a weak reference leads to its future": {verdict: "violated", words: words("wait() can be destroyed", "app.py:6"), program: `
import weakref
replies = weakref.WeakValueDictionary()
async def wait():
    replies[1] = reply = asyncio.get_running_loop().create_future()
    await reply
async def main():
    asyncio.create_task(wait())
    await asyncio.sleep(1)
    replies[1].set_result(0)`},
		"its owner is dropped later": {verdict: "violated", words: words("can be destroyed"), program: `
class Worker:
    def __init__(self): self.jobs, self.task = asyncio.Queue(), asyncio.create_task(self.work())
    async def work(self): await self.jobs.get()
async def main():
    worker = Worker()
    await asyncio.sleep(1)
    del worker
    await asyncio.sleep(1)`},
		"something keeps each": {verdict: "proved", program: `
async def pass_on(item, event): return str(item, await event.wait())
async def main():
    jobs = asyncio.Queue()
    asyncio.create_task(jobs.get())
    await asyncio.sleep(1)
    asyncio.create_task(pass_on(jobs, stop := asyncio.Event()))
    asyncio.get_running_loop().add_signal_handler(15, stop.set)
    del stop
    await asyncio.sleep(1)
    for task in asyncio.all_tasks() - {asyncio.current_task()}: task.cancel()
    await asyncio.sleep(1)
    asyncio.create_task(asyncio.wait_for(asyncio.Event().wait(), float("inf")))
    await asyncio.sleep(1)`},
	}
	onBothEnds(t, func(t *testing.T, python string) {
		for name, c := range cases {
			t.Run(name, func(t *testing.T) { c.run(t, app(t, python, c.program)) })
		}
	})
}

// Each program also passes in stock Python.
func TestObjectsAreFreedAsInStockPython(t *testing.T) {
	testenv.Long(t)
	programs := map[string]string{
		"results": `
freed = []
class Result:
    def __init__(self, event=None): self.event = event
    def __del__(self): freed.append(1); self.event and self.event.set()
async def make(event=None): return Result(event)
async def fail(_): raise KeyError
async def main():
    asyncio.create_task(make(event := asyncio.Event()))
    await event.wait()
    asyncio.create_task(make(event := asyncio.Event())).add_done_callback(lambda _: 0)
    await event.wait()
    await make()
    assert len(freed) == 3
    await asyncio.wait([task := asyncio.create_task(fail(Result()))])
    await asyncio.sleep(0)
    task.exception()
    del task
    assert len(freed) == 4
    return Result()
asyncio.run(main())
assert len(freed) == 5`,
		"a failed task, of which a handler hears": `
async def fail(): raise KeyError
async def main():
    heard = asyncio.Queue()
    asyncio.get_running_loop().set_exception_handler(lambda _, context: heard.put_nowait(context["message"]))
    asyncio.create_task(fail())
    assert await heard.get() == "Task exception was never retrieved"
asyncio.run(main())`,
		"a failed task, which is logged": `
import unittest
async def fail(): raise KeyError
async def main():
    with unittest.TestCase().assertLogs("asyncio") as logs:
        asyncio.create_task(fail())
        await asyncio.sleep(0.01)
    assert "never retrieved" in logs.output[0] and "KeyError" in logs.output[0]
asyncio.run(main())`,
	}
	onBothEnds(t, func(t *testing.T, python string) {
		for name, source := range programs {
			t.Run(name, func(t *testing.T) {
				p := app(t, python, source)
				if printed, err := exec.Command(python, p.Path).CombinedOutput(); err != nil {
					t.Fatalf("in stock Python: %v: %s", err, printed)
				}
				verdictCase{verdict: "proved"}.run(t, p)
			})
		}
		verdictCase{verdict: "violated", words: words("Nobody retrieved the exception of fail()")}.run(t, app(t, python, `
async def fail(): raise KeyError
async def main():
    asyncio.get_running_loop().set_exception_handler(lambda loop, context: loop.default_exception_handler(context))
    asyncio.create_task(fail())
    await asyncio.sleep(1)`))
	})
}

func TestServicesALostExceptionPassesOnlyIfItsLogIsRead(t *testing.T) {
	python := testenv.ServicesPython(t)
	t.Parallel()
	path := save(t, filepath.Join(t.TempDir(), "test_it.py"), `import asyncio
async def fail(): raise KeyError
async def lose():
    asyncio.create_task(fail())
    await asyncio.sleep(1)
def test_reads(caplog):
    asyncio.run(lose())
    assert "Task exception was never retrieved" in caplog.text
def test_does_not(caplog):
    asyncio.run(lose())
`)
	tests := listTests(t, py.Program{Path: path, Python: python})
	wantWords(t, verdictOf(t, tests[0].Program), "proved")
	wantWords(t, verdictOf(t, tests[1].Program), "violated")
}
