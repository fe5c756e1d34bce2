package memory

import (
	"unsafe"

	"github.com/ravel/ravel/internal/lang/golang/guest/hook"
)

// A Reader reads one state after another. For each, call [Reader.Begin], describe the roots between
// [Reader.OpenTask] or [Reader.OpenShared] and [Reader.Close], and then call [Reader.ReadHeap] and [Reader.Hash].
type Reader struct {
	Snapshot Snapshot
	Races    Races

	detail     Detail
	unreadable bool
	usesTime   bool
	budget     int // how many more words may be read
	imageStart uintptr
	imageSize  uintptr

	// Node 0 has what belongs to no task. Then come the tasks, and then the objects of the heap.
	nodes   []node
	tasks   []taskNode
	edges   []int32
	byBase  table
	guesses []guess
	parts   []part

	open    int32  // the node that is being read
	content uint64 // and its hash so far

	stack   stack
	layouts layouts
	entries []hook.MapEntry
	covered []uintptr
	masks   []uint64
	order
	pending
}

// Detail says what a hash has to include. The rest is left out until a run shows that the program can tell.
type Detail struct {
	MapLayouts bool // the slots in which a map has its entries
	Times      bool // the values that timers have sent
}

// A node is a root, or an object of the heap that the run has made.
type node struct {
	base, size uintptr
	mask       uint64
	place      hook.Place // is Elsewhere if there is nothing to read

	content   uint64 // a hash of all but the targets of its edges
	from, to  int32  // its edges
	part      int32  // one more than its index in parts, or 0
	owner     int32  // the only task's node that leads to it, or shared
	number    int32
	ownNumber int32 // among the objects of its owner
	noted     bool
}

const (
	shared  = 0
	unowned = -1
)

// A guess is an integer that is the address of an object.
type guess struct {
	edge    int32
	base    uintptr
	certain bool // the program may still read it
}

// maxWords is the size of the largest state that is read, apart from what is guarded of the snapshot.
const maxWords = 128 << 10

// Begin starts on a state with some tasks.
func (r *Reader) Begin(tasks int, detail Detail) {
	from, to := image()
	r.imageStart, r.imageSize = from, to-from
	r.detail, r.unreadable, r.budget = detail, false, maxWords
	r.nodes, r.tasks, r.edges, r.guesses, r.parts = r.nodes[:0], r.tasks[:0], r.edges[:0], r.guesses[:0], r.parts[:0]
	r.relations, r.facts, r.sets, r.sharedNotes = r.relations[:0], r.facts[:0], r.sets[:0], 0
	r.byBase.clear()
	r.nodes = append(r.nodes, node{owner: shared})
	for i := range tasks {
		r.nodes, r.tasks = append(r.nodes, node{owner: int32(i + 1)}), append(r.tasks, taskNode{})
	}
}

// TooLarge reports whether the last state was unreadable because of its size.
func (r *Reader) TooLarge() bool { return r.budget < 0 }

// Work returns about how many words were read of the last state.
func (r *Reader) Work() int { return maxWords - max(r.budget, 0) }

// OpenShared starts on what belongs to no task, with the package variables.
func (r *Reader) OpenShared() {
	r.openNode(0)
	r.readChanges()
}

// OpenTask starts on a task. They are numbered from 0.
func (r *Reader) OpenTask(task int) { r.openNode(int32(task + 1)) }

func (r *Reader) openNode(index int32) {
	r.open, r.content, r.nodes[index].from = index, tagStart, int32(len(r.edges))
}

// Close ends what was opened.
func (r *Reader) Close() {
	n := &r.nodes[r.open]
	n.content, n.to, r.stack.size = r.content, int32(len(r.edges)), 0
}

// Add adds a number that is no address.
func (r *Reader) Add(number uint64) { r.content = extend(r.content, number) }

// AddFlags adds up to 64 truth values.
func (r *Reader) AddFlags(flags ...bool) {
	var word uint64
	for _, flag := range flags {
		word <<= 1
		if flag {
			word++
		}
	}
	r.Add(word)
}

// AddText adds a string by its content.
func (r *Reader) AddText(text string) {
	r.Add(uint64(len(text)))
	start, size := uintptr(unsafe.Pointer(unsafe.StringData(text))), uintptr(len(text))
	for offset := uintptr(0); offset < size; offset += wordSize {
		r.Add(loadPart(start+offset, size-offset))
	}
}

// AddInteger adds a number that could be an address.
func (r *Reader) AddInteger(word uint64) { r.scalar(word, true) }

// AddPointer adds a pointer, and all that it leads to.
func (r *Reader) AddPointer(p unsafe.Pointer) { r.pointer(uintptr(p)) }

func (r *Reader) pointer(address uintptr) {
	switch {
	case address == 0:
		r.Add(0)
	case address-r.imageStart < r.imageSize:
		r.Add(tagImage + uint64(address-r.imageStart))
	case r.stack.holds(address):
		r.stackPointer(address)
	case address == r.stack.g && r.stack.size != 0:
		r.Add(tagGoroutine)
	default:
		r.heapPointer(address)
	}
}

func (r *Reader) heapPointer(address uintptr) {
	if target, found := r.byBase.get(address); found && r.nodes[target].place != hook.Elsewhere {
		r.Add(tagEdge)
		r.edges = append(r.edges, target)
		return
	}
	place, base, size, mask := locate(address)
	if place < hook.InPlainObject { // it is C's, or mapped, or another goroutine's stack
		r.unreadable = true
		return
	}
	if index, found := r.Snapshot.find(base); found {
		r.Add(r.Snapshot.name(index) + uint64(address-base))
		return
	}
	target, found := r.byBase.get(base)
	if !found {
		target = r.newNode(node{base: base, size: size, mask: mask, place: place})
	}
	r.Add(tagEdge + uint64(address-base))
	r.edges = append(r.edges, target)
}

func (r *Reader) newNode(n node) int32 {
	index := int32(len(r.nodes))
	n.owner = unowned
	r.nodes = append(r.nodes, n)
	r.byBase.put(n.base, index)
	return index
}

// scalar adds a word that is no pointer to the garbage collector. Unless it is certain, it may be a leftover.
func (r *Reader) scalar(word uint64, certain bool) {
	switch {
	case uintptr(word)-r.imageStart < r.imageSize: // the image lies elsewhere in each process, on some systems
		r.Add(tagImage + word - uint64(r.imageStart))
	case couldBeInHeap(word):
		r.guess(uintptr(word), certain)
	default:
		r.Add(word)
	}
}

// guess adds an integer that may be an address. If it is that of an object, the program can compare it with a
// pointer, so it counts as an edge. That edge does not make the object reachable; see settleGuesses.
func (r *Reader) guess(address uintptr, certain bool) {
	if r.stack.holds(address) {
		r.Add(tagStack + uint64(r.stack.high-address))
		return
	}
	place, base, size, _ := locate(address)
	if place < hook.InPlainObject {
		r.unreadable = r.unreadable || certain && place == hook.InNoObject
		r.Add(uint64(address))
		return
	}
	if index, found := r.Snapshot.find(base); found {
		r.Add(tagGuess + r.Snapshot.name(index) + uint64(address-base))
		return
	}
	r.Add(tagGuess + uint64(size<<32+address-base))
	r.guesses = append(r.guesses, guess{int32(len(r.edges)), base, certain})
	r.edges = append(r.edges, 0)
}

// settleGuesses finds the targets of the guesses. An integer that alone leads to an object may be a hidden pointer, as
// those of weak pointers and of coroutines are. A leftover on a stack often does that, and counts only by its identity.
func (r *Reader) settleGuesses() {
	reached := int32(len(r.nodes))
	for _, g := range r.guesses {
		target, found := r.byBase.get(g.base)
		if !found {
			target = r.newNode(node{base: g.base})
		}
		r.unreadable = r.unreadable || g.certain && target >= reached
		r.edges[g.edge] = target
	}
}

func (r *Reader) spend(size uintptr) bool {
	r.budget -= int(size/wordSize) + 1
	r.unreadable = r.unreadable || r.budget < 0
	return !r.unreadable
}

// value adds a value whose type is known.
func (r *Reader) value(address uintptr, shape hook.Shape) {
	if !r.spend(shape.Size) {
		return
	}
	for offset := uintptr(0); offset < shape.Size; offset += wordSize {
		if isPointer(shape, offset) {
			r.pointer(uintptr(load(address + offset)))
		} else {
			r.scalar(loadPart(address+offset, shape.Size-offset), true)
		}
	}
}

// ReadHeap reads all that the roots lead to, and reports whether the state is readable.
func (r *Reader) ReadHeap() bool {
	for i := int32(len(r.tasks) + 1); int(i) < len(r.nodes) && !r.unreadable; i++ {
		if n := r.nodes[i]; n.place != hook.Elsewhere {
			r.openNode(i)
			r.object(&n, Spot{node: i})
			r.Close()
		}
	}
	if r.settleGuesses(); r.unreadable {
		return false
	}
	r.findOwners()
	return true
}

func (r *Reader) object(n *node, spot Spot) {
	if isChannel(n.base, n.size) {
		r.channel(n.base, spot)
		return
	}
	if n.size == mapSize && n.mask == mapMask && r.mapByContent(n.base) || !r.spend(n.size) {
		return
	}
	r.Add(uint64(n.size))
	r.masks = append(r.masks[:0], n.mask)
	if n.size > maskedSize || n.place == hook.InLargerObject {
		r.findPointers(n)
	}
	for i, mask := range r.masks {
		from := uintptr(i) * maskedSize
		r.words(unsafe.Slice((*uint64)(at(n.base+from)), min(n.size-from, maskedSize)/wordSize), mask)
	}
}

// maskedSize is how many bytes one word of a mask is for.
const maskedSize = 64 * wordSize

// findPointers fills in the masks of an object that needs several.
func (r *Reader) findPointers(n *node) {
	r.masks = append(r.masks, make([]uint64, (n.size-1)/maskedSize)...)
	pointersIn(at(n.base), n.size, func(offset uintptr) { r.masks[offset/maskedSize] |= 1 << (offset / wordSize % 64) })
}

// words adds up to 64 words, with a bit for each that is a pointer. Most are zero, and only add a bit.
func (r *Reader) words(words []uint64, pointers uint64) {
	const lowestAddress = 4096 // the first page is never mapped
	var filled uint64
	for i, word := range words {
		if word == 0 {
			continue
		}
		bit := uint64(1) << (i % 64)
		filled |= bit
		switch {
		case word < lowestAddress:
			r.Add(word)
		case pointers&bit != 0:
			r.pointer(uintptr(word))
		default:
			r.scalar(word, true)
		}
	}
	r.Add(filled)
	r.Add(pointers)
}

// readChanges adds how the package variables, and what they led to at first, differ from the snapshot.
func (r *Reader) readChanges() {
	s := &r.Snapshot
	const quicker = 4 // comparing is, than reading
	if !r.spend(s.exposed() / quicker) {
		return
	}
	r.covered = r.covered[:0]
	for _, index := range s.findChanges() {
		b := &s.blocks[index]
		if r.isCovered(b.address()) {
			continue
		}
		r.Add(s.name(index))
		if !r.changedContainer(b, Spot{offset: s.name(index)}) {
			r.changedWords(b)
		}
	}
}

func (r *Reader) changedWords(b *block) {
	const stride = 512
	now := b.now()
	for start := uintptr(0); start < b.size && !r.unreadable; start += stride {
		end := min(start+stride, b.size)
		if now[start:end] == b.content[start:end] || !r.spend(end-start) {
			continue
		}
		for offset := start; offset < end; offset += wordSize {
			word := loadPart(b.address()+offset, end-offset)
			if word == loadPart(b.before(offset), end-offset) {
				continue
			}
			r.Add(uint64(offset))
			if b.hasPointerAt(offset) {
				r.pointer(uintptr(word))
			} else {
				r.scalar(word, true)
			}
		}
	}
}
