package python_test

import (
	"fmt"
	"testing"

	"github.com/ravel/ravel/explore"
	py "github.com/ravel/ravel/internal/lang/python"
	"github.com/ravel/ravel/internal/testenv"
)

func TestThreads(t *testing.T) {
	testenv.Long(t)
	const threads = "\nimport queue, threading, concurrent.futures as futures"
	cases := map[string]verdictCase{
		"locks in opposite orders, with no event loop": {verdict: "violated", words: words("deadlock", "waits for lock b, which thread take() #2 holds", "waits for thread one to end"), program: `
a, b = threading.Lock(), threading.Lock()
def take(first, second):
    with first:
        with second: pass
one, two = threading.Thread(target=take, args=(a, b)), threading.Thread(target=take, args=(b, a))
one.start(); two.start(); one.join(); two.join()`},
		"an event of multiprocessing": {verdict: "proved", program: `
import multiprocessing
event = multiprocessing.get_context("fork").Event()
assert not event.wait(60)
threading.Thread(target=event.set).start()
assert event.wait()`},
		"locks of multiprocessing in opposite orders": {verdict: "violated", words: words("deadlock"), program: `
import multiprocessing
a, b = (multiprocessing.get_context("fork").RLock() for _ in "ab")
def take(first, second):
    with first, first, second: pass
threading.Thread(target=take, args=(a, b)).start()
take(b, a)`},
		"the count of a semaphore of multiprocessing is part of the state": {verdict: "violated", words: words("AssertionError"), program: `
import multiprocessing
async def main():
    slots = multiprocessing.get_context("fork").Semaphore(0)
    await asyncio.sleep(0)
    random.randrange(2) and slots.release()
    await asyncio.sleep(0)
    await asyncio.sleep(0)
    assert not slots.acquire(False)`},
		"a lost update across a sleep": {verdict: "violated", words: words("AssertionError: 1"), program: `
total = 0
def add():
    global total
    seen = total; time.sleep(0.1); total = seen + 1
async def main():
    await asyncio.gather(asyncio.to_thread(add), asyncio.to_thread(add))
    assert total == 2, total`},
		"a thread may run before its starter goes on": {verdict: "violated", words: words("KeyError"), program: `
config = {}
threading.Thread(target=lambda: config["port"]).start()
config["port"] = 1`},
		"a daemon that polls is a cycle": {verdict: "proved", words: words("installed package is atomic"), program: `
jobs = queue.Queue()
def serve(loop):
    while True:
        try:
            reply = jobs.get(timeout=0.1)
        except queue.Empty:
            continue
        loop.call_soon_threadsafe(reply.set_result, 7)
async def main():
    loop = asyncio.get_running_loop()
    threading.Thread(target=serve, args=[loop], daemon=True).start()
    await asyncio.sleep(0.25)
    jobs.put(reply := loop.create_future())
    assert await reply == 7`},
		"a call that does not wake the loop": {verdict: "violated", words: words("deadlock", "not thread-safe"), program: `
async def main():
    done = asyncio.Event()
    threading.Thread(target=lambda: (time.sleep(1), done.set())).start()
    await done.wait()`},
		"two consumers and one sentinel": {verdict: "violated", words: words("deadlock", "waits in jobs.get()"), options: explore.Options{MaxStates: 1000}, program: `
jobs = queue.Queue(1)
def produce():
    for job in 1, 2, None:
        jobs.put(job)
def consume():
    while (job := jobs.get()) is not None: pass
threads = [threading.Thread(target=f) for f in (produce, consume, consume)]
for thread in threads: thread.start()
for thread in threads: thread.join()`},
		"a loop on another thread": {verdict: "proved", program: `
loop = asyncio.new_event_loop()
thread = threading.Thread(target=loop.run_forever)
thread.start()
assert asyncio.run_coroutine_threadsafe(asyncio.sleep(1, 7), loop).result() == 7
loop.call_soon_threadsafe(loop.stop)
thread.join()`},
		"a task that blocks its own loop": {verdict: "violated", words: words("deadlock", "Future.result()"), program: `
async def main():
    asyncio.run_coroutine_threadsafe(asyncio.sleep(0), asyncio.get_running_loop()).result()`},
		"a thread that is no daemon keeps Python from exiting": {verdict: "violated", words: words("waits for the other threads"), program: `
async def main():
    threading.Thread(target=threading.Event().wait).start()`},
		"a call that cannot wait is a scheduling point too": {verdict: "violated", words: words("Empty"), absent: words("asyncio"), program: `
jobs = queue.Queue(); jobs.put(1)
def work(): jobs.empty() or jobs.get_nowait()
threading.Thread(target=work).start(); work()`},
		"locks that an ExitStack takes": {verdict: "violated", words: words("deadlock"), program: `
import contextlib
a, b = threading.Lock(), threading.Lock()
def take(first, second):
    with contextlib.ExitStack() as stack:
        stack.enter_context(first); stack.enter_context(second)
threading.Thread(target=take, args=(a, b)).start(); take(b, a)`},
		"an event that is set too early": {verdict: "violated", words: words("fails: KeyError"), absent: words("event loop"), program: `
ready, config = threading.Event(), {}
def load(): ready.set(); config["port"] = 1
threading.Thread(target=load).start()
ready.wait(); config["port"]`},
		"a coroutine may run before its submitter goes on": {verdict: "violated", words: words("KeyError"), program: `
loop, config = asyncio.new_event_loop(), {}
async def read(): return config["port"]
threading.Thread(target=loop.run_forever, daemon=True).start()
future = asyncio.run_coroutine_threadsafe(read(), loop)
config["port"] = 1; future.result()`},
		"a thread that spins on an event": {verdict: "proved", program: `
done = threading.Event()
threading.Timer(0, done.set).start()
while not done.is_set(): pass`},
		"a job that is reported done too early": {verdict: "violated", words: words("IndexError"), program: `
jobs, results = queue.Queue(), []
def work(): job = jobs.get(); jobs.task_done(); results.append(job)
jobs.put(1); threading.Thread(target=work).start()
jobs.join(); results[0]`},
		"a write after the lock is released": {verdict: "violated", words: words("writes box[0] = 1", "box: [0] → [1]"), program: `
lock = threading.RLock()
def read(box):
    with lock: return box[0]
def add(box): box[0] = read(box) + 1
def both():
    box = [0]
    (other := threading.Thread(target=add, args=[box])).start(); add(box); other.join()
    assert box == [2]
both()`},
		"a release that nothing follows is no step": {verdict: "violated", absent: words("releases"), program: `
lock = threading.Lock()
def work():
    for _ in range(2):
        with lock: pass
(other := threading.Thread(target=work)).start(); other.join()
assert lock.locked()`},
		"an item that is finished after it is put": {verdict: "violated", words: words("writes job['port'] = 1", "KeyError"), program: `
jobs = queue.Queue()
threading.Thread(target=lambda: jobs.get()["port"]).start()
jobs.put(job := {}); job["port"] = 1`},
		"a queue may change before a put": {verdict: "violated", words: words("Full"), program: `
jobs = queue.Queue(1)
def work(): jobs.full() or jobs.put_nowait(1)
threading.Thread(target=work).start(); work()`},
		"a future may be set after it is found pending": {verdict: "violated", words: words("InvalidStateError"), program: `
future = futures.Future()
def work(): future.done() or future.set_result(1)
threading.Thread(target=work).start(); work()`},
		"an event that is cleared too late": {verdict: "violated", words: words("deadlock"), program: `
wake, jobs = threading.Event(), []
def work():
    while True:
        wake.wait()
        if len(jobs) == 2: return
        wake.clear()
threading.Thread(target=work).start()
for job in 1, 2: jobs.append(job); wake.set()`},
		"a hook takes a thread's exception, unless it passes that on": {verdict: "violated", words: words("failed: KeyError"), program: `
def hook(raised):
    if raised.exc_type is KeyError: threading.__excepthook__(raised)
threading.excepthook = hook
for work in lambda: 1 / 0, lambda: {}[0]:
    (thread := threading.Thread(target=work)).start(); thread.join()`},
		"wait gives a set of jobs": {verdict: "violated", words: words("[1, 0]"), program: `
with futures.ThreadPoolExecutor(1) as pool:
    jobs = [pool.submit(int, i) for i in range(2)]
got = [job.result() for job in futures.wait(jobs).done]
assert got == [0, 1], got`},
		"a job's exception must be retrieved": {verdict: "violated", words: words("Nobody retrieved", "ValueError"), program: `
async def main():
    asyncio.get_running_loop().run_in_executor(None, int, "x")
    await asyncio.sleep(1)`},
	}
	onBothEnds(t, func(t *testing.T, python string) {
		for name, c := range cases {
			t.Run(name, func(t *testing.T) { c.run(t, app(t, python, threads+c.program)) })
		}
		for file, c := range map[string]verdictCase{
			"thread_sleep":    {verdict: "violated", words: words("{'v': 'old'}", "runs slow_save('old'), sleeps 0.2 s")},
			"executor_closed": {verdict: "violated", words: words("cannot schedule new futures after shutdown")},
			"executor_with":   {verdict: "proved"},
		} {
			t.Run(file, func(t *testing.T) {
				c.run(t, py.Program{Path: "testdata/services/" + file + ".py", Python: python})
			})
		}
	})
}

// Python does not show the operand stack of a thread. Each program here keeps who went first
// only there, and so loses an outcome if that is overlooked.
func TestAThreadsOperandStackIsNotOverlooked(t *testing.T) {
	const program = `
import threading
log, local = [], threading.local()
def first():
    found = log[0]; log.clear()
    return found
def pause(x=None):
    time.sleep(1)
    return x
def clear():
    global total
    total = 0
    time.sleep(1)
    return 0
class Keep:
    def __init__(self, x): self.x = x
    def __enter__(self): pass
    def __exit__(self, *_): log.append(self.x)
class Slow(Keep):
    def __exit__(self, *_): pause()
class Aliased(Keep):
    def close(self, *_): pause()
    __exit__ = close
aliased = Aliased(0)
def work():
    %s
async def note(x): log.append(x)
async def main():
    await asyncio.gather(note(1), note(2))
    return await asyncio.to_thread(work)`
	t.Parallel()
	python := testenv.ServicesPython(t)
	for _, body := range []string{
		"return (first(), pause())[0]",
		"for x in 0, first():\n        pause()\n    return x",
		"for x in range(first() + 1):\n        pause()\n    return x",
		"found = [first()]\n    for x in [0, 0, found.pop()]:\n        pause()\n    return x",
		"global total\n    total = first()\n    total += clear()\n    return total",
		"local.x = first()\n    pause()\n    return local.x",
		"found = list(map(pause, [0, first()]))\n    return found[1]",
		"try:\n        return first()\n    finally:\n        pause()",
		"try:\n        try: raise KeyError(first())\n        finally: pause()\n    except KeyError as error:\n        return error.args[0]",
		"with Keep(first()):\n        pause()\n    return log[0]",
		"try:\n        try: raise KeyError\n        except KeyError:\n            try:\n                if first() == 1: raise\n            finally: pause()\n    except KeyError:\n        return 1\n    return 2",
		"with aliased:\n        return first()",
		"with Slow(0):\n        return first()",
	} {
		wantOutcomes(t, search(t, app(t, python, fmt.Sprintf(program, body)), explore.Options{}), "returned 1", "returned 2")
	}
}
