package dpor

import (
	"slices"

	"github.com/ravel/ravel/internal/planned"
)

// An Analysis is what a search needs of one run.
type Analysis struct {
	branch  *Branch
	steps   []step // from the branch's own on
	demands []demand
	options []int32 // of the demands
}

type step struct {
	state  uint64
	option int32
	picks  []planned.Pick
}

// A demand is for one of some options to be tried in a state of the run. If none is
// planned yet, the first will be.
type demand struct{ depth, from, to int }

// An Analyser finds the races of runs. It keeps its memory from one to the next.
type Analyser struct {
	// Stopped, if set, is asked often, as a run of a thousand tasks can take a minute to analyse.
	// Once it is true, the analysis is incomplete, and must not be added to a search.
	Stopped func() bool

	order
	out *Analysis
}

// Analyse returns nil if the run has not followed the branch's plan.
func (a *Analyser) Analyse(b *Branch, run *planned.Run) *Analysis {
	depth := b.depth()
	if depth > 0 && (len(run.Steps) <= depth || run.Steps[depth-1].State != b.from.id) {
		return nil
	}
	a.out = &Analysis{branch: b}
	for _, s := range run.Steps[depth:] {
		a.out.steps = append(a.out.steps, step{s.State, s.Taken, slices.Clone(planned.In(run.Picks, s.Picks))})
	}
	a.index(run)
	for i := 0; i < len(run.Waits) && !a.stopped(); i++ {
		w := &run.Waits[i]
		a.findRivals(w)
		if w.Until != 0 && !run.Steps[w.Until].Barrier {
			a.findOtherCases(w.Until, w)
		}
	}
	a.findOverdrafts()
	a.findStalls()
	a.findHiddenByEnd()
	return a.out
}

func (a *Analyser) stopped() bool { return a.Stopped != nil && a.Stopped() }

// findRivals finds the steps that a waiting operation could have come before.
func (a *Analyser) findRivals(w *planned.Wait) {
	for _, want := range planned.In(a.run.Wants, w.Wants) {
		if want.Kind == 0 {
			continue
		}
		accesses := a.accesses[want.Object]
		for _, access := range slices.Backward(accesses[:firstFrom(accesses, a.until(w))]) {
			if a.before(access.step, w.Since) {
				if access.Mode == planned.Write {
					break // and so are all earlier ones
				}
			} else if access.Rivals&want.Kind != 0 {
				a.reverse(access.step, w, want.Case)
			}
		}
	}
}

// reverse makes sure that a case of a waiting operation is tried before step e.
func (a *Analyser) reverse(e int32, w *planned.Wait, kase int32) {
	if w.Since > e {
		a.approach(e, w.Since, w)
		return
	}
	ready := false
	for i, o := range a.optionsAt(e) {
		if has, k := caseOf(o, w.Task); has && (k == kase || k == planned.NoCase) {
			a.try(e, i)
			ready = true
		}
	}
	for _, want := range planned.In(a.run.Wants, w.Wants) {
		if !ready { // even a change to a case that was ready counts, as it may leave only the default
			a.approachAccesses(e, want.Object, changes)
		}
		if !ready || want.Case == kase {
			a.findPartners(e, want)
		}
	}
}

func caseOf(o planned.Option, task int32) (has bool, kase int32) {
	if o.Partner == task {
		return true, o.PartnerCase
	}
	return o.Task == task, o.Case
}

// findOtherCases makes sure that an operation which step e ended is also tried in each other way.
func (a *Analyser) findOtherCases(e int32, w *planned.Wait) {
	options, taken := a.optionsAt(e), a.run.Steps[e].Taken
	for i, o := range options {
		if has, _ := caseOf(o, w.Task); has && int32(i) != taken {
			a.try(e, i)
		}
	}
	chose, kase := caseOf(options[taken], w.Task)
	for _, want := range planned.In(a.run.Wants, w.Wants) {
		if chose && want.Case == kase {
			continue
		}
		if !slices.ContainsFunc(options, func(o planned.Option) bool { has, k := caseOf(o, w.Task); return has && k == want.Case }) {
			a.approachAccesses(e, want.Object, changes)
		}
		a.findPartners(e, want)
	}
}

// try asks for an option that conflicts with step e. Other steps may commute with e and
// not with the option, as another read does when e reads and the option writes. It must
// then be tried after those as well.
func (a *Analyser) try(e int32, option int) {
	a.demand(e, int32(option))
	o := a.optionsAt(e)[option]
	for _, task := range [2]int32{o.Task, o.Partner} {
		if task == 0 {
			continue
		}
		w := a.waitAt(task, e)
		if w.Until > e && !a.before(e, w.Until) {
			a.approach(e, w.Until, nil)
		}
		_, kase := caseOf(o, task)
		for _, want := range planned.In(a.run.Wants, w.Wants) {
			if want.Case == kase || kase == planned.NoCase {
				a.approachAccesses(e, want.Object, func(access *access) bool { return access.Rivals&want.Kind != 0 })
			}
		}
	}
}

// findPartners approaches the steps that do not depend on step e, and bring a task to meet a want.
func (a *Analyser) findPartners(e int32, want planned.Want) {
	if want.Meets == 0 {
		return
	}
	others := a.wants[want.Object]
	for _, other := range others[firstFrom(others, e+1):] {
		if other.kind&want.Meets != 0 && !a.before(e, other.step) {
			a.approach(e, other.step, nil)
		}
	}
}

func changes(access *access) bool { return access.Mode != planned.Read }

// approachAccesses approaches some of the later accesses to an object that do not depend on step e.
func (a *Analyser) approachAccesses(e, object int32, matters func(*access) bool) {
	accesses := a.accesses[object]
	for i := firstFrom(accesses, e); i < len(accesses); i++ {
		dependent, counts := a.before(e, accesses[i].step), matters(&accesses[i])
		if counts && !dependent {
			a.approach(e, accesses[i].step, nil)
		}
		if accesses[i].Mode == planned.Write && (counts || dependent) {
			break // all later ones depend on it
		}
	}
}

// findOverdrafts handles counters. Steps that change one commute, unless it would go
// below zero. That cannot happen if each decrease has an increase to itself that must
// come before it. One that has none is tried before the increases.
func (a *Analyser) findOverdrafts() {
	for _, accesses := range a.accesses {
		for i := range accesses {
			down := &accesses[i]
			for k := i - 1; k >= 0 && down.Delta < 0; k-- {
				if up := &accesses[k]; up.Delta > 0 && a.before(up.step, down.step) {
					used := min(up.Delta, -down.Delta)
					up.Delta, down.Delta = up.Delta-used, down.Delta+used
				}
			}
			for k := 0; k < i && down.Delta < 0; k++ {
				if up := &accesses[k]; up.Rivals != 0 && up.Mode == down.Mode && !a.before(up.step, down.step) {
					a.approach(up.step, down.step, nil)
				}
			}
		}
	}
}

// demand asks for one of some options to be tried instead of step e.
func (a *Analyser) demand(e int32, options ...int32) {
	if a.optionsAt(e)[options[0]].Asleep {
		return
	}
	from := len(a.out.options)
	a.out.options = append(a.out.options, options...)
	a.out.demands = append(a.out.demands, demand{int(e) - 1, from, len(a.out.options)})
}

// approach asks for an option, instead of step e, that is the start of a way to a later
// step. If that step brings a task to an operation, any option will do that can go
// first and has nothing to do with the operation: its own runs meet the race again.
func (a *Analyser) approach(e, target int32, operation *planned.Wait) {
	if a.stopped() {
		return
	}
	var leading, harmless []int32
	options := a.optionsAt(e)
	for i, o := range options {
		next := a.nextStep(o.Task, e)
		if next == 0 || next == e || a.latest[next] >= e {
			continue
		}
		taken := a.optionsAt(next)[a.run.Steps[next].Taken]
		taken.Asleep = o.Asleep
		if taken != o {
			continue
		}
		switch {
		case a.before(next, target) && o.Asleep:
			return
		case a.before(next, target):
			leading = append(leading, int32(i))
		case operation != nil && !o.Asleep && a.unrelated(next, operation):
			harmless = append(harmless, int32(i))
		}
	}
	if len(leading) > 0 {
		a.demand(e, append(leading, harmless...)...)
		return
	}
	// The way there starts with something that the run does not show, such as the end of a spin.
	a.demandEach(e)
}

// unrelated reports whether a step that was taken during a wait, or before it, shares no object with it.
func (a *Analyser) unrelated(s int32, w *planned.Wait) bool {
	if s >= a.until(w) || a.run.Steps[s].Final || a.ended[s] == nil {
		return false
	}
	for _, theirs := range planned.In(a.run.Wants, a.ended[s].Wants) {
		if slices.ContainsFunc(planned.In(a.run.Wants, w.Wants), func(ours planned.Want) bool { return ours.Object == theirs.Object }) {
			return false
		}
	}
	return true
}
