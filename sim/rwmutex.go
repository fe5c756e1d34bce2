package sim

import "github.com/ravel/ravel/sim/internal/kernel"

// An RWMutex is Go's sync.RWMutex. A writer that waits for the readers to leave
// keeps new readers out, and those get the lock before the next writer does.
type RWMutex struct {
	state            Var[rwState]
	readers, writers queue
}

type rwState struct {
	readers list[TaskID]
	writer  TaskID // has the lock, or is next
	writing bool
}

func (s rwState) noWriter() bool { return s.writer == TaskID{} }

// Holders implements [kernel.Lock]. The writer that is next waits for the readers, and all others wait for the writer.
func (s rwState) Holders(waiter kernel.Ref) (holders []kernel.Ref) {
	if s.writing || s.writer.ref != waiter {
		return []kernel.Ref{s.writer.ref}
	}
	for _, reader := range s.readers.all() {
		holders = append(holders, reader.ref)
	}
	return holders
}

// NextWriter implements [kernel.SharedLock].
func (s rwState) NextWriter() kernel.Ref {
	if s.writing {
		return kernel.Ref{}
	}
	return s.writer.ref
}

func (s rwState) String() string {
	if s.writing {
		return "held by " + s.writer.String()
	}
	text := "free"
	if s.readers.Len() > 0 {
		text = "read by " + s.readers.join(", ")
	}
	if !s.noWriter() {
		text += "; " + s.writer.String() + " is next"
	}
	return text
}

// NewRWMutex makes a free lock. Traces show its holders as a Var of that name.
func NewRWMutex(in Scope, name string) RWMutex {
	return RWMutex{NewVar(in, name, rwState{}), newQueue(in, false), newQueue(in, false)}
}

// String returns the lock's name.
func (m RWMutex) String() string { return m.state.String() }

// RLock waits until no writer has the lock or is next, and takes it for reading.
func (m RWMutex) RLock(t *Task) {
	do(t, "read-lock "+m.String(), func() {
		for !m.read(t.s) && !m.wait(t, m.readers, "read lock ") {
			continue
		}
		noteIfTask(t, "read-locks %v", m)
	})
}

func (m RWMutex) read(s *Scheduler) bool {
	state := m.liveState(s)
	if state.noWriter() {
		state.readers = insertSorted(s, state.readers, s.newHolder(m.String()))
		m.state.Set(state)
	}
	return state.noWriter()
}

// RUnlock undoes one RLock. If there is none, the run fails.
func (m RWMutex) RUnlock(in Scope) {
	doShielded(in, "read-unlock "+m.String(), func(in Scope) {
		s := in.Scheduler()
		state := m.liveState(s)
		if state.readers.Len() == 0 {
			s.Failf("RUnlock of unlocked RWMutex %v", m)
		}
		i, _ := find(state.readers, s.CurrentTask())
		i = min(i, state.readers.Len()-1) // if the caller is no reader, it unlocks for one that is
		state.readers = state.readers.without(i, i+1)
		m.state.Set(state)
		if state.readers.Len() == 0 && !state.noWriter() {
			s.MakeRunnable(state.writer)
		}
		noteIfTask(in, "read-unlocks %v", m)
	})
}

// Lock waits until nobody has the lock, and takes it for writing.
func (m RWMutex) Lock(t *Task) {
	do(t, "lock "+m.String(), func() {
		me := t.s.newHolder(m.String())
		defer func() { // a cancelled writer gives up its turn
			if state := m.state.Get(); state.writer == me && !state.writing {
				m.endWriterTurn(t.s, state)
			}
		}()
		for !m.write(t.s, me) {
			m.wait(t, m.writers, "lock ")
		}
		noteIfTask(t, "locks %v", m)
	})
}

// write makes the task next if nobody is, and then takes the lock if no reader has it.
func (m RWMutex) write(s *Scheduler, me TaskID) bool {
	state := m.liveState(s)
	if state.writing || !state.noWriter() && state.writer != me {
		return false
	}
	state.writer, state.writing = me, state.readers.Len() == 0
	m.state.Set(state)
	return state.writing
}

// Unlock undoes Lock. If no writer has the lock, the run fails.
func (m RWMutex) Unlock(in Scope) {
	doShielded(in, "unlock "+m.String(), func(in Scope) {
		state := m.state.Get()
		if !state.writing {
			in.Scheduler().Failf("Unlock of unlocked RWMutex %v", m)
		}
		m.endWriterTurn(in.Scheduler(), state)
		noteIfTask(in, "unlocks %v", m)
	})
}

// endWriterTurn ends a writer's turn, and hands the lock to the readers that it kept out.
func (m RWMutex) endWriterTurn(s *Scheduler, state rwState) {
	state.writer, state.writing = TaskID{}, false
	for _, reader := range m.readers.wake(s, everyone) {
		state.readers = insertSorted(s, state.readers, reader.task)
	}
	m.state.Set(state)
	m.writers.wake(s, everyone)
}

// liveState returns the state, after it has ended the turn of a writer that was killed while it was next.
func (m RWMutex) liveState(s *Scheduler) rwState {
	if state := m.state.Get(); !state.noWriter() && !state.writing && s.engine.Done(state.writer.ref) {
		m.endWriterTurn(s, state)
	}
	return m.state.Get()
}

// wait also ends when the writer does, because a writer that is killed runs no code to wake the others.
func (m RWMutex) wait(t *Task, q queue, what string) (woken bool) {
	var watched []kernel.Ref
	if writer := m.state.Get().writer; writer != t.s.CurrentTask() && !t.s.engine.Done(writer.ref) {
		watched = append(watched, writer.ref)
	}
	return q.waitForLock(t, what+m.String(), m.state.ref, watched...)
}
