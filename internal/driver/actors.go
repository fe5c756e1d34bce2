package driver

import "slices"

// A moveEdit gives the moves of a state as a change to the sorted moves of the
// state before. With whole lists, a run would cost its steps times its tasks.
type moveEdit struct {
	Removed []string `json:"removed"`
	Added   []string `json:"added"`
	before  *node
}

// An actorList holds the moves of the last state with an edit that was asked about.
// Going on to the next such state costs only its edit.
type actorList struct {
	listed *node
	actors []string
}

// actor returns who makes a move of a state.
func (l *actorList) actor(n *node, move int) string {
	if move == n.state.Moves {
		return heldActor
	}
	return l.list(n)[move]
}

// list returns who makes each move of a state. It is valid until the next call.
func (l *actorList) list(n *node) []string {
	if n.edit == nil {
		return n.actors
	}
	var edits []*moveEdit
	base := n
	for ; base != l.listed && base.edit != nil; base = base.edit.before {
		edits = append(edits, base.edit)
	}
	if base != l.listed {
		l.actors = append(l.actors[:0], base.actors...)
	}
	for _, edit := range slices.Backward(edits) {
		for _, actor := range edit.Removed {
			if i, found := slices.BinarySearch(l.actors, actor); found {
				l.actors = slices.Delete(l.actors, i, i+1)
			}
		}
		for _, actor := range edit.Added {
			i, _ := slices.BinarySearch(l.actors, actor)
			l.actors = slices.Insert(l.actors, i, actor)
		}
	}
	l.listed = n
	return l.actors
}
