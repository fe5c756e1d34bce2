package narrate

import (
	"slices"

	"github.com/ravel/ravel/internal/lang/golang/guest/hook"
	"github.com/ravel/ravel/internal/model"
	"github.com/ravel/ravel/internal/planned"
)

// A message is a value that was sent on a channel, or one write to a connection or pipe.
type message struct {
	sender, receiver int32
	wait, kase       int32 // that sent it
	sentAt           int32
	unread           int32 // its bytes, or 1 for a value
	hidden           bool  // it was sent on one of a library's own channels

	sentAs, receivedAs string // the keys of its carrier at those times
}

// A carrier is a channel, or one direction of a connection or pipe.
type carrier struct {
	object  int32
	waiting []*message // oldest first
	shown   int        // how many of those are not hidden
	closed  bool

	key          string // see messagekeys.go
	keyByHistory string
}

// traffic is what one step does with the messages that are not hidden.
type traffic struct {
	sent, received []*message
	rekeyed        []model.Message
}

// A messageLog follows the messages of a run.
type messageLog struct {
	*Narrator
	step     int32
	now      *traffic // of that step
	carriers map[int32]*carrier
	holding  []*carrier    // those that have a key, or are about to get one
	opened   map[int32]int // by task, on how many carriers it was the first to send
}

// followMessages returns the traffic of each step.
func (n *Narrator) followMessages() []traffic {
	type ending struct{ task, step int32 }
	waits := map[ending]int32{}
	for i, w := range n.run.Waits {
		waits[ending{w.Task, w.Until}] = int32(i)
	}
	all := make([]traffic, len(n.run.Steps))
	l := messageLog{Narrator: n, carriers: map[int32]*carrier{}, opened: map[int32]int{}}
	for l.step = 1; int(l.step) < len(all); l.step++ {
		l.now = &all[l.step]
		o := planned.In(n.run.Options, n.run.Steps[l.step-1].Options)[n.run.Steps[l.step].Taken]
		if wait, found := waits[ending{o.Task, l.step}]; found {
			ends := []waitEnd{{wait, o.Case}}
			if partner, found := waits[ending{o.Partner, l.step}]; found {
				ends = append(ends, waitEnd{partner, o.PartnerCase})
			}
			l.follow(ends)
		}
		l.assignKeys()
	}
	return all
}

// A waitEnd is the case by which a wait has ended.
type waitEnd struct{ wait, kase int32 }

func (n *Narrator) callOf(wait int32) call {
	return call{Call: &n.run.Calls[wait], at: n.run.Sites[n.run.Calls[wait].Site]}
}

// follow takes in the operation of the step's task, and that of its partner if it has one.
func (l *messageLog) follow(ends []waitEnd) {
	own := ends[0]
	switch c := l.callOf(own.wait); {
	case c.Trusted:
		l.followLibrary(l.run.Waits[own.wait].Task)
	case c.Op == hook.Close:
		l.carrierOf(c.Object).closed = true
	case c.Op == hook.IO:
		l.followStream(own.wait)
	case isChannelOperation(c) && own.kase != planned.NoCase:
		l.followChannel(ends)
	}
}

// followChannel takes the send of a step before its receipt, so a value that is handed over passes through the queue.
func (l *messageLog) followChannel(ends []waitEnd) {
	sends := func(e waitEnd) bool { return e.kase < l.run.Calls[e.wait].Sends }
	if !sends(ends[0]) {
		slices.Reverse(ends)
	}
	for _, e := range ends {
		switch channel := l.carrierOfCase(e); {
		case channel == nil:
		case sends(e) && !channel.closed:
			l.send(channel, &message{wait: e.wait, kase: e.kase, unread: 1, hidden: !l.callOf(e.wait).at.Direct})
		case !sends(e) && !l.run.Effects[l.step].TakesOlder:
			l.receive(channel, l.run.Waits[e.wait].Task, 1)
		}
	}
}

func (l *messageLog) followStream(wait int32) {
	c, stream := &l.run.Calls[wait], l.carrierOfCase(waitEnd{wait, 0})
	switch kind := hook.IOKind(c.Amount) &^ hook.IOOnPipe; {
	case stream == nil || c.Size == 0:
	case kind == hook.IOWrite:
		l.send(stream, &message{wait: wait, unread: c.Size})
	case kind == hook.IORead:
		l.receive(stream, l.run.Waits[wait].Task, c.Size)
	}
}

// followLibrary lets a trusted library read all of each stream that it touches, as the record has none of its reads.
func (l *messageLog) followLibrary(task int32) {
	for _, access := range planned.In(l.run.Accesses, l.run.Steps[l.step].Accesses) {
		c := l.carriers[access.Object]
		if c == nil || access.Mode != planned.Write {
			continue
		}
		for len(c.waiting) > 0 && l.run.Calls[c.waiting[0].wait].Op == hook.IO {
			l.receive(c, task, c.waiting[0].unread)
		}
	}
}

// carrierOfCase returns the first object that a case depends on, or nil if there is none.
func (l *messageLog) carrierOfCase(e waitEnd) *carrier {
	for _, want := range planned.In(l.run.Wants, l.run.Waits[e.wait].Wants) {
		if want.Case == e.kase {
			return l.carrierOf(want.Object)
		}
	}
	return nil
}

func (l *messageLog) carrierOf(object int32) *carrier {
	if l.carriers[object] == nil {
		l.carriers[object] = &carrier{object: object}
	}
	return l.carriers[object]
}

func (l *messageLog) send(c *carrier, m *message) {
	m.sender, m.sentAt = l.run.Waits[m.wait].Task, l.step
	c.waiting = append(c.waiting, m)
	if m.hidden {
		return
	}
	c.shown++
	l.now.sent = append(l.now.sent, m)
	l.needKey(c, m.sender)
}

// receive takes up to so many bytes, or one value. A write is received with its last byte.
func (l *messageLog) receive(c *carrier, task, amount int32) {
	for len(c.waiting) > 0 {
		m := c.waiting[0]
		if m.unread > amount {
			m.unread -= amount
			return
		}
		amount -= m.unread
		c.waiting = c.waiting[1:]
		if !m.hidden {
			c.shown--
			m.receiver, m.receivedAs = task, c.key
			l.now.received = append(l.now.received, m)
		}
	}
}
