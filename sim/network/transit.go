package network

import (
	"slices"

	"github.com/ravel/ravel/sim"
)

type link struct{ from, to string }

// send keeps the faults out of the sender's history. A timer's history starts from the
// sender's, so each part here runs in an Abstract of its own, which hides what it read from the timer too.
func (n Network[M]) send(s *sim.Scheduler, l link, body M) {
	abstract(s, func() {
		if n.partition.Strikes(s) {
			n.cutOffOneEnd(s, l)
		}
	})
	abstract(s, func() {
		for range sim.Abstract(s, func() int { return n.copies(s, l) }) {
			n.enqueue(s, l, body)
		}
	})
}

// copies chooses how many copies of a message are sent: 0 if it is lost, more than 1 if it is duplicated.
func (n Network[M]) copies(s *sim.Scheduler, l link) int {
	switch {
	case n.dropsOn(s, l):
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

// enqueue queues a message on its link. Each timer delivers the oldest message
// there, whichever it was set for. That keeps the order, and every latency stays in
// range unless a message overtakes.
func (n Network[M]) enqueue(s *sim.Scheduler, l link, body M) {
	change(s, n.inFlight, func(inFlight *map[link][]M) {
		queue := (*inFlight)[l]
		place := len(queue)
		if place > 0 && n.reordering.Strikes(s) {
			place = int(s.Random(int64(place)))
			s.Note("it overtakes %v", queue[place])
		}
		(*inFlight)[l] = slices.Insert(queue, place, body)
	})
	abstract(s, func() {
		latency := n.config.MinLatency + s.Random(n.config.MaxLatency-n.config.MinLatency+1)
		if latency > 0 {
			s.CallAfter(latency, func() { n.deliver(s, l, true) })
		} else {
			n.deliver(s, l, false)
		}
	})
}

func (n Network[M]) deliver(s *sim.Scheduler, l link, delayed bool) {
	change(s, n.inFlight, func(inFlight *map[link][]M) {
		queue := (*inFlight)[l]
		if (*inFlight)[l] = queue[1:]; len(queue) == 1 {
			delete(*inFlight, l)
		}
		if delayed {
			s.Note("carries %v from %s to %s", queue[0], l.from, l.to)
		}
		if inbox, listening := n.inboxes.Get()[l.to]; !listening {
			s.Note("nobody listens at %s", l.to)
		} else if !n.dropsOn(s, l) {
			inbox.TrySend(s, Message[M]{l.from, queue[0]})
		}
	})
}
