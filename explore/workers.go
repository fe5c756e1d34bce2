package explore

import (
	"sync"
	"time"

	"github.com/ravel/ravel/internal/model"
)

// A worker does numbered jobs, such as running seeds or expanding states.
type worker interface {
	// produce does some jobs, while other workers do theirs.
	produce(from, to uint64) error
	// merge hands in what produce finished, and reports whether to go on. Workers
	// merge one at a time and in the order of the jobs, so a result does not depend
	// on how many there are.
	merge() bool
}

// A crew shares out jobs among workers.
type crew struct {
	workers []worker
	paces   []uint64 // how many jobs each takes at a time

	mutex        sync.Mutex
	turn         sync.Cond
	jobs         uint64
	taken, ended uint64
	over         bool
	err          error
}

func newCrew(size int, hire func(index int) worker) *crew {
	c := &crew{}
	c.turn.L = &c.mutex
	for i := range size {
		c.workers, c.paces = append(c.workers, hire(i)), append(c.paces, 1)
	}
	return c
}

// do does the jobs from 0 to n-1, unless a merge or an error ends the work sooner.
func (c *crew) do(n uint64) error {
	c.jobs, c.taken, c.ended, c.over, c.err = n, 0, 0, false, nil
	needed := 1 // counted before any worker starts, and changes its pace
	for left := n; needed < len(c.workers) && left > c.paces[needed-1]; needed++ {
		left -= c.paces[needed-1]
	}
	var others sync.WaitGroup
	for i := 1; i < needed; i++ {
		others.Go(func() { c.work(i) })
	}
	c.work(0)
	others.Wait()
	return c.err
}

func (c *crew) work(i int) {
	more, err := false, model.ErrGoexit // unless the loop says otherwise
	defer func() {
		if !more {
			c.end(err)
		}
	}()
	more, err = c.loop(i)
}

// loop works until no job is left to take, and reports whether others may finish theirs.
func (c *crew) loop(i int) (bool, error) {
	for from, to := c.take(i); from < to; from, to = c.take(i) {
		start := time.Now()
		err := c.workers[i].produce(from, to)
		c.paces[i] = nextPace(c.paces[i], to-from, time.Since(start))
		if !c.await(from) || !c.workers[i].merge() {
			return false, nil
		}
		if err != nil {
			return false, err
		}
		c.pass(to)
	}
	return true, nil
}

// nextPace aims at batches that are long beside the cost of taking turns, and
// short enough to share out evenly and to stay in the cache.
func nextPace(pace, jobs uint64, took time.Duration) uint64 {
	switch {
	case took < time.Millisecond && jobs == pace:
		return pace * 2
	case took > 20*time.Millisecond:
		return max(pace/2, 1)
	}
	return pace
}

func (c *crew) take(i int) (from, to uint64) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	from = c.taken
	if !c.over {
		c.taken += min(c.paces[i], c.jobs-from)
	}
	return from, c.taken
}

// await waits until every job before the given one is merged, and reports whether to go on.
func (c *crew) await(job uint64) bool {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	for c.ended != job && !c.over {
		c.turn.Wait()
	}
	return !c.over
}

func (c *crew) pass(job uint64) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.ended = job
	c.turn.Broadcast()
}

func (c *crew) end(err error) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if !c.over {
		c.over, c.err = true, err
	}
	c.turn.Broadcast()
}
