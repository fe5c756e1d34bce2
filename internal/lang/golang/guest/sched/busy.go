package sched

import "github.com/ravel/ravel/internal/lang/golang/guest/wire"

// recordBusyTasks records the stacks of the tasks that took most of the steps of a long run that was cut, so that
// a report can name the loops that they are in.
func (r *run) recordBusyTasks() {
	const share = 10
	if r.End != wire.Cut || len(r.Steps) <= wire.LongRun || proc.booting {
		return
	}
	for _, t := range r.live {
		if t.started && int(t.id) < len(r.Tasks) && t.steps*share >= uint64(r.Work) {
			from := len(r.Stacks)
			r.Stacks = append(r.Stacks, proc.sites.traceback(t.g)...)
			r.Tasks[t.id].Stack = since(r.Stacks, from)
		}
	}
}
