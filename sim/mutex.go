package sim

import "github.com/ravel/ravel/sim/internal/kernel"

// A Mutex is Go's sync.Mutex. As in Go, it is not re-entrant, any task may unlock
// it, and it promises no fairness: a newcomer may get in ahead of those that wait.
type Mutex struct {
	state   Var[mutexState]
	waiters queue
}

type mutexState struct{ holder TaskID }

func (m mutexState) free() bool { return m.holder == TaskID{} }

// Holders implements [kernel.Lock].
func (m mutexState) Holders(kernel.Ref) []kernel.Ref { return []kernel.Ref{m.holder.ref} }

func (m mutexState) String() string {
	if m.free() {
		return "free"
	}
	return "held by " + m.holder.String()
}

// NewMutex makes a free lock. Traces show its holder as a Var of that name.
func NewMutex(in Scope, name string) Mutex {
	return Mutex{NewVar(in, name, mutexState{}), newQueue(in, false)}
}

// String returns the lock's name.
func (m Mutex) String() string { return m.state.String() }

// Lock waits until the lock is free, and takes it.
func (m Mutex) Lock(t *Task) { do(t, "lock "+m.String(), func() { m.lock(t) }) }

func (m Mutex) lock(t *Task) {
	for !m.take(t) {
		// The waiters are a set, so tasks join and leave it in any order to the same effect.
		t.s.engine.Eager(func() {
			t.s.engine.Feeding(func() { m.waiters.waitForLock(t, "lock "+m.String(), m.state.ref) })
		})
	}
}

func (m Mutex) take(t *Task) bool {
	free := m.state.Get().free()
	if free {
		m.state.Set(mutexState{t.s.newHolder(m.String())})
		noteIfTask(t, "locks %v", m)
	}
	return free
}

// newHolder returns the task that takes a lock. A rule or handler is none, though Atomically gives it a *Task.
func (s *Scheduler) newHolder(lock string) TaskID {
	task := s.CurrentTask()
	if task == (TaskID{}) {
		s.engine.Misuse("locks " + lock + ", but only a task can hold a lock")
	}
	return task
}

// TryLock takes the lock if it is free, and reports whether it was.
func (m Mutex) TryLock(t *Task) bool {
	return try(t, "lock "+m.String(), func(Scope) bool { return m.take(t) })
}

// Unlock frees the lock. If it is free already, the run fails.
func (m Mutex) Unlock(in Scope) { doShielded(in, "unlock "+m.String(), m.unlock) }

// unlock wakes every waiter, as one alone could be killed before it takes the lock.
func (m Mutex) unlock(in Scope) {
	if m.state.Get().free() {
		in.Scheduler().Failf("unlock of unlocked mutex %v", m)
	}
	m.state.Set(mutexState{})
	in.Scheduler().engine.Feeding(func() { m.waiters.wake(in.Scheduler(), everyone) })
	noteIfTask(in, "unlocks %v", m)
}
