// Package narrate puts the runs of a Go program into the user's terms: goroutines by
// their functions, objects by the expressions at the calls, and lines of the user's code.
package narrate

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/ravel/ravel/internal/lang/golang/guest/hook"
	"github.com/ravel/ravel/internal/lang/golang/guest/wire"
	"github.com/ravel/ravel/internal/lang/golang/host/process"
	"github.com/ravel/ravel/internal/model"
	"github.com/ravel/ravel/internal/planned"
	"github.com/ravel/ravel/internal/text"
)

// A Narrator words one run. It is quickest when asked for steps in order.
type Narrator struct {
	sources  *Sources
	program  Program
	run      *process.Run
	places   []string
	names    []string
	handlers map[handling]string

	traffic []traffic // of messages, by step

	// The state after a step.
	step    int32
	waiting []int             // for each task, the index of its current wait in the run's Waits
	next    int               // the first of Waits that has not begun
	holders map[int32][]int32 // for each lock, the tasks that hold it
	writers map[int32]int32   // by RWMutex, the task that waits for its readers
}

// A Program is what a narrator must know beyond a run.
type Program struct {
	Root     string // the name of the first task
	Test     bool
	Standard string // the folder of the standard library
	Module   string // the folder of the user's code

	VariedStart time.Time // of the clock, if that is not the usual one
}

// New returns a narrator for a run.
func New(sources *Sources, program Program, run *process.Run) *Narrator {
	return &Narrator{sources: sources, program: program, run: run, step: -1}
}

// Place returns a task's place in the spawn tree.
func (n *Narrator) Place(task int32) string {
	for len(n.places) <= int(task) {
		switch t := n.run.Tasks[len(n.places)]; {
		case len(n.places) == 0:
			n.places = append(n.places, model.ClockPlace)
		case t.Parent == 0:
			n.places = append(n.places, strconv.Itoa(int(t.Child)))
		default:
			n.places = append(n.places, n.places[t.Parent]+"."+strconv.Itoa(int(t.Child)))
		}
	}
	return n.places[task]
}

// name returns a task's name. It depends only on the task's ancestors and elder
// siblings, so it is the same in every schedule, unless a library has started the task.
func (n *Narrator) name(task int32) string {
	if n.names == nil {
		n.nameAll()
	}
	if t := &n.run.Tasks[task]; t.Handler {
		return n.handlerName(task, n.currentHandler(task))
	}
	return n.names[task]
}

func (n *Narrator) nameAll() {
	type family struct {
		parent int32
		name   string
	}
	n.names = []string{"clock", n.program.Root}
	count, numbers := map[family]int{}, []string{"", ""}
	for _, t := range n.run.Tasks[min(2, len(n.run.Tasks)):] {
		name := n.functionOf(&t)
		count[family{t.Parent, name}]++
		number := strings.TrimPrefix(numbers[t.Parent]+"."+strconv.Itoa(count[family{t.Parent, name}]), ".")
		numbers = append(numbers, number)
		eldest := !slices.ContainsFunc(strings.Split(number, "."), func(n string) bool { return n != "1" })
		if t.Library != 0 { // its place depends on the library's connections, which tell a reader nothing
			count[family{-1, name}]++
			number = strconv.Itoa(count[family{-1, name}])
			eldest = number == "1"
		}
		if t.Label.From == t.Label.To && (!eldest || strings.HasPrefix(n.names[t.Parent]+"#", name+"#")) {
			name += "#" + number
		}
		n.names = append(n.names, name)
	}
}

// functionOf names what a task runs. A library's closure, such as a context's cancel
// function, goes by what the user's go statement calls it.
func (n *Narrator) functionOf(t *wire.Task) string {
	at, origin := &n.run.Sites[t.Function], &n.run.Sites[t.Site]
	name := FunctionName(at.Function)
	if n.own(at) {
		name = localName(at.Function)
	} else if strings.HasPrefix(at.Function, deadlineFunction) {
		name = "deadline"
	}
	if closureEnd.MatchString(name) && origin.Direct && (!n.own(at) || strings.Contains(name, "gowrap")) {
		name = cmp.Or(show(n.sources.file(origin.File).started[origin.Line]), name)
	}
	return cmp.Or(n.run.String(t.Label), n.libraryName(t), name, "goroutine")
}

// seek moves to the state after a step.
func (n *Narrator) seek(step int32) {
	if n.step > step || n.waiting == nil {
		n.step, n.next, n.waiting = -1, 0, make([]int, len(n.run.Tasks))
		n.holders, n.writers = map[int32][]int32{}, map[int32]int32{}
	}
	for n.step < step {
		if n.step++; n.step > 0 && n.run.Steps[n.step].Task != 0 && !n.run.Effects[n.step].NoOp {
			n.trackLocks(n.run.Steps[n.step].Task)
		}
		for ; n.next < len(n.run.Waits) && n.run.Waits[n.next].Since <= n.step; n.next++ {
			n.waiting[n.run.Waits[n.next].Task] = n.next
		}
	}
}

func (n *Narrator) trackLocks(task int32) {
	c := n.call(task)
	if c.Trusted { // the record does not show the library's other operations
		return
	}
	switch c.Op {
	case hook.WriteAsk:
		n.writers[c.Object] = task
	case hook.WriteLock:
		delete(n.writers, c.Object)
		fallthrough
	case hook.Lock, hook.TryLock, hook.ReadLock, hook.TryReadLock, hook.TryWriteLock, hook.Once:
		n.holders[c.Object] = append(n.holders[c.Object], task)
	case hook.Unlock, hook.ReadUnlock, hook.WriteUnlock:
		if held := n.holders[c.Object]; len(held) > 0 {
			at := max(slices.Index(held, task), 0)
			n.holders[c.Object] = slices.Delete(held, at, at+1)
		}
	}
}

// A standing is what a task can do in a state. Equal standings have equal words.
type standing struct {
	status   model.Status
	wait     int
	blockers string
	endsSoon bool // in the steps that were dropped from the end of the run
}

// blockers returns who keeps a task from the lock that it waits for.
func (n *Narrator) blockers(task int32) (tasks []int32, ahead bool) {
	c := n.call(task)
	if writer := n.writers[c.Object]; writer != 0 && (c.Op == hook.ReadLock || c.Op == hook.WriteAsk) {
		return []int32{writer}, true
	}
	if c.Op == hook.Lock || c.Op == hook.Once || c.Op >= hook.ReadLock && c.Op <= hook.WriteLock {
		tasks = slices.Clone(n.holders[c.Object])
	}
	slices.SortFunc(tasks, func(a, b int32) int { return model.ComparePlaces(n.Place(a), n.Place(b)) })
	return slices.Compact(tasks), false
}

// standings returns the standing of each task after a step. A task that is not yet born has none.
func (n *Narrator) standings(step int32) []standing {
	all := make([]standing, len(n.run.Tasks))
	if step < 0 {
		return all
	}
	n.seek(step)
	last := int(step) == len(n.run.Steps)-1
	for _, o := range planned.In(n.run.Options, n.run.Steps[step].Options) {
		if !last || n.run.End != wire.Stalled && n.run.End != wire.Lingered {
			all[o.Task].status, all[o.Partner].status = model.Runnable, model.Runnable
		}
	}
	for i, t := range n.run.Tasks {
		switch task := int32(i); {
		case i == 0 || t.Born > step:
			all[i] = standing{}
		case t.Ended != 0 && t.Ended <= step:
			all[i] = standing{status: model.Done}
		case all[i].status != model.Runnable:
			all[i] = standing{status: model.Blocked, wait: n.waiting[i], endsSoon: last && t.EndsLater}
			if blockers, ahead := n.blockers(task); len(blockers) > 0 {
				all[i].blockers = fmt.Sprint(blockers, ahead)
			}
		}
	}
	return all
}

// Step describes a step. The caller fills in its picks.
func (n *Narrator) Step(step int32) model.Step {
	s := model.Step{Kind: model.SetupActor, Name: "setup"}
	before := n.standings(step - 1)
	if step > 0 {
		s = n.action(step)
		s.Messages = n.messages(step)
	}
	var events []string
	for i, now := range n.standings(step) {
		if task := int32(i); now != before[i] {
			s.Tasks = append(s.Tasks, n.task(task, now, before[i].status == ""))
			if before[i].status == "" && step > 0 && n.run.Tasks[task].Library == 0 {
				events = append(events, "starts "+n.name(task))
			}
		}
	}
	if actor := n.run.Steps[step].Task; step > 0 && n.run.Tasks[actor].Ended == step && !n.unseen(actor) {
		events = append(events, "ends")
	}
	const most = 4
	if len(events) > most {
		events = slices.Replace(events, most-2, len(events)-1, fmt.Sprintf("starts %d more", len(events)-most+1))
	}
	s.Text = strings.Join(slices.Insert(events, 0, s.Text), ", ")
	s.Output = n.written(step)
	for _, note := range n.notes(step) {
		if caveat := Caveat(note.Kind, Where(&n.run.Sites[note.Site])); caveat != "" {
			s.Caveat = caveat
		}
	}
	if int(step) == len(n.run.Steps)-1 {
		s.Traceback, s.Excuse = n.traceback(), n.excuse()
		n.endFailedTasks(&s, step)
	}
	return s
}

// action words what a step does. The narrator is at the state before it.
func (n *Narrator) action(step int32) model.Step {
	taken, before := &n.run.Steps[step], &n.run.Steps[step-1]
	s := model.Step{Kind: model.TaskActor, Name: n.name(taken.Task), Choice: model.Choice{Actor: n.Place(taken.Task)}}
	if taken.Task == 0 {
		return n.clockStep(step, s)
	}
	o, c, effect := planned.In(n.run.Options, before.Options)[taken.Taken], n.call(taken.Task), n.run.Effects[step]
	s.Text, s.Where = n.does(c, o.Case, effect.NoOp), Where(&c.at)
	if c.Library != 0 {
		n.describeLibraryStep(&s, step, c)
	}
	switch {
	case c.Trusted, c.Library != 0 && c.Enters:
		return s
	case c.Op == hook.Print:
		s.Text += " " + strconv.Quote(text.Clip(strings.TrimSuffix(n.run.String(effect.Output), "\n"), longestOutput))
	case o.Partner != 0 && o.Case < c.Sends:
		s.Text += " to " + n.name(o.Partner)
	case o.Partner != 0:
		s.Text += " what " + n.name(o.Partner) + " sends"
	}
	if woken := n.woken(step, o); len(woken) == 1 {
		s.Text += ", wakes " + n.name(woken[0])
	} else if len(woken) > 1 {
		s.Text += ", wakes " + text.Count(len(woken), "goroutine")
	}
	s.Text += n.firstReading(step)
	if !n.failsInStall(step) {
		s.Text += draws(planned.In(n.run.Picks, taken.Picks))
	}
	for _, note := range n.notes(step) {
		if words := deviation(note.Kind, Where(&n.run.Sites[note.Site])); words != "" {
			s.Text += ", " + words
		}
	}
	return s
}

// draws lists the first random numbers that a step has drawn, and counts the rest.
func draws(picks []planned.Pick) (words string) {
	const listed = 8
	count := 0
	for _, p := range picks {
		if p.Fault && p.Value == 1 {
			break // the next pick says how the step deviates, and is no draw
		}
		if p.Fault || p.Wide {
			continue
		}
		if count++; count <= listed {
			words += fmt.Sprintf(", draws %d", p.Value)
		}
	}
	if count > listed {
		words += ", draws " + text.Count(count-listed, "more number")
	}
	return words
}

// notes returns the notes of one step.
func (n *Narrator) notes(step int32) []wire.Note {
	first := func(step int32) int {
		at, _ := slices.BinarySearchFunc(n.run.Notes, step, func(note wire.Note, step int32) int { return cmp.Compare(note.Step, step) })
		return at
	}
	return n.run.Notes[first(step):first(step+1)]
}

// woken returns the tasks that a step moves on by closing their channel, and which take no step of their own for that.
func (n *Narrator) woken(step int32, o planned.Option) (tasks []int32) {
	if op := n.call(o.Task).Op; op != hook.Close && op != hook.Cancel {
		return nil
	}
	for _, w := range n.run.Waits {
		if w.Until == step && w.Task != o.Task && n.run.Calls[n.waiting[w.Task]].Cases > 0 {
			tasks = append(tasks, w.Task)
		}
	}
	return tasks
}

const longestOutput = 60

func (n *Narrator) task(task int32, now standing, born bool) model.Task {
	t := model.Task{Place: n.Place(task), Name: n.name(task), Status: now.status, Born: born, Daemon: n.run.Tasks[task].Daemon}
	if n.unseen(task) {
		t.Library = shortName(n.run.Tasks[task].Library)
	}
	if now.status != model.Blocked {
		return t
	}
	c := n.call(task)
	t.Detail, t.Where = n.waits(c), Where(&c.at)
	t.Idle = n.run.Tasks[task].Library != 0 && !c.InUserCode
	if t.Idle {
		t.Daemon, t.Library = true, shortName(n.run.Tasks[task].Library)
	}
	t.Idle = t.Idle || now.endsSoon
	if n.moves(task) {
		t.Detail = "keeps going round a loop"
		return t
	}
	blockers, ahead := n.blockers(task)
	var names []string
	for _, blocker := range blockers {
		t.Holders, names = append(t.Holders, n.Place(blocker)), append(names, n.name(blocker))
		if ended := n.run.Tasks[blocker].Ended; blocker == task {
			names[len(names)-1] = "itself"
		} else if ended != 0 && ended <= n.step {
			names[len(names)-1] += ", which has ended"
		}
	}
	switch {
	case ahead:
		t.Detail += ", behind the writer " + names[0]
	case len(names) > 0:
		t.Detail += ", held by " + strings.Join(names, " and ")
	}
	return t
}

func (n *Narrator) moves(task int32) bool {
	return slices.ContainsFunc(planned.In(n.run.Options, n.run.Steps[n.step].Options), func(o planned.Option) bool {
		return o.Task == task || o.Partner == task
	})
}
