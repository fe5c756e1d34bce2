package python_test

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/ravel/ravel/explore"
	"github.com/ravel/ravel/internal/testenv"
)

func TestFaultsOfThreadsSetsAndClocks(t *testing.T) {
	python := testenv.ServicesPython(t)
	t.Parallel()
	testenv.Faults{Folder: "testdata/faults/threads", Flags: []string{"--python", python, "--workers", "1"}}.Run(t)
}

// both runs two functions on the threads of a pool.
const both = `
import functools, queue, threading, concurrent.futures as futures
def both(f, g=None):
    with futures.ThreadPoolExecutor(2) as pool:
        return [job.result() for job in [pool.submit(f), pool.submit(g or f)]]`

func TestRacesBetweenThreads(t *testing.T) {
	testenv.ServicesPython(t) // it needs no packages, but is too slow for make test
	cases := map[string]verdictCase{
		"both lines and the values are shown": {verdict: "violated", words: words("reads n = 0", "app.py:8", "writes n = 1", "app.py:10"), program: `
n = 0
def add():
    seen = n
    store(seen + 1)
def store(value): global n; n = value
both(add); assert n == 2`},
		"a write through __dict__ between two reads of the attribute": {verdict: "violated", program: `
class Settings: pass
settings = Settings(); settings.level = 1
def read(): assert settings.level == settings.level
def write(): settings.__dict__["level"] = 2; vars(settings).update(level=1)
both(read, write)`},
		"a read through globals() between two writes of the global": {verdict: "violated", program: `
n = 0
def read(): assert globals()["n"] == 0
def write(): global n; n = 1; n = 0
both(read, write)`},
		"a function that lru_cache calls twice": {verdict: "violated", program: `
@functools.lru_cache
def client(): return []
first, second = both(lambda: client()); assert first is second`},
		"a cached property that is computed twice, unless Python locks it": {verdict: "violated", program: `
class Service:
    @functools.cached_property
    def session(self): return []
service = Service()
first, second = both(lambda: service.session); assert first is second and sys.version_info >= (3, 12)`},
		"a job that is a method of a list": {verdict: "violated", words: words("[2, 1]"), program: `
log = []
both(functools.partial(log.append, 1), functools.partial(log.append, 2)); assert log == [1, 2], log`},
		"a file that is empty while it is written": {verdict: "violated", words: words("ValueError"), program: `
import pathlib, tempfile
(path := pathlib.Path(tempfile.mkdtemp(), "n")).write_text("1")
both(lambda: path.write_text("2"), lambda: int(path.read_text()))`},
		"a stream that no longer tells its name": {verdict: "proved", program: `
import io
stream = io.BufferedReader(io.FileIO(__file__))
with futures.ThreadPoolExecutor() as pool:
    pool.submit(stream.detach).result().close()
    assert type(pool.submit(stream.flush).exception()) is ValueError`},
		"objects that raise when they are looked at": {verdict: "proved", program: `
import weakref
class Bag(dict):
    __getattr__ = dict.__getitem__
    def __call__(self, *_): return "called"
class NoPath:
    def __fspath__(self): raise KeyError
async def main():
    asyncio.get_running_loop().call_soon(Bag())
    assert await asyncio.to_thread(Bag()) == "called"
    for job in [os.stat, NoPath()], [weakref.proxy(Bag())]:
        try: await asyncio.to_thread(*job)
        except (KeyError, ReferenceError): pass`},
		"a lock on a file": {verdict: "proved", program: `
import fcntl, tempfile
path, n = tempfile.mkdtemp() + "/lock", 0
def add():
    global n
    with open(path, "w") as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        n += 1
(other := threading.Thread(target=add)).start(); add(); other.join()
assert n == 2`},
		"a lock may be found held": {verdict: "violated", words: words("finds lock held"), program: `
lock = threading.Lock()
def attempt():
    if lock.acquire(blocking=False): lock.release(); return True
assert all(both(attempt))`},
		"a thread is alive after its last call": {verdict: "violated", program: `
done = threading.Event()
(thread := threading.Thread(target=lambda: done.set())).start()
done.wait(); assert not thread.is_alive()`},
		"a thread that spins on a property": {verdict: "proved", program: `
class Job:
    state = "new"
    @property
    def is_done(self): return self.state == "done"
job = Job()
threading.Thread(target=setattr, args=(job, "state", "done")).start()
while not job.is_done: pass`},
		"a counter of many rounds": {verdict: "violated", program: `
n = 0
def add():
    global n
    for _ in range(2000): n += 1
both(add); assert n == 4000`},
		"too many rounds for a proof": {verdict: "inconclusive", words: words("only at the first 16 writes"), program: `
last = 0
def count():
    global last
    for last in range(20): pass
threading.Thread(target=count).start(); last`},
		"a very long computation beside a thread that it cannot meet": {verdict: "proved", program: `
(thread := threading.Thread(target=int)).start()
sum(i * i for i in range(110_000)); thread.join()`},
		"two long computations that are watched to their ends": {verdict: "proved", program: `
both(lambda: [i for i in range(1100)])`},
		"a race in a late round": {verdict: "violated", program: `
class Counter: n = 0
shared = Counter()
def add(counter): counter.n += 1
def add_to_many():
    for i in range(1501): add(shared if i == 1500 else Counter())
(thread := threading.Thread(target=add_to_many)).start(); shared.n += 1; thread.join()
assert shared.n == 2`},
		"results that only an operand holds": {verdict: "violated", program: `
made = None
def get():
    global made
    made = made or [0]
    return made
first, second = both(get); assert first is second`},
		"a failed job that nobody asks for": {verdict: "violated", words: words("Nobody retrieved the exception of the job int('x')"), program: `
with futures.ThreadPoolExecutor() as pool: pool.submit(int, "x")`},
		"nor a coroutine from another thread": {verdict: "violated", words: words("fail(), which was given to run_coroutine_threadsafe"), program: `
async def fail(): raise KeyError
async def main():
    await asyncio.to_thread(asyncio.run_coroutine_threadsafe, fail(), asyncio.get_running_loop())
    await asyncio.sleep(1)`},
		"map gives up at the first failure": {verdict: "proved", program: `
with futures.ThreadPoolExecutor(1) as pool:
    try: list(pool.map(int, "xy"))
    except ValueError: pass`},
		"a wait for an event is no wait for a lock": {verdict: "violated", words: words("waits in Event.wait()", "waits in ready.wait()"), absent: words("holds", "for work"), program: `
ready = threading.Event()
threading.Thread(target=ready.wait).start()
ready.wait()`},
	}
	onPythons(t, func(t *testing.T, python string) {
		for name, c := range cases {
			t.Run(name, func(t *testing.T) { c.run(t, app(t, python, both+c.program)) })
		}
	}, "python3", newestPython)
}

// What a lock guards or a message hands over adds no step, so the search is as small as without it.
func TestAccessesThatCannotRaceAreNoSteps(t *testing.T) {
	testenv.Long(t)
	const program = `
lock, jobs, box = threading.Lock(), queue.Queue(), {"n": 0}
def produce():
    item = []
    ACCESS(item.append(1))
    jobs.put(item)
    with lock: ACCESS(box.update(n=1))
def consume():
    item = jobs.get()
    ACCESS(item.pop())
    with lock: ACCESS(box.update(n=1))
both(produce, consume)
ACCESS(box.clear())`
	onBothEnds(t, func(t *testing.T, python string) {
		with := search(t, app(t, python, both+strings.ReplaceAll(program, "ACCESS", "")), explore.Options{})
		without := search(t, app(t, python, both+strings.ReplaceAll(program, "ACCESS", "0 and ")), explore.Options{})
		if with.Transitions != without.Transitions {
			t.Errorf("%d transitions with the accesses, and %d without", with.Transitions, without.Transitions)
		}
	})
}

func TestAProgramWithOneThreadIsNotWatched(t *testing.T) {
	testenv.Long(t)
	onBothEnds(t, func(t *testing.T, python string) {
		p := app(t, python, `
def is_watched():
    return bool(sys.gettrace() or hasattr(sys, "monitoring") and sys.monitoring.get_events(4))
async def main(threaded=False):
    if threaded: await asyncio.to_thread(int)
    return is_watched()`)
		wantOutcomes(t, search(t, p, explore.Options{}), "returned False")
		wantOutcomes(t, search(t, p, explore.Options{Params: map[string]string{"threaded": "true"}}), "returned True")
	})
}

func TestARaceInAnIncludedPackageReplaysWithAnyWorkers(t *testing.T) {
	testenv.Long(t)
	installed := filepath.Join(t.TempDir(), "site-packages")
	save(t, filepath.Join(installed, "tally.py"), "class Tally:\n    n = 0\n    def add(self): self.n += 1\n")
	t.Setenv("PYTHONPATH", installed)
	p := app(t, testenv.Need(t, "python3"), both+"\nimport tally\nboth((t := tally.Tally()).add); assert t.n == 2")
	verdictCase{verdict: "proved", words: words("installed package is atomic")}.run(t, p)
	p.Include = "tally"
	for workers := 1; workers <= 2; workers++ {
		report, text := check(t, p, explore.Options{Workers: workers})
		wantWords(t, text, "reads self.n = 0", "tally.py:3")
		if report.Failure == nil {
			t.Fatal(text)
		}
		schedule, err := explore.ParseSchedule([]byte(report.Failure.Schedule.Token()))
		if err != nil {
			t.Fatal(err)
		}
		again, err := explore.Replay(t.Context(), p, schedule)
		if err != nil || again.Verdict != "violated" {
			t.Errorf("the replay gives %v, %v", again, err)
		}
	}
}

// The driver reads operands from memory, so it must know exactly how many there are.
func TestSizesOfOperandStacks(t *testing.T) {
	onBothEnds(t, func(t *testing.T, python string) {
		script := []string{"-B", "testdata/stack_depths.py", "guest/code/operands.py", "asyncio.taskgroups", "contextlib", "dataclasses"}
		printed, err := exec.Command(python, script...).CombinedOutput()
		if err != nil || len(strings.TrimSpace(string(printed))) < 3 {
			t.Errorf("want a count of hundreds of functions, got %v: %s", err, printed)
		}
	})
}
