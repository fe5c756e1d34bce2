package sim

import (
	"github.com/ravel/ravel/internal/text"
	"github.com/ravel/ravel/sim/internal/kernel"
)

// Join ends the step, and blocks until a task is done, whether it returns or is
// cancelled or killed.
func (t *Task) Join(id TaskID) { t.join(id, "", kernel.Forever) }

func (t *Task) join(id TaskID, limit string, ticks int64) {
	t.s.engine.Wait(kernel.Wait{Call: "Join", Verb: "awaits", Noun: id.String() + limit, Tasks: []kernel.Ref{id.ref}, Ticks: ticks})
}

// Timeout runs body as a new task, and cancels that if it takes more than so many
// ticks, or if the caller is cancelled. It waits for the task's clean-up, and
// reports whether it returned: one that got its result too late to be stopped has.
func Timeout[T any](t *Task, name string, ticks int64, body func(*Task) T) (result T, ok bool) {
	task, ticks := Start(t, name, body).task, max(ticks, 0)
	defer func() {
		if !t.s.engine.Done(task.ref) {
			t.s.Cancel(task)
			t.Shield(func() { t.Join(task) })
		}
		value, returned := t.s.engine.Result(task.ref)
		result, ok = as[T](value), returned
	}()
	t.join(task, " for up to "+text.Count(ticks, "tick"), ticks)
	return result, ok
}

// A Group is a set of tasks that end together, as in Go's errgroup. The first to
// return an error cancels the rest.
type Group struct {
	name  string
	state Var[groupState]
}

type groupState struct {
	members   list[TaskID] // less those that Wait has seen end
	err       error
	cancelled bool
}

// NewGroup makes an empty group.
func NewGroup(in Scope, name string) Group { return Group{name, NewVar(in, "", groupState{})} }

// String returns the group's name.
func (g Group) String() string { return g.name }

// Go spawns a member, and does not end the step. In a group that has been
// cancelled, it never runs.
func (g Group) Go(in Scope, name string, body func(*Task) error) {
	s := in.Scheduler()
	member := s.Spawn(name, func(t *Task) {
		if err := body(t); err != nil {
			g.cancel(t.s, err)
		}
	})
	g.change(s, func(state *groupState) {
		state.members = including(s, state.members, member)
		if state.cancelled {
			s.Cancel(member)
		}
	})
}

// Cancel cancels every member. It does not end the step.
func (g Group) Cancel(in Scope) { g.cancel(in.Scheduler(), nil) }

func (g Group) cancel(s *Scheduler, cause error) {
	g.change(s, func(state *groupState) {
		if state.err == nil {
			state.err = cause
		}
		if state.cancelled {
			return
		}
		state.cancelled = true
		for _, member := range state.members.all() {
			if ending := cause != nil && member == s.CurrentTask(); !ending && !s.engine.Done(member.ref) {
				s.Cancel(member)
			}
		}
	})
}

func (g Group) change(s *Scheduler, change func(*groupState)) {
	Abstract(s, func() bool {
		state := g.state.Get()
		change(&state)
		g.state.Set(state)
		return true
	})
}

// Wait waits until every member is done, and returns the first error. If the
// caller is cancelled, so are the members, and it still waits for them.
func (g Group) Wait(t *Task) error {
	joined := false
	defer func() {
		if !joined {
			g.Cancel(t)
			_ = Abstract(t, func() error { return g.join(t) })
		}
	}()
	err := call(t, "wait for "+g.name, func() error { return g.join(t) })
	joined = true
	return err
}

func (g Group) join(t *Task) error {
	for {
		state := g.state.Get()
		for state.members.Len() > 0 && t.s.engine.Done(state.members.at(0).ref) {
			state.members = state.members.without(0, 1)
		}
		if g.state.Set(state); state.members.Len() == 0 {
			return state.err
		}
		t.s.engine.Forget()
		t.Join(state.members.at(0))
	}
}
