package python_test

import (
	"fmt"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/ravel/ravel/explore"
	py "github.com/ravel/ravel/internal/lang/python"
	"github.com/ravel/ravel/internal/testenv"
	"pgregory.net/rapid"
)

// What generated threads are made of, by what they share. None can block for good.
var threadStatements = [][]string{
	{"total += me", "seen = total", "total = me", "with lock: total += me", "seen = total + total"},
	{"box.n += me", "seen = box.n", "Box.n += me", "with lock: box.n += me", "seen = box.work(me)"},
	{"cell += me", "seen = cell", "if not cell: cell = me", "with lock: seen = cell"},
	{"table[me] = len(table)", "seen = [*table]", "table.pop(0, 0)", "seen = 0 in table and table[0]",
		"for key in table: seen += key", "seen = str(nested)"},
	{"items.append(me)", "seen = items and items.pop()", "seen = sum(items)", "items[:] = [me]", "seen = next(ids)"},
	{"jobs.put(me)", "seen = jobs.empty() or jobs.get_nowait()", "event.set()", "seen = event.is_set()",
		"with lock: pass", "seen = lock.locked()", "total += event.is_set()"},
}

// Under ravel the file runs its program once. Given an argument, it runs it often, with many switches.
const threadedProgram = `
import itertools, queue, threading, concurrent.futures as futures
class Box:
    n = 0
    def work(self, n): self.n += n
def program():
    global total
    total = cell = Box.n = 0
    box, table, items, ids = Box(), {0: 5}, [7], itertools.count()
    nested, lock, event, jobs = [table], threading.Lock(), threading.Event(), queue.SimpleQueue()
%s
%s
    return total, cell, box.n, table, items, results
if sys.argv[1:]:
    sys.setswitchinterval(1e-6)
    print(*{f"returned None, printed: {program()}" for _ in range(300)}, sep="\n")
else:
    print(program())`

const threadedFunction = `    def work%d(me=%[1]d, seen=0):
        global total
        nonlocal cell
        try:
            %s
            %s
        except Exception:
            return "raised"
        return seen
`

var threadStarts = []string{`
    with futures.ThreadPoolExecutor(2) as pool:
        started = pool.submit(work1), pool.submit(work2)
    results = [job.result() for job in started]`, `
    found = []
    other = threading.Thread(target=lambda: found.append(work1()))
    other.start()
    results = work2(), other.join(), found`,
}

func threadedFile(seed int) string {
	return rapid.Custom(func(t *rapid.T) string {
		var functions strings.Builder
		usual := rapid.SampledFrom(threadStatements[seed%len(threadStatements)])
		other := rapid.SampledFrom(rapid.SampledFrom(threadStatements).Draw(t, "kind"))
		for me := 1; me <= 2; me++ {
			statements := []string{usual.Draw(t, "statement"), rapid.OneOf(usual, other).Draw(t, "statement")}
			statements = rapid.Permutation(statements).Draw(t, "order")
			fmt.Fprintf(&functions, threadedFunction, me, statements[0], statements[1])
		}
		return fmt.Sprintf(threadedProgram, functions.String(), rapid.SampledFrom(threadStarts).Draw(t, "start"))
	}).Example(seed)
}

func TestGeneratedThreads(t *testing.T) {
	testenv.ServicesPython(t) // it needs no packages, but is too slow for make test
	testGeneratedThreads(t, 0, 1)
}

func TestManyGeneratedThreads(t *testing.T) {
	testenv.Slow(t)
	testGeneratedThreads(t, 1, 13)
}

func testGeneratedThreads(t *testing.T, first, end int) {
	onBothEnds(t, func(t *testing.T, python string) {
		for seed := first; seed < end; seed++ {
			p := app(t, python, threadedFile(seed))
			learned := search(t, p, explore.Options{})
			all := search(t, py.Tuned{Program: p, SwitchesIn: "work", Patience: time.Minute}, explore.Options{})
			wantOutcomes(t, learned, outcomes(all)...)
			if !all.Complete || learned.States >= all.States {
				t.Errorf("seed %d: %d states, and %d with a switch at every instruction", seed, learned.States, all.States)
			}
			printed, err := exec.Command(python, p.Path, "often").Output()
			if err != nil {
				t.Fatal(err)
			}
			wantAmong(t, strings.Split(strings.TrimSpace(string(printed)), "\n"), learned)
			t.Logf("seed %d: %d outcomes in %d states of %d", seed, len(all.Outcomes), learned.States, all.States)
		}
	})
}
