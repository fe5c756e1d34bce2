package sim

import (
	"slices"

	"github.com/ravel/ravel/sim/internal/value"
)

// A channel is a Chan without its type.
type channel struct {
	capacity int
	buffer   Var[buffer]
	parties  Var[[]party]
}

func (c channel) String() string { return c.buffer.String() }

type buffer struct {
	values []any
	closed bool
}

func (b buffer) String() string {
	switch {
	case b.closed && len(b.values) == 0:
		return "closed"
	case b.closed:
		return value.Sprintf("%v, closed", b.values)
	}
	return value.Sprintf("%v", b.values)
}

// A party is one case of a task that waits on a channel. Whoever serves it
// leaves the result there, for the task to collect when it resumes.
type party struct {
	task    TaskID
	sending bool
	served  bool
	taken
}

// waits is false once anything has woken the task, or killed it.
func (p party) waits(s *Scheduler, sending bool) bool {
	return p.sending == sending && !p.served && s.engine.Suspended(p.task.ref)
}

// serve wakes the first sender or receiver, and swaps a result for what it offered.
func (c channel) serve(s *Scheduler, sending bool, result taken) (offered any, found bool) {
	parties := c.parties.Get()
	i := slices.IndexFunc(parties, func(p party) bool { return p.waits(s, sending) })
	if i < 0 {
		return nil, false
	}
	p := &parties[i]
	offered, result.index = p.value, p.index
	p.served, p.taken = true, result
	s.MakeRunnable(p.task)
	c.parties.Set(parties)
	return offered, true
}

func (c channel) close(s *Scheduler) {
	b := c.buffer.Get()
	if b.closed {
		panic("close of closed channel " + c.String())
	}
	c.buffer.Set(buffer{b.values, true})
	for _, sending := range []bool{false, true} {
		for found := true; found; {
			_, found = c.serve(s, sending, taken{closed: true})
		}
	}
}

// An end is the source of a send or a receive.
type end struct {
	channel
	sending bool
	value   any
}

func (e end) ready(s *Scheduler) bool {
	b := e.buffer.Get()
	if b.closed || e.sending && len(b.values) < e.capacity || !e.sending && len(b.values) > 0 {
		return true
	}
	return slices.ContainsFunc(e.parties.Get(), func(p party) bool { return p.waits(s, !e.sending) })
}

func (e end) take(s *Scheduler) taken {
	b := e.buffer.Get()
	switch {
	case b.closed && (e.sending || len(b.values) == 0):
		return taken{closed: true}
	case e.sending:
		if _, found := e.serve(s, false, taken{value: e.value}); !found {
			e.buffer.Set(buffer{values: append(b.values, e.value)})
		}
		return taken{}
	}
	if offered, found := e.serve(s, true, taken{}); found {
		b.values = append(b.values, offered)
	}
	first := b.values[0]
	e.buffer.Set(buffer{without(b.values, 0), b.closed})
	return taken{value: first}
}

// join first drops the parties of tasks that were killed while they waited.
// Those of tasks that were woken in another way go with them, a little early.
func (e end) join(s *Scheduler, index int) {
	me := s.CurrentTask()
	parties := slices.DeleteFunc(e.parties.Get(), func(p party) bool {
		return p.task != me && !p.served && !p.waits(s, p.sending)
	})
	e.parties.Set(append(parties, party{task: me, sending: e.sending, taken: taken{index: index, value: e.value}}))
}

func (e end) leave(s *Scheduler, index int) (taken, bool) {
	parties, me := e.parties.Get(), s.CurrentTask()
	i := slices.IndexFunc(parties, func(p party) bool { return p.task == me && p.index == index })
	if i < 0 {
		return taken{}, false
	}
	mine := parties[i]
	e.parties.Set(without(parties, i))
	return mine.taken, mine.served
}

func (e end) report(in Scope, got taken) {
	switch {
	case e.sending && got.closed:
		panic("send on closed channel " + e.String())
	case e.sending:
		tell(in, "sends %v on %v", e.value, e.String())
	case got.closed:
		tell(in, "finds %v closed", e.String())
	default:
		tell(in, "receives %v from %v", got.value, e.String())
	}
}
