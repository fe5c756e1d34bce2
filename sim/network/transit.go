package network

import (
	"slices"

	"github.com/ravel/ravel/sim"
)

type link struct{ from, to string }

// send leaves no trace of the faults in the sender's history. A timer's history
// starts from its maker's, so each part here keeps what it reads out of that too.
func (n Network[M]) send(s *sim.Scheduler, l link, body M) {
	unseen(s, func() {
		if n.partition.Strikes(s) {
			n.isolate(s, l)
		}
	})
	unseen(s, func() {
		for range sim.Abstract(s, func() int { return n.copies(s, l) }) {
			n.launch(s, l, body)
		}
	})
}

// copies chooses how many times a message sets out.
func (n Network[M]) copies(s *sim.Scheduler, l link) int {
	switch {
	case n.cut(s, l):
		return 0
	case n.loss.Strikes(s):
		s.Note("the network loses it")
		return 0
	}
	copies := 1
	for n.duplication.Strikes(s) {
		s.Note("the network duplicates it")
		copies++
	}
	return copies
}

// launch queues a message on its link. Each timer delivers the oldest message
// there, whichever it was set for. That keeps the order, and every latency stays in
// range unless a message overtakes.
func (n Network[M]) launch(s *sim.Scheduler, l link, body M) {
	change(s, n.inFlight, func(inFlight *map[link][]M) {
		queue := (*inFlight)[l]
		place := len(queue)
		if place > 0 && n.reordering.Strikes(s) {
			place = int(s.Random(int64(place)))
			s.Note("it overtakes %v", queue[place])
		}
		(*inFlight)[l] = slices.Insert(queue, place, body)
	})
	unseen(s, func() {
		latency := n.config.MinLatency + s.Random(n.config.MaxLatency-n.config.MinLatency+1)
		if latency > 0 {
			s.CallAfter(latency, func() { n.deliver(s, l, true) })
		} else {
			n.deliver(s, l, false)
		}
	})
}

func (n Network[M]) deliver(s *sim.Scheduler, l link, aloud bool) {
	change(s, n.inFlight, func(inFlight *map[link][]M) {
		queue := (*inFlight)[l]
		if (*inFlight)[l] = queue[1:]; len(queue) == 1 {
			delete(*inFlight, l)
		}
		if aloud {
			s.Note("carries %v from %s to %s", queue[0], l.from, l.to)
		}
		if inbox, listening := n.inboxes.Get()[l.to]; !listening {
			s.Note("nobody listens at %s", l.to)
		} else if !n.cut(s, l) {
			inbox.TrySend(s, Message[M]{l.from, queue[0]})
		}
	})
}
