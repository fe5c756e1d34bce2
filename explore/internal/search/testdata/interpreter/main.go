// This program runs the goroutines that $SCRIPT describes, and prints what each has seen.
// With $NATIVE it does so many times, and prints each run in which all of them ended.
package main

import (
	"context"
	"encoding/json"
	"fmt"
	"go/token"
	"math/rand/v2"
	"os"
	"runtime"
	"sync"
	"sync/atomic"
	"time"
)

type op struct {
	Kind string
	A, B int
	Body []op
}

type script struct {
	Buffers    [2]int
	Goroutines [][]op
	Second     time.Duration // how long the waits are
	Joins      bool          // main waits for the goroutines, and not for an hour
}

type world struct {
	library
	channels [2]chan int
	done     chan int
	closing  sync.Once
	mutexes  [2]sync.Mutex
	guarded  [2]int
	rw       sync.RWMutex
	shared   int
	cond     *sync.Cond
	once     sync.Once
	first    int
	group    sync.WaitGroup
	atomics  [2]atomic.Int32
	table    sync.Map
	contexts [2]context.Context
	cancels  [2]context.CancelFunc
	timer    *time.Timer
	alarm    *time.Timer // it has a channel, and timer a function
	second   time.Duration
	seen     [4][]int
	ended    [4]bool
	native   bool
	stamps   [4]time.Time
	readings atomic.Int64
}

// What goroutines have seen is read after a sleep, which is no order to the race detector.
//
//go:norace
func (w *world) see(id, value int) {
	seen := make([]int, len(w.seen[id])+1)
	for i, v := range w.seen[id] {
		seen[i] = v
	}
	seen[len(seen)-1] = value
	w.seen[id] = seen
}

//go:norace
func (w *world) end(id int) { w.ended[id] = true }

//go:norace
func (w *world) stamp(id int) {
	w.stamps[id] = time.Now()
	if w.native { // the clock of synctest gives equal readings
		w.stamps[id] = time.Unix(0, w.readings.Add(1))
	}
}

//go:norace
func (w *world) report() (text string) {
	if !w.stamps[0].IsZero() && !w.stamps[1].IsZero() {
		text = fmt.Sprint(w.stamps[0].Before(w.stamps[1]), ": ")
	}
	for id, seen := range w.seen {
		for _, v := range seen {
			text += fmt.Sprint(v, " ")
		}
		text += fmt.Sprint(w.ended[id], "; ")
	}
	return text
}

func number(b bool) int {
	if b {
		return 1
	}
	return 0
}

func (w *world) run(id int, ops []op) {
	for _, o := range ops {
		if w.native && rand.IntN(2) == 0 {
			runtime.Gosched()
		}
		w.do(id, o)
	}
}

func (w *world) do(id int, o op) {
	a, b := o.A%2, o.B%2
	switch o.Kind {
	case "send":
		w.channels[a] <- id + 1
	case "receive":
		w.see(id, <-w.channels[a])
	case "select", "poll":
		w.choose(id, o)
	case "close":
		w.closing.Do(func() { close(w.done) })
	case "shut":
		close(w.channels[a])
	case "len":
		w.see(id, len(w.channels[a]))
	case "lock", "trylock":
		if o.Kind == "lock" {
			w.mutexes[a].Lock()
		} else if !w.mutexes[a].TryLock() {
			w.see(id, -1)
			return
		}
		w.see(id, w.guarded[a])
		w.guarded[a] = id + 1
		w.run(id, o.Body)
		w.mutexes[a].Unlock()
	case "rlock", "tryrlock":
		if o.Kind == "rlock" {
			w.rw.RLock()
		} else if !w.rw.TryRLock() {
			w.see(id, -1)
			return
		}
		w.see(id, w.shared)
		w.run(id, o.Body)
		w.rw.RUnlock()
	case "wlock", "trywlock":
		if o.Kind == "wlock" {
			w.rw.Lock()
		} else if !w.rw.TryLock() {
			w.see(id, -1)
			return
		}
		w.shared = w.shared*4 + id + 1
		w.run(id, o.Body)
		w.rw.Unlock()
	case "wait":
		w.cond.L.Lock()
		w.cond.Wait()
		w.cond.L.Unlock()
	case "signal":
		w.cond.Signal()
	case "broadcast":
		w.cond.Broadcast()
	case "once":
		w.once.Do(func() { w.first = id + 1; w.run(id, o.Body) })
		w.see(id, w.first)
	case "go":
		w.group.Go(func() { w.atomics[a].Add(1) })
	case "join":
		w.group.Wait()
	case "load":
		w.see(id, int(w.atomics[a].Load()))
	case "store":
		w.atomics[a].Store(int32(b))
	case "swap":
		w.see(id, int(w.atomics[a].Swap(int32(b))))
	case "cas":
		w.see(id, number(w.atomics[a].CompareAndSwap(int32(b), int32(1-b))))
	case "spin":
		for w.atomics[a].Load() == 0 {
			runtime.Gosched()
		}
	case "map":
		v, _ := w.table.LoadOrStore(a, id)
		w.see(id, v.(int))
	case "cancel":
		w.cancels[a]()
	case "err":
		w.see(id, number(w.contexts[a].Err() != nil))
	case "draw":
		w.see(id, rand.IntN(2))
	case "sleep":
		time.Sleep(time.Duration(1+a) * w.second)
	case "stall":
		time.Sleep(time.Duration(o.A) * w.second / 2)
	case "stamp":
		w.stamp(id)
	case "clock":
		w.see(id, int(time.Now().Unix()%60))
	case "stop":
		w.see(id, number(w.timer.Stop()))
	case "reset":
		w.see(id, number(w.timer.Reset(w.second)))
	case "disarm":
		w.see(id, number(w.alarm.Stop()))
	case "rearm":
		w.see(id, number(w.alarm.Reset(w.second)))
	case "alarm":
		select {
		case <-w.alarm.C:
			w.see(id, 1)
		case <-time.After(time.Duration(1+a) * w.second):
			w.see(id, 2)
		}
	case "peek":
		select {
		case <-w.alarm.C:
			w.see(id, 1)
		default:
			w.see(id, 0)
		}
	case "deadline":
		ctx, cancel := context.WithTimeout(w.contexts[a], w.second)
		w.see(id, number(ctx.Err() != nil))
		cancel()
	default:
		w.useLibrary(id, o)
	}
}

// choose selects among the cases that the bits of A stand for.
func (w *world) choose(id int, o op) {
	var cases [5]chan int
	for i, c := range []chan int{w.channels[0], w.channels[1], w.channels[0], w.channels[1], w.done} {
		if o.A>>i&1 == 1 {
			cases[i] = c
		}
	}
	var cancelled <-chan struct{}
	var timeout <-chan time.Time
	if o.B == 1 {
		cancelled = w.contexts[1].Done()
	} else if o.B == 2 {
		timeout = time.After(w.second)
	}
	if o.Kind == "poll" {
		select {
		case cases[0] <- id + 1:
			w.see(id, 10)
		case cases[1] <- id + 1:
			w.see(id, 20)
		case v := <-cases[2]:
			w.see(id, 30+v)
		case v := <-cases[3]:
			w.see(id, 40+v)
		case <-cases[4]:
			w.see(id, 50)
		default:
			w.see(id, 0)
		}
		return
	}
	select {
	case cases[0] <- id + 1:
		w.see(id, 10)
	case cases[1] <- id + 1:
		w.see(id, 20)
	case v := <-cases[2]:
		w.see(id, 30+v)
	case v := <-cases[3]:
		w.see(id, 40+v)
	case <-cases[4]:
		w.see(id, 50)
	case <-cancelled:
		w.see(id, 60)
	case <-timeout:
		w.see(id, 70)
	}
}

func start(s script, native bool, ended func()) *world {
	w := &world{done: make(chan int), cond: sync.NewCond(new(sync.Mutex)), native: native, second: s.Second}
	w.files = token.NewFileSet()
	w.channels = [2]chan int{make(chan int, s.Buffers[0]), make(chan int, s.Buffers[1])}
	w.contexts[0], w.cancels[0] = context.WithCancel(context.Background())
	w.contexts[1], w.cancels[1] = context.WithCancel(w.contexts[0])
	w.timer = time.AfterFunc(w.second, func() { w.atomics[0].Store(1) })
	if s.Joins {
		w.alarm = time.NewTimer(w.second)
	}
	for id, ops := range s.Goroutines {
		go func() {
			w.run(id, ops)
			w.end(id)
			ended()
		}()
	}
	return w
}

var s script

func init() {
	if err := json.Unmarshal([]byte(os.Getenv("SCRIPT")), &s); err != nil {
		panic(err)
	}
}

func main() {
	if os.Getenv("NATIVE") == "" {
		var running sync.WaitGroup
		var w *world
		if s.Joins {
			running.Add(len(s.Goroutines))
			w = start(s, false, running.Done)
			running.Wait()
		} else {
			w = start(s, false, func() {})
			time.Sleep(time.Hour)
		}
		fmt.Println(w.report())
		return
	}
	for runs, stuck := 0, 0; runs < 300 && stuck < 5; runs++ {
		ends := make(chan bool, len(s.Goroutines))
		w, left, deadline := start(s, true, func() { ends <- true }), len(s.Goroutines), time.After(2*time.Millisecond)
		for waiting := true; waiting && left > 0; {
			select {
			case <-ends:
				left--
			case <-deadline:
				waiting, stuck = false, stuck+1
			}
		}
		if w.timer.Stop() && left == 0 {
			fmt.Println(w.report())
		}
	}
}
