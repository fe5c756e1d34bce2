package search

// A frontier is the states at one distance from the start. Each is kept as its
// parent's snapshot, which siblings share, and a delta.
type frontier struct {
	entries []entry
	words   []uint32 // the snapshots and deltas, each after its length
}

// An entry holds offsets into frontier.words.
type entry struct{ parent, delta int }

func (f *frontier) clear() { f.entries, f.words = f.entries[:0], f.words[:0] }

func (f *frontier) keep(words []uint32) (offset int) {
	offset = len(f.words)
	f.words = append(append(f.words, uint32(len(words))), words...)
	return offset
}

func (f *frontier) at(offset int) []uint32 { return f.words[offset+1:][:f.words[offset]] }
