package sched

import "github.com/ravel/ravel/internal/lang/golang/guest/wire"

// knownStates are the states at which a run ends, since the search goes on from them in other runs.
type knownStates struct {
	inUse    bool
	ofSearch map[uint64]struct{}
	ofRun    map[uint64]struct{}
}

// update takes in the states that a request brings.
func (k *knownStates) update(request *wire.Request) {
	k.inUse = request.StopsAtKnown
	if !k.inUse {
		return
	}
	if request.KeptStates == 0 {
		k.ofSearch = make(map[uint64]struct{}, len(request.NewStates))
	}
	for _, state := range request.NewStates {
		k.ofSearch[state] = struct{}{}
	}
	k.ofRun = map[uint64]struct{}{}
}

// noteState records the state that the last step has led to, if the plan asks for that.
func (r *run) noteState() {
	if !r.merges() {
		return
	}
	r.followStep()
	if int(r.step) >= r.plan.MergeFrom && !r.standstill.beyond {
		r.hashState(&r.Steps[r.step])
	}
}

// isKnown reports whether the run is to end, because the search or the run itself has been in its state before.
func (r *run) isKnown() bool {
	k, state := &proc.known, r.Steps[r.step].Memory
	if !k.inUse || state == 0 || int(r.step) <= r.plan.MergeFrom {
		return false
	}
	_, searched := k.ofSearch[state]
	_, repeated := k.ofRun[state]
	k.ofRun[state] = struct{}{}
	return (searched || repeated) && len(r.prefix) == 0
}
