package narrate

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/ravel/ravel/internal/model"
	"github.com/ravel/ravel/internal/planned"
)

// A receipt is of the oldest message with its key, so all messages in one carrier have one key.
//
// In a graph, a step is also taken after other histories, in which objects have other numbers, and other
// goroutines have sent what a channel holds. So a key may depend on nothing but the state. Where that is
// read from memory, the key is the carrier's rank among those that hold messages, in the order in which the
// state lists its objects. A step that changes a rank says so. Any other state is known by its history,
// and there the key names the first message that the carrier ever had.

const (
	directKey      = "direct"      // of a message that is received in the step that sends it
	unreachableKey = "unreachable" // of the messages in all carriers that the program can no longer use
)

// needKey is called when a task sends a message that is not hidden.
func (l *messageLog) needKey(c *carrier, sender int32) {
	if c.keyByHistory == "" {
		l.opened[sender]++
		c.keyByHistory = fmt.Sprintf("%s/%d", l.Place(sender), l.opened[sender])
	}
	if c.key == "" || c.key == unreachableKey {
		l.holding = append(l.holding, c)
	}
}

// assignKeys gives each carrier that holds messages its key in the state after the step.
func (l *messageLog) assignKeys() {
	ranks := l.ranks()
	var holding []*carrier
	var rekeyed []model.Message
	for _, c := range l.holding {
		before := c.key
		switch {
		case c.shown == 0:
			c.key = ""
			continue
		case ranks == nil:
			c.key = c.keyByHistory
		case ranks[c] == 0:
			c.key = unreachableKey
		default:
			c.key = strconv.Itoa(ranks[c])
		}
		if before != "" && before != c.key {
			rekeyed = append(rekeyed, model.Message{Event: model.Rekeyed, Key: before, NewKey: c.key})
		}
		if newest := c.waiting[len(c.waiting)-1]; newest.sentAt == l.step {
			newest.sentAs = c.key
		}
		if c.key != unreachableKey {
			holding = append(holding, c)
		}
	}
	// The order of l.holding depends on the history.
	slices.SortFunc(rekeyed, func(a, b model.Message) int { return strings.Compare(a.Key, b.Key) })
	l.holding, l.now.rekeyed = holding, rekeyed
}

// ranks numbers from 1 the carriers that hold messages and can still be used. It returns nil if memory was not read.
func (l *messageLog) ranks() map[*carrier]int {
	state := &l.run.Steps[l.step]
	if state.Memory == 0 || len(l.holding) == 0 {
		return nil
	}
	ranks := map[*carrier]int{}
	for _, name := range planned.In(l.run.Names, state.ObjectNames) {
		if c := l.carriers[name.ID]; c != nil && c.shown > 0 {
			ranks[c] = len(ranks) + 1
		}
	}
	return ranks
}
