package kernel

import "github.com/ravel/ravel/sim/internal/value"

// Errors pass between actors without being copied, so a program can tell two
// sentinels with one text apart. Their addresses cannot go into hashes, because
// an error that an actor makes has a new address in each run. So when the memo
// meets a second error with a known content, it runs the actor again: an error
// that has the same address both times is a sentinel, and gets a tag of its own.

// sentinels holds what the memo knows of the errors that actors have passed on.
type sentinels struct {
	seen      map[error]bool
	byContent map[uint64]*errorGroup
}

// An errorGroup stands for the errors that have one content.
type errorGroup struct {
	first   errorUse
	lastTag uint64 // 0 until a second error is seen
}

// An errorUse says where an error was passed on: it was the index-th after an op got an answer.
type errorUse struct {
	err   error
	after origin
	index int
}

// tagSentinels looks at the errors that an actor has passed on since an op got an answer.
// It reports whether it has changed the hash of one, so that the actor must run again.
func (m *memo) tagSentinels(after origin, held []value.HeldError) bool {
	for i, e := range held {
		if m.sentinels.seen[e.Err] {
			continue
		}
		m.sentinels.seen[e.Err] = true
		use, group := errorUse{e.Err, after, i}, m.sentinels.byContent[e.Content]
		if group == nil {
			m.sentinels.byContent[e.Content] = &errorGroup{first: use}
		} else if m.addToGroup(group, use, e.Content) {
			return true
		}
	}
	return false
}

func (m *memo) addToGroup(group *errorGroup, use errorUse, content uint64) (retagged bool) {
	ids := m.engine.identities
	if group.lastTag == 0 {
		group.lastTag = 1
		if retagged = m.isSentinel(group.first); retagged {
			ids.TagSentinel(group.first.err, 0)
			ids.TagOthers(content, 1)
		}
	}
	if m.isSentinel(use) {
		group.lastTag++
		ids.TagSentinel(use.err, group.lastTag)
		return true
	}
	return retagged
}

func (m *memo) isSentinel(use errorUse) bool {
	th, _, err := m.runFrom(use.after)
	if err != nil {
		return false // the actor is not repeatable, which the search reports when it next runs it
	}
	defer th.unwind()
	return use.index < len(th.errors) && th.errors[use.index].Err == use.err //nolint:errorlint // it is the address that counts
}
