package sim_test

import (
	"context"
	"maps"
	"math/rand/v2"
	"reflect"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/semaphore"
)

// realObjects are Go's own channels and locks. Only its clock is virtual: as in
// the simulator, that moves once every goroutine is blocked. Package synctest
// would do that too, but does not count a wait for a lock as blocked.
type realObjects struct {
	channels [channels]chan int
	mu       sync.Mutex
	rw       sync.RWMutex
	cond     sync.Cond
	wg       sync.WaitGroup
	sem      *semaphore.Weighted

	own    sync.Mutex // guards what follows
	words  string
	now    int64
	timers map[int64]chan int // each is closed at its deadline
}

// onGoroutines runs a script once, and returns its outcome.
func (tasks script) onGoroutines() string {
	w := &realObjects{sem: semaphore.NewWeighted(1), timers: map[int64]chan int{}}
	w.cond.L = &w.mu
	for capacity := range channels {
		w.channels[capacity] = make(chan int, capacity)
	}
	var finished atomic.Int64
	for _, i := range rand.Perm(len(tasks)) {
		go func() {
			tasks.run(i, w)
			finished.Add(1)
		}()
	}
	for {
		runtime.Gosched()
		if finished.Load() == int64(len(tasks)) {
			return w.words
		}
		if allBlocked() && !w.tick() && finished.Load() < int64(len(tasks)) {
			return "deadlock"
		}
	}
}

var blocked = regexp.MustCompile(`^goroutine \d+ \[(chan |select|sync\.)`)

func allBlocked() bool {
	buffer := make([]byte, 1<<16)
	stacks := strings.Split(string(buffer[:runtime.Stack(buffer, true)]), "\n\n")
	return !slices.ContainsFunc(stacks[1:], func(stack string) bool {
		return strings.Contains(stack, "onGoroutines") && !blocked.MatchString(stack)
	})
}

func (w *realObjects) tick() bool {
	w.own.Lock()
	defer w.own.Unlock()
	if len(w.timers) == 0 {
		return false
	}
	w.now = slices.Min(slices.Collect(maps.Keys(w.timers)))
	close(w.timers[w.now])
	delete(w.timers, w.now)
	return true
}

func (w *realObjects) after(ticks int64) chan int {
	w.own.Lock()
	defer w.own.Unlock()
	if w.timers[w.now+ticks] == nil {
		w.timers[w.now+ticks] = make(chan int)
	}
	return w.timers[w.now+ticks]
}

// jitter makes the schedules vary.
func jitter() {
	for range rand.N(3) {
		runtime.Gosched()
	}
}

func (w *realObjects) log(word string) {
	jitter()
	w.own.Lock()
	defer w.own.Unlock()
	w.words += word
}

func (w *realObjects) sleep(ticks int64) { <-w.after(ticks) }
func (w *realObjects) close(channel int) { jitter(); close(w.channels[channel]) }
func (w *realObjects) tryLock() bool     { jitter(); return w.mu.TryLock() }

func (w *realObjects) choose(arms ...arm) (index, value int, ok bool) {
	jitter()
	cases := make([]reflect.SelectCase, len(arms))
	for i, a := range arms {
		switch c := reflect.ValueOf(w.channels[a.channel]); a.kind {
		case sends:
			cases[i] = reflect.SelectCase{Dir: reflect.SelectSend, Chan: c, Send: reflect.ValueOf(a.value)}
		case receives:
			cases[i] = reflect.SelectCase{Dir: reflect.SelectRecv, Chan: c}
		case timesOut:
			cases[i] = reflect.SelectCase{Dir: reflect.SelectRecv, Chan: reflect.ValueOf(w.after(a.ticks))}
		case defaults:
			cases[i].Dir = reflect.SelectDefault
		}
	}
	index, received, ok := reflect.Select(cases)
	if ok {
		value = int(received.Int())
	}
	return index, value, ok
}

func (w *realObjects) call(method string) {
	jitter()
	map[string]func(){
		"Lock": w.mu.Lock, "Unlock": w.mu.Unlock,
		"WLock": w.rw.Lock, "WUnlock": w.rw.Unlock, "RLock": w.rw.RLock, "RUnlock": w.rw.RUnlock,
		"Acquire": func() { _ = w.sem.Acquire(context.Background(), 1) }, "Release": func() { w.sem.Release(1) },
		"Await": w.cond.Wait, "Signal": w.cond.Signal, "Broadcast": w.cond.Broadcast,
		"Add": func() { w.wg.Add(1) }, "Done": w.wg.Done, "Wait": w.wg.Wait,
	}[method]()
}
