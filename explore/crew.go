package explore

import (
	"sync"
	"time"

	"github.com/ravel/ravel/internal/model"
)

// A worker does some numbered jobs, such as running seeds or expanding states,
// while other workers do theirs. It leaves what it found in a B that may have been used before.
type worker[B any] interface {
	produce(found *B, from, to uint64) error
}

// A crew shares out jobs among workers, and merges what they find in the order of
// the jobs, so a result does not depend on how many they are. The first worker does
// all the merging, which keeps the merged tables in one core's cache.
type crew[B any] struct {
	hire    func(index int) worker[B]
	merge   func(*B) (goOn bool)
	workers []worker[B]
	paces   []uint64 // how many jobs each takes at a time

	mutex       sync.Mutex
	change      sync.Cond
	jobs, taken uint64
	pending     []*batch[B] // taken and not yet merged, in order
	spare       []*batch[B]
	over        bool
	err         error
}

type batch[B any] struct {
	found B
	err   error
	ready bool
}

const (
	maxPace    = 256 // keeps a batch of quick jobs in the cache
	maxPending = 4   // batches for each worker
)

func newCrew[B any](size int, hire func(index int) worker[B], merge func(*B) bool) *crew[B] {
	c := &crew[B]{hire: hire, merge: merge, workers: make([]worker[B], size)}
	c.change.L = &c.mutex
	for range size {
		c.paces = append(c.paces, 1)
	}
	return c
}

// do does the jobs from 0 to n-1, unless a merge or an error ends the work sooner.
func (c *crew[B]) do(n uint64) error {
	c.jobs, c.taken, c.pending, c.over, c.err = n, 0, nil, false, nil
	needed := 1 // counted before any worker starts, and changes its pace
	for left := n; needed < len(c.workers) && left > c.paces[needed-1]; needed++ {
		left -= c.paces[needed-1]
	}
	var others sync.WaitGroup
	defer others.Wait() // also if the program ends this goroutine
	for i := 1; i < needed; i++ {
		others.Go(func() { c.work(i) })
	}
	c.work(0)
	return c.err
}

func (c *crew[B]) work(i int) {
	returned := false
	defer func() {
		if !returned {
			c.locked(func() { c.end(model.ErrGoexit) })
		}
	}()
	if c.workers[i] == nil {
		c.workers[i] = c.hire(i) // on its own core, so that it shares no cache line with another
	}
	for b, from, to := c.next(i); b != nil; b, from, to = c.next(i) {
		if from < to {
			c.produce(i, b, from, to)
		} else {
			c.handIn(b)
		}
	}
	returned = true
}

// next waits for a batch to fill with the given jobs, or to merge if there are none.
// It returns nil once the worker has nothing left to do.
func (c *crew[B]) next(i int) (b *batch[B], from, to uint64) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	for ; !c.over; c.change.Wait() {
		merges := i == 0 && len(c.pending) > 0
		switch {
		case merges && c.pending[0].ready:
			return c.pending[0], 0, 0
		case c.taken == c.jobs && !merges:
			return nil, 0, 0
		case c.taken < c.jobs && len(c.pending) < maxPending*len(c.workers):
			from = c.taken
			c.taken += min(c.paces[i], c.jobs-from)
			return c.addBatch(), from, c.taken
		}
	}
	return nil, 0, 0
}

func (c *crew[B]) addBatch() *batch[B] {
	if len(c.spare) == 0 {
		c.spare = append(c.spare, new(batch[B]))
	}
	last := len(c.spare) - 1
	b := c.spare[last]
	b.ready, c.spare, c.pending = false, c.spare[:last], append(c.pending, b)
	return b
}

func (c *crew[B]) produce(i int, b *batch[B], from, to uint64) {
	start := time.Now()
	b.err = c.workers[i].produce(&b.found, from, to)
	c.paces[i] = nextPace(c.paces[i], to-from, time.Since(start))
	c.locked(func() { b.ready = true })
}

// nextPace aims at batches that are long beside the cost of taking them, and
// short enough to share out evenly.
func nextPace(pace, jobs uint64, took time.Duration) uint64 {
	switch {
	case took < time.Millisecond && jobs == pace:
		return min(pace*2, maxPace)
	case took > 20*time.Millisecond:
		return max(pace/2, 1)
	}
	return pace
}

// handIn merges a batch. What was found before an error counts, and may end the work without it.
func (c *crew[B]) handIn(b *batch[B]) {
	goOn := c.merge(&b.found)
	c.locked(func() {
		c.pending, c.spare = c.pending[1:], append(c.spare, b)
		if !goOn {
			c.end(nil)
		} else if b.err != nil {
			c.end(b.err)
		}
	})
}

func (c *crew[B]) end(err error) {
	if !c.over {
		c.over, c.err = true, err
	}
}

// locked changes what the workers share, and wakes those that wait for a change.
func (c *crew[B]) locked(change func()) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	change()
	c.change.Broadcast()
}
