package python_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/ravel/ravel/explore"
	py "github.com/ravel/ravel/internal/lang/python"
	"github.com/ravel/ravel/internal/testenv"
)

// Each of these files does something on stock Python that a simulation can easily miss.
func TestVerdictsAgreeWithStockPython(t *testing.T) {
	testenv.Long(t)
	t.Parallel()
	python := testenv.Need(t, "python3")
	for _, c := range []verdictCase{
		{program: "entry_ignored", verdict: "violated", words: words("AssertionError: 10")},
		{program: "entry_setup_skipped", verdict: "proved", absent: words("order of a set", "package", "thread", "clocks")},
		{program: "guard_assert", verdict: "violated", words: words("in <module>: assert asyncio.run(main()) == 20")},
		{program: "reduction_hides_endless", verdict: "violated", words: words("liveness")},
		{program: "lockstep_livelock", verdict: "violated", words: words("liveness")},
		{program: "clock_origin", verdict: "violated", words: words("AssertionError: 2"), absent: words("Two readings")},
		{program: "call_at_same", verdict: "violated", words: words("with one deadline in another order")},
		{program: "wait_set_order", verdict: "violated", words: words("assert got == [0, 1, 2, 3]")},
		{program: "signal_coro", verdict: "violated", words: words("TypeError: coroutines cannot be used")},
		{program: "poll_in_timeout", verdict: "proved"},
		{program: "done_callback_order", verdict: "proved"},
		{program: "locals_cleared", verdict: "proved"},
		{program: "date_metaclass", verdict: "proved"},
		{program: "pct_far", options: explore.Options{Seeds: 300, PCT: true}, verdict: "violated", words: words("far ahead")},
		{program: "background_deadlock", verdict: "proved", words: words("worker is blocked for good", "waits for lock b")},
		{program: "clock_still", verdict: "proved", words: words("code takes no time to run")},
		{program: "task_gc", verdict: "violated", words: words("background() can be destroyed while it is pending")},
	} {
		t.Run(c.program, func(t *testing.T) {
			c.run(t, py.Program{Path: "testdata/stock/" + c.program + ".py", Python: python})
		})
	}
	s := search(t, py.Program{Path: "testdata/stock/stderr_capture.py", Python: python}, explore.Options{})
	wantOutcomes(t, s, `returned 'a\nb\n'`, `returned 'b\na\n'`)
}

func TestOwnCodeIsAllThatIsNotInstalled(t *testing.T) {
	testenv.Long(t)
	p := py.Program{Path: "testdata/stock/layout/tests/drive_counter.py", Python: testenv.Need(t, "python3")}
	racing := verdictCase{verdict: "violated", words: words("counter.py:5", "counter.total: 0 → 1")}
	t.Setenv("PYTHONPATH", "testdata/stock/layout/src")
	racing.run(t, p)

	installed := filepath.Join(t.TempDir(), "site-packages")
	if err := os.CopyFS(installed, os.DirFS("testdata/stock/layout/src")); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PYTHONPATH", installed)
	verdictCase{verdict: "proved", words: words("package counter keeps no state")}.run(t, app(t, p.Python, `
import counter
async def main():
    await counter.add(1)`))
	p.Include = "Counter"
	racing.run(t, p)
	p.Include = "absent"
	wantError(t, p, explore.Options{}, "--include absent", "no package")
}

func TestTheRealOutcomeIsAmongThoseFound(t *testing.T) {
	t.Parallel()
	python := testenv.ServicesPython(t)
	// The first two never end. For the others, the report names what the simulation does otherwise.
	others := []string{"reduction_hides_endless.py", "lockstep_livelock.py", "clock_still.py", "task_gc.py"}
	shipped, _ := filepath.Glob(examples + "*.py")
	files, _ := filepath.Glob("testdata/stock/*.py")
	if len(shipped) < 8 || len(files) < 18 {
		t.Fatalf("found only %q and %q", shipped, files)
	}
	for _, file := range append(shipped, files...) {
		if slices.Contains(others, filepath.Base(file)) {
			continue
		}
		printed, err := exec.Command(python, "-B", "testdata/run_stock.py", file).Output()
		if err != nil {
			t.Fatalf("%s: %v", file, err)
		}
		outcome, p := strings.TrimSpace(string(printed)), py.Program{Path: file, Python: python}
		if filepath.Base(file) == "clock_origin.py" && outcome == "returned None" {
			continue // the machine has been up for less than a minute
		}
		// On a busy machine, timers are late.
		if !slices.Contains(outcomes(search(t, p, explore.Options{FIFO: true})), outcome) {
			wantAmong(t, []string{outcome}, search(t, p, explore.Options{FIFO: true, AnyTimers: true}))
		}
	}
}

// The same kinds of difference as in testdata/stock, in other forms.
func TestMoreOfStockPython(t *testing.T) {
	testenv.ServicesPython(t) // it needs no packages, but is too slow for make test
	t.Parallel()
	python := testenv.Need(t, "python3")
	for name, c := range map[string]verdictCase{
		"as_completed yields what is done in any order": {verdict: "violated", words: words("[1, 0]"), program: `
async def main():
    tasks = [asyncio.create_task(asyncio.sleep(0, i)) for i in range(2)]
    await asyncio.sleep(1)
    got = [await one for one in asyncio.as_completed(tasks)]
    assert got == [0, 1], got`},
		"a set from wait keeps its order, but pop may take any": {verdict: "violated", words: words("popped 1"), program: `
async def main():
    done, _ = await asyncio.wait([asyncio.create_task(asyncio.sleep(0, i)) for i in range(2)])
    if list(done) == list(done):
        assert (got := (done - set()).pop().result()) == 0, f"popped {got}"`},
		"the user's own set of tasks": {verdict: "violated", words: words("[1, 0]"), program: `
async def main():
    tasks = set()
    for i in range(2):
        task = asyncio.create_task(asyncio.sleep(0, i))
        tasks.add(task)
    got = await asyncio.gather(*tasks)
    assert got == [task.result() for task in tasks]
    assert got == [0, 1], got`},
		"a lock's holder changes while a task waits": {verdict: "violated", words: words("main waits for lock lock, which keep() holds"), program: `
lock = asyncio.Lock()
async def use():
    async with lock: await asyncio.sleep(3)
async def keep():
    await asyncio.sleep(1)
    async with lock: await asyncio.Event().wait()
async def main():
    tasks = asyncio.create_task(use()), asyncio.create_task(keep())
    await asyncio.sleep(2)
    async with lock: pass`},
		"a new task starts before its creator goes on": {verdict: "proved", program: `
async def main():
    log = []
    async def note(): log.append(1)
    tasks = asyncio.create_task(asyncio.sleep(0)), asyncio.create_task(note())
    await tasks[0]
    assert log`},
		"a woken task runs before sleep(0) returns": {verdict: "proved", program: `
async def main():
    task = asyncio.create_task((event := asyncio.Event()).wait())
    await asyncio.sleep(0)
    event.set()
    await asyncio.sleep(0)
    assert task.done()`},
		"a set of strings has any order": {verdict: "violated", words: words("goes through a set in the order"), program: `
async def main():
    assert ", ".join(map(repr, {"a", "b"})) in repr({"a", "b"})`},
		"but keeps it, and one of numbers has only one": {verdict: "proved", program: `
async def main():
    names = {"a", "bb", "ccc"}
    sizes = await asyncio.gather(*(asyncio.sleep(0, len(name)) for name in names))
    assert all(len(name) == size for name, size in zip(set(names), sizes))
    assert [*{3, 1, 2}] == [1, 2, 3]`},
		"a task does not overtake its own callback": {verdict: "proved", program: `
async def main():
    loop, log = asyncio.get_running_loop(), []
    loop.call_soon(log.append, 1)
    await asyncio.sleep(0)
    assert log
    loop.call_later(1, log.append, 2), loop.call_later(1, log.append, 3)
    await asyncio.sleep(2)
    assert log == [1, 2, 3]`},
		"deadlines from separate readings keep their order": {verdict: "proved", program: `
async def main():
    loop, log = asyncio.get_running_loop(), []
    for i in 0, 2:
        loop.call_at(loop.time() + 1, log.append, i)
        when = loop.time() + 1
        loop.call_at(when, log.append, i + 1)
    await asyncio.sleep(2)
    assert log == [0, 1, 2, 3]`},
		"a heartbeat that prints does not hide a hang": {verdict: "violated", program: `
async def beat():
    while True: print("alive"); await asyncio.sleep(1)
async def main():
    task = asyncio.create_task(beat())
    await asyncio.Event().wait()`, options: explore.Options{MaxStates: 100}},
		"a log's format may name the thread and process": {verdict: "proved", program: `
import io, logging
logging.basicConfig(stream=(log := io.StringIO()), format="%(threadName)s %(thread)d %(process)d")
async def main():
    logging.error("")
    assert log.getvalue().startswith("MainThread ")`},
		"logging and warnings start as in a new process": {verdict: "proved", absent: words("differs"), program: `
import logging, warnings
assert logging.getLogRecordFactory() is logging.LogRecord
logging.setLogRecordFactory(lambda *args: logging.LogRecord(*args))
child = logging.getLogger("shop.cart")
class Mine(logging.Logger): pass
logging.setLoggerClass(Mine)
assert type(parent := logging.getLogger("shop")) is Mine and child.parent is parent
async def main():
    with warnings.catch_warnings(record=True) as seen: warnings.warn("old")
    assert seen
    warnings.simplefilter("error")
    await asyncio.gather(asyncio.sleep(0), asyncio.sleep(0))`},
		"a module that is loaded by its path": {verdict: "violated", words: words("store.last: 2 → 1"), program: `
import importlib.util, tempfile
with open(path := tempfile.mkdtemp() + "/store.py", "w") as file:
    file.write("async def put(value): global last; last = value")
spec = importlib.util.spec_from_file_location("store", path)
spec.loader.exec_module(store := sys.modules.setdefault("store", importlib.util.module_from_spec(spec)))
async def main():
    await asyncio.gather(store.put(1), store.put(2))
    assert store.last == 2`},
		"a guard that needs an argument is named": {verdict: "proved", words: words("is left out", "no signal arrives"), program: `
import signal
async def main(n=1): signal.alarm(n)
if __name__ == "__main__":
    asyncio.run(main(int(sys.argv[1])))`},
		"tasks that reach a set by way of a list and a call": {verdict: "violated", words: words("[1, 0]"), program: `
pending = set()
def track(item): pending.add(item)
async def main():
    started = []
    for i in range(2): started.append(asyncio.create_task(asyncio.sleep(0, i)))
    for each in started: track(each)
    got = await asyncio.gather(*pending)
    assert got == [0, 1], got`},
		"a set of tasks that changes during a loop": {verdict: "violated", words: words("Set changed size"), program: `
async def main():
    tasks = {asyncio.create_task(asyncio.sleep(1))}
    for task in tasks:
        task.add_done_callback(tasks.discard)
        await task`},
		"an iterator that has only __next__": {verdict: "proved", program: `
class Rest:
    def __next__(self): raise StopIteration
class Empty:
    def __iter__(self): return Rest()
for _ in Empty(): pass
async def main(): pass`},
		"a set of coroutines": {verdict: "violated", words: words("[1, 0]"), program: `
async def main():
    got = await asyncio.gather(*{asyncio.sleep(0, i) for i in range(2)})
    assert got == [0, 1], got`},
		"a class shows only the bases that it was given": {verdict: "proved", program: `
class A: pass
class B(A): pass
class Other: pass
async def main():
    A().__class__ = Other
    assert B.__mro__ == (B, A, object) and A.mro() == [A, object] and A.__bases__ == (object,)`},
		"each loop has its own callbacks": {verdict: "proved", program: `
log, idle = [], asyncio.new_event_loop()
idle.call_soon(log.append, 1)
asyncio.run(asyncio.sleep(1))
assert not log`},
		"a result that only the operand stack holds": {verdict: "violated", program: `
log = []
async def note(x): log.append(x)
async def both(): await asyncio.gather(note(1), note(2))
async def clear(): log.clear(); await asyncio.sleep(0)
assert (asyncio.run(both()), log[0], asyncio.run(clear()))[1] == 1`},
		"errors of the real loop": {verdict: "proved", words: words("no signal arrives"), program: `
import signal
def raises(kind, function, *args):
    try:
        function(*args)
    except kind:
        return True
async def main():
    loop = asyncio.get_running_loop()
    assert raises(RuntimeError, loop.add_signal_handler, signal.SIGKILL, print)
    assert raises(ValueError, loop.add_signal_handler, 0, print)
    assert raises(TypeError, loop.call_later, None, print) and raises(TypeError, loop.call_at, None, print)
    assert loop.get_debug() and raises(TypeError, loop.call_soon, main)
    assert not loop.remove_signal_handler(signal.SIGTERM)
    loop.add_signal_handler(signal.SIGTERM, print)
    assert loop.remove_signal_handler(signal.SIGTERM)
    await loop.shutdown_default_executor()
    assert raises(RuntimeError, loop.run_in_executor, None, print)
asyncio.run(main(), debug=True)`},
		"clocks and dates are of their own types": {verdict: "proved", words: words("up for 12 days"), program: `
import datetime
async def main(page=1):
    today = datetime.date.today()
    known, start = vars(), time.process_time()
    assert type(datetime.datetime.now()) is type(datetime.datetime.min) and type(datetime.date) is type
    await asyncio.sleep(86400 * 400)
    assert (datetime.date.today() - known["today"]).days == 400 and time.process_time() - start < 1
    assert known == {"page": 1, "today": today}`},
		"a metaclass sees only the bases that were written": {verdict: "proved", program: `
known = []
class Registry(type):
    def __init__(cls, name, bases, members):
        if bases: known.append(name)
class Plugin(metaclass=Registry): pass
class Mine(Plugin): pass
async def main():
    plugins = {Mine(), Mine()}
    await asyncio.gather(asyncio.sleep(0), asyncio.sleep(0))
    assert known == ["Mine"], known`, absent: words("kept apart")},
		"a patch of another module lasts one run": {verdict: "proved", program: `
assert asyncio.sleep.__name__ == "sleep"
stock = asyncio.sleep
asyncio.sleep = lambda _: stock(0)
async def main():
    await asyncio.gather(asyncio.sleep(1), asyncio.sleep(1))`},
		"a guard that only exits is named": {verdict: "proved", words: words("is left out", "order of a set"), program: `
async def main(): return [*{1, 2}]
if __name__ == "__main__":
    sys.exit("usage: app.py FILE")`},
		"a value that differs between runs": {verdict: "proved", words: words("never steers", "serial is"), program: `
serial = vars(sys)["runs"] = vars(sys).get("runs", 0) + 1
async def main():
    await asyncio.gather(asyncio.sleep(0), asyncio.sleep(0))`},
		"tasks with one name": {verdict: "violated", words: words("awaits gather(work() #1, work() #2)", "waits for lock lock"), program: `
lock = asyncio.Lock()
async def work():
    async with lock:
        await asyncio.Event().wait()
async def main():
    await asyncio.gather(work(), work())`},
		"an unnoticed failure behind a hang": {verdict: "violated", program: `
async def produce(queue):
    queue.put_nowait(1 // 0)
async def main():
    task = asyncio.create_task(produce(queue := asyncio.Queue()))
    await queue.get()`, words: words("produce() failed with ZeroDivisionError", "app.py:3 in produce")},
	} {
		t.Run(name, func(t *testing.T) { c.run(t, app(t, python, c.program)) })
	}
}
