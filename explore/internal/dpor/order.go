package dpor

import (
	"slices"
	"sort"

	"github.com/ravel/ravel/internal/planned"
)

// order is the happens-before order of a run, with its steps listed by task and by object.
type order struct {
	run    *planned.Run
	tasks  int
	clocks []int32 // for each step and task, the task's last step that must come before it
	latest []int32 // for each step, the last that it directly depends on

	waits    [][]wait // by task
	byTask   [][]at
	accesses [][]access      // by object
	wants    [][]want        // by object, in the order in which the waits began
	ended    []*planned.Wait // for each step, the one wait that it ended, or nil if it ended several
}

// at is a step's number, as part of something that is listed in the order of steps.
type at struct{ step int32 }

func (a at) number() int32 { return a.step }

type access struct {
	at
	planned.Access
}

type wait struct {
	at
	*planned.Wait
}

type want struct {
	at
	kind planned.Kinds
}

// firstFrom returns the index of the first item whose step is not before the given one.
func firstFrom[T interface{ number() int32 }](list []T, step int32) int {
	return sort.Search(len(list), func(i int) bool { return list[i].number() >= step })
}

func zeroed[T any](list []T, n int) []T {
	list = slices.Grow(list[:0], n)[:n]
	clear(list)
	return list
}

func emptied[T any](lists [][]T, n int) [][]T {
	lists = slices.Grow(lists[:0], n)[:n]
	for i := range lists {
		lists[i] = lists[i][:0]
	}
	return lists
}

func (o *order) index(run *planned.Run) {
	o.run, o.tasks = run, 1
	objects := 0
	for _, w := range run.Waits {
		o.tasks = max(o.tasks, int(w.Task)+1)
	}
	for _, w := range run.Wants {
		objects = max(objects, int(w.Object)+1)
	}
	for _, a := range run.Accesses {
		objects = max(objects, int(a.Object)+1)
	}
	o.byTask, o.accesses, o.wants = emptied(o.byTask, o.tasks), emptied(o.accesses, objects), emptied(o.wants, objects)
	o.waits = emptied(o.waits, o.tasks)
	o.indexSteps()
	o.ended = zeroed(o.ended, len(run.Steps))
	ends := make([]int, len(run.Steps))
	for i, w := range run.Waits {
		ends[w.Until]++
		if ends[w.Until] == 1 {
			o.ended[w.Until] = &run.Waits[i]
		} else {
			o.ended[w.Until] = nil
		}
		o.waits[w.Task] = append(o.waits[w.Task], wait{at{w.Since}, &run.Waits[i]})
		for _, wanted := range planned.In(run.Wants, w.Wants) {
			o.wants[wanted.Object] = append(o.wants[wanted.Object], want{at{w.Since}, wanted.Kind})
		}
	}
}

func (o *order) indexSteps() {
	steps := o.run.Steps
	o.clocks, o.latest = zeroed(o.clocks, len(steps)*o.tasks), zeroed(o.latest, len(steps))
	for i := int32(1); int(i) < len(steps); i++ {
		s, clock := &steps[i], o.clock(i)
		for _, earlier := range planned.In(o.run.After, s.After) {
			o.latest[i] = max(o.latest[i], earlier)
			for task, step := range o.clock(earlier) {
				clock[task] = max(clock[task], step)
			}
		}
		clock[s.Task] = i
		if s.Barrier {
			o.latest[i] = i - 1
			for task := range clock {
				clock[task] = i
			}
		}
		o.byTask[s.Task] = append(o.byTask[s.Task], at{i})
		for _, a := range planned.In(o.run.Accesses, s.Accesses) {
			o.accesses[a.Object] = append(o.accesses[a.Object], access{at{i}, a})
		}
	}
}

func (o *order) clock(step int32) []int32 { return o.clocks[int(step)*o.tasks:][:o.tasks] }

// before reports whether step a is step b, or must come before it.
func (o *order) before(a, b int32) bool {
	return o.clocks[int(b)*o.tasks+int(o.run.Steps[a].Task)] >= a
}

// nextStep returns a task's first step from the given one on, or 0.
func (o *order) nextStep(task, from int32) int32 {
	if i := firstFrom(o.byTask[task], from); i < len(o.byTask[task]) {
		return o.byTask[task][i].step
	}
	return 0
}

// waitAt returns what a task was waiting to do just before a step.
func (o *order) waitAt(task, step int32) *planned.Wait {
	return o.waits[task][firstFrom(o.waits[task], step)-1].Wait
}

// optionsAt returns the options of which a step took one.
func (o *order) optionsAt(step int32) []planned.Option {
	return planned.In(o.run.Options, o.run.Steps[step-1].Options)
}

// until returns the step that ended a wait, or else the number after the last.
func (o *order) until(w *planned.Wait) int32 {
	if w.Until == 0 {
		return int32(len(o.run.Steps))
	}
	return w.Until
}
