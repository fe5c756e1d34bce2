//go:build unix

package main

import (
	"iter"
	"math/rand/v2"
)

// bare schedules coroutines at random, with no simulator.
type bare struct{ runnable []*bareTask }

type bareTask struct {
	resume  func() (blocks, more bool)
	pause   func(blocks bool) bool
	done    bool
	result  int
	waiting *bareTask
}

func (b *bare) spawn(body func(*bareTask) int) *bareTask {
	t := new(bareTask)
	t.resume, _ = iter.Pull(func(yield func(bool) bool) {
		t.pause = yield
		t.result, t.done = body(t), true
		if t.waiting != nil {
			b.runnable = append(b.runnable, t.waiting)
		}
	})
	b.runnable = append(b.runnable, t)
	return t
}

func (b *bare) run() {
	for len(b.runnable) > 0 {
		i := rand.IntN(len(b.runnable))
		if blocks, more := b.runnable[i].resume(); blocks || !more {
			last := len(b.runnable) - 1
			b.runnable[i], b.runnable = b.runnable[last], b.runnable[:last]
		}
	}
}

// yielders makes one run of tasks that only yield.
func (b *bare) yielders(tasks int) {
	for range tasks {
		b.spawn(func(t *bareTask) int {
			for range taskSteps - 1 {
				t.pause(false)
			}
			return 0
		})
	}
	b.run()
}

// fib2 returns the body of a task that takes the same steps as the built-in.
func (b *bare) fib2(n int) func(*bareTask) int {
	return func(t *bareTask) (sum int) {
		if n < 2 {
			return 1
		}
		var children [2]*bareTask
		for i := range children {
			children[i] = b.spawn(b.fib2(n - 1 - i))
			t.pause(false)
		}
		for _, child := range children {
			child.waiting = t
			t.pause(!child.done)
			sum += child.result
		}
		return sum
	}
}
