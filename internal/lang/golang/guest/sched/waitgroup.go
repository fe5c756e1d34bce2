package sched

import (
	"slices"
	"unsafe"

	"github.com/ravel/ravel/internal/lang/golang/guest/hook"
)

// groupWaiters has a word of memory for each task that waits for a WaitGroup. A Wait writes its task's word, and an Add
// from zero reads them all. So the race detector sees such an Add race with a Wait, and no two Waits race with each other.
type groupWaiters struct {
	tasks  []*task
	blocks []*[blockWords]uint64
}

const blockWords = 16

// showWaitGroup shows the race detector a call of Add or Wait. Package sync shows it only a Wait that blocks, which
// under ravel none does.
func (r *run) showWaitGroup(t *task) {
	c, o := &t.call, t.call.object
	if o.waiters == nil {
		o.waiters = &groupWaiters{blocks: []*[blockWords]uint64{new([blockWords]uint64)}}
	}
	if c.op == hook.GroupWait {
		raceAccess(t.g, o.waiters.wordOf(t), 8, c.site.pc, true)
	} else if int32(c.n) > 0 && o.counter() == 0 {
		for _, block := range o.waiters.blocks {
			raceAccess(t.g, unsafe.Pointer(block), unsafe.Sizeof(*block), c.site.pc, false)
		}
	}
}

// wordOf returns a task's word. An earlier Add has not read a word in a new block, but the search also tries the Wait first.
func (w *groupWaiters) wordOf(t *task) unsafe.Pointer {
	at := slices.Index(w.tasks, t)
	if at < 0 {
		at, w.tasks = len(w.tasks), append(w.tasks, t)
	}
	if at/blockWords == len(w.blocks) {
		w.blocks = append(w.blocks, new([blockWords]uint64))
	}
	return unsafe.Pointer(&w.blocks[at/blockWords][at%blockWords])
}
