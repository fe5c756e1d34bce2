package python_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/ravel/ravel/explore"
	py "github.com/ravel/ravel/internal/lang/python"
	"github.com/ravel/ravel/internal/model"
	"github.com/ravel/ravel/internal/testenv"
)

// transitions lists, nearest first, all that a search is told of up to some number of states.
func transitions(t *testing.T, p model.Program, settings model.Settings, scope model.Scope, maxStates int) (lines []string) {
	t.Helper()
	opened, err := p.Open(settings)
	if err != nil {
		t.Fatal(err)
	}
	defer opened.Close()
	machine, _ := opened.NewMachine() // it starts nothing yet
	expander := machine.(model.Expander)
	start, err := expander.Start()
	seen := map[uint64]bool{}
	for queue := [][]uint32{start}; len(queue) > 0 && err == nil && maxStates > 0; queue = queue[1:] {
		maxStates--
		onward := model.Transitions{Look: func() bool {
			step, _ := json.Marshal(machine.Describe())
			lines = append(lines, string(step))
			return true
		}}
		err = expander.Expand(queue[0], scope, &onward)
		outcome, _ := machine.Outcome()
		lines = append(lines, fmt.Sprintf("%+v %v", *machine.State(), outcome))
		for move := range machine.State().Moves {
			lines = append(lines, machine.Actor(move))
		}
		for _, next := range onward.List {
			if lines = append(lines, fmt.Sprint("to ", next.To)); !seen[next.To] {
				seen[next.To], queue = true, append(queue, expander.Apply(nil, queue[0], onward.Delta(&next)))
			}
		}
	}
	if err != nil {
		t.Fatal(err)
	}
	return lines
}

// compareReuse wants the same states, ids and words whether or not each step is run. It returns how many were not.
func compareReuse(t *testing.T, p py.Program, settings model.Settings, maxStates int) int64 {
	t.Helper()
	scope := model.AllMoves
	if settings.Check {
		scope = model.ReducedMoves
	}
	var reused, none atomic.Int64
	want := transitions(t, py.Tuned{Program: p, Patience: time.Minute, RunsAll: true, Reused: &none}, settings, scope, maxStates)
	got := transitions(t, py.Tuned{Program: p, Patience: time.Minute, Reused: &reused}, settings, scope, maxStates)
	if none.Load() != 0 || len(want) < 3 {
		t.Fatalf("the plain search has reused %d steps, and has %d lines", none.Load(), len(want))
	}
	for i := range want {
		if i >= len(got) || got[i] != want[i] {
			t.Fatalf("%s, line %d:\ngot  %s\nwant %s", p.Path, i, got[min(i, len(got)-1):min(i+2, len(got))], want[i:min(i+2, len(want))])
		}
	}
	return reused.Load()
}

// What the tasks of a random program do between their waits. Each has `own` to itself, shares `pair` with the
// others and `mains` with main too, and may reach another task. Statements that bear on each other stand together.
var (
	touches = []string{
		"own += 1", "own += 1", "pass", "pair.append(me)", "own = len(pair)", "pair = []", "mains.count += me", "own = mains.count",
		"mains.box = [me]", "own = len(box := mains.box)", "del mains.box; mains.box = [0]", "box.append(me)", "box = None",
		"SHARED.append(me)", "own = len(SHARED)", "SHARED[:] = [pair]", "pair = SHARED[0] if SHARED and type(SHARED[0]) is list else pair",
		"own = int(other().done())", "other().cancel()", "own = other().cancelling()", "own = len(repr(other()))",
		"own = other().get_coro().cr_code.co_argcount if other().get_stack() else 0", "own = int(other()._fut_waiter is None)",
		"other().add_done_callback(note)", "own = other().remove_done_callback(note)", "own = len(asyncio.all_tasks())",
		"other().set_name('renamed')", "other().tag = me", "own = getattr(other(), 'tag', 0)", "other = asyncio.current_task",
		"mains.event.set()", "own = mains.members.add(me * 8) or 0", "mains.members.discard(8)", "own = int(weak() is None)", "held = None",
		"child = asyncio.create_task(leaf(0))", "own = random.randrange(2)", "asyncio.get_running_loop().call_soon(pair.append, 0)",
		"VARIABLE.set(me)", "print(me)",
	}
	pauses = []string{
		"await asyncio.sleep(0)", "await asyncio.sleep(0)", "await asyncio.sleep(0)", "await asyncio.sleep(0)", "await asyncio.sleep(1)",
		"own += await asyncio.create_task(leaf(me))", "await asyncio.gather(leaf(0), leaf(0))", "await mains.event.wait()",
		"async with mains.lock: await asyncio.sleep(0)", "await asyncio.wait([other()])", "await asyncio.wait_for(leaf(0), 1)",
	}
	startsAndEnds = []string{
		"tasks += map(asyncio.create_task, work)\n    for task in tasks: await task",
		"tasks += map(asyncio.create_task, work)\n    await asyncio.gather(*tasks, return_exceptions=True)",
		"tasks += map(asyncio.create_task, work)\n    work = None\n    await tasks[1]",
		"async with asyncio.TaskGroup() as group: tasks += map(group.create_task, work)",
	}
)

const sharingFile = `, contextvars, weakref
SHARED, BOX, VARIABLE = [], [0], contextvars.ContextVar("v")
class Thing: pass
def note(_): SHARED.append(0)
async def leaf(value): return value
def start(mains, tasks, *functions):
    pair, held, work = [], Thing(), []
    for i, function in enumerate(functions):
        given = dict(me=i + 1, mains=mains, pair=pair, box=mains.box, other=lambda i=i: tasks[i - 1], held=held, weak=weakref.ref(held))
        work.append(function(*map(given.get, function.__code__.co_varnames[:function.__code__.co_argcount])))
    return work
async def main():
    mains = Thing()
    mains.count, mains.box, mains.members, mains.event, mains.lock = 0, [], {0}, asyncio.Event(), asyncio.Lock()
    await globals()[f"program{random.randrange(%d)}"](mains, [])
    return mains.count
`

var givenToTask = regexp.MustCompile(`\b(me|mains|pair|box|other|held|weak)\b`)

// sharingSource draws a file of programs, of which a run picks one.
func sharingSource(seed uint64) string {
	const programs = 6
	random := rand.New(rand.NewPCG(seed, 0))
	pick := func(from []string) string { return from[random.IntN(len(from))] }
	source := fmt.Sprintf(sharingFile, programs)
	for number := range programs {
		// Few kinds of statement in one program make it likely that its tasks meet.
		first := random.IntN(len(touches) - 3)
		near := append([]string{"own += 1", pick(touches)}, touches[first:first+4]...)
		for me, shape := range [][][]string{{near, pauses, near, pauses[:1], near}, {near, pauses[:1], near, pauses[:1]}, {near}} {
			var statements []string
			for _, from := range shape {
				statements = append(statements, pick(from))
			}
			source += taskSource(number, me, statements...)
		}
		source += programSource(number, pick(startsAndEnds), random.Perm(3)[:2+number%2]...)
	}
	return source
}

// taskSource defines a task that is given only what it names.
func taskSource(program, task int, statements ...string) string {
	body := strings.Join(statements, "\n    ")
	names := slices.Compact(slices.Sorted(slices.Values(givenToTask.FindAllString(body, -1))))
	return fmt.Sprintf("async def task%d_%d(%s):\n    own = 0\n    %s\n    return own\n", program, task, strings.Join(names, ", "), body)
}

func programSource(program int, startAndEnd string, tasks ...int) string {
	source := fmt.Sprintf("async def program%d(mains, tasks):\n    work = start(mains, tasks", program)
	for _, task := range tasks {
		source += fmt.Sprintf(", task%d_%d", program, task)
	}
	return source + ")\n    " + startAndEnd + "\n"
}

// In each pair, what the first statement does depends on how far a task that makes the second has come.
func TestStepsThatDependOnAnotherTaskAreRunAgain(t *testing.T) {
	pairs := [][2]string{
		{"own = other().done() or other().get_stack()[0].f_lineno", "pass"},
		{"own = other().remove_done_callback(note)", "asyncio.current_task().add_done_callback(note)"},
		{"own = len(asyncio.all_tasks())", "await asyncio.create_task(leaf(0))"},
		{"own = getattr(other(), 'tag', 0)", "asyncio.current_task().tag = 1"},
		{"del mains.box; mains.box = [0]", "mine = mains.box"},
		{"globals()['BOX'] = [0]", "mine = BOX"},
		{"held = None; own = weak() is None", "held = None"},
		{"globals()['note'] = leaf", "mine = note"},
		{"asyncio.create_task(asyncio.sleep(0)); await asyncio.sleep(0); asyncio.create_task(asyncio.sleep(0))", "pass"},
	}
	source := fmt.Sprintf(sharingFile, len(pairs))
	for number, pair := range pairs {
		source += taskSource(number, 0, pauses[0], pair[0], pauses[0]) + taskSource(number, 1, pauses[0], pair[1], pauses[0], pauses[0])
		source += programSource(number, startsAndEnds[0], 0, 1)
	}
	onBothEnds(t, func(t *testing.T, python string) {
		if compareReuse(t, app(t, python, source), model.Settings{}, 1000) == 0 {
			t.Error("no step was reused")
		}
	})
}

func TestReusedStepsEqualThoseThatAreRun(t *testing.T) { testReuse(t, 1, 2) }

func TestManyReusedStepsEqualThoseThatAreRun(t *testing.T) {
	testenv.Slow(t)
	testReuse(t, 2, 40)
}

func testReuse(t *testing.T, first, end uint64) {
	testenv.Long(t)
	onBothEnds(t, func(t *testing.T, python string) {
		for seed := first; seed < end; seed++ {
			t.Run(fmt.Sprint(seed), func(t *testing.T) {
				settings := model.Settings{Check: seed%2 == 1, AnyTimers: seed%5 == 4}
				reused := compareReuse(t, app(t, python, sharingSource(seed)), settings, 600)
				if t.Logf("%d steps were reused", reused); reused == 0 {
					t.Fail()
				}
			})
		}
	})
}

func TestASubclassOfTaskMaySetAttributesFirst(t *testing.T) {
	t.Parallel()
	wantOutcomes(t, search(t, app(t, testenv.Need(t, "python3"), `
class Tagged(asyncio.Task):
    def __init__(self, coroutine): self.tag = 7; super().__init__(coroutine)
async def main(): await (task := Tagged(asyncio.sleep(0))); return task.tag`), explore.Options{}), "returned 7")
}

func TestMostStepsOfSeparateTasksAreReusedByAnyWorkers(t *testing.T) {
	t.Parallel()
	p := py.Program{Path: examples + "fib.py", Python: testenv.Need(t, "python3")}
	for _, workers := range []int{1, 3} {
		var reused atomic.Int64
		o := explore.Options{Workers: workers, Params: map[string]string{"n": "5"}}
		s := search(t, py.Tuned{Program: p, Patience: time.Minute, Reused: &reused}, o)
		if s.States != 3422 || s.Transitions != 14263 || reused.Load() < 10_000 {
			t.Errorf("%d workers: %d states, %d transitions, %d reused", workers, s.States, s.Transitions, reused.Load())
		}
	}
}

func TestServicesReusedStepsEqualThoseThatAreRun(t *testing.T) {
	t.Parallel()
	p := py.Program{Path: filepath.Join(examples, "tickets/tests/test_tickets.py") + "::test_one_seat", Python: testenv.ServicesPython(t)}
	for _, isCheck := range []bool{false, true} {
		if compareReuse(t, p, model.Settings{Check: isCheck, Clocked: true}, 1000) == 0 {
			t.Errorf("no step was reused, with Check %v", isCheck)
		}
	}
}
