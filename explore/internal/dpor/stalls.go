package dpor

// A stall conflicts with every step, as it matters how far each task has come when the clock
// overtakes it. So it is searched like a task that is started by each step that sets a deadline,
// and whose one operation races with every step that does not have to come before that one.

// findStalls makes sure that the stall is tried in every state in which it could come.
func (a *Analyser) findStalls() {
	steps := a.run.Steps
	var setters []int32 // the steps that set a deadline, from step e on and up to the next barrier
	for e := int32(len(steps) - 1); e > 0; e-- {
		if steps[e].Barrier {
			setters = setters[:0]
		} else if steps[e].SetsDeadline && steps[e].MayStall {
			setters = append(setters, e)
		}
		if steps[e-1].MayStall {
			a.demandEach(e)
			continue
		}
		for _, setter := range setters {
			if !a.before(e, setter) {
				a.approach(e, setter, nil)
			}
		}
	}
}

// findHiddenByEnd tries the other options of a step that has cut its run short. A search goes on
// after a failure that a long stall excuses, and something worse might have come first.
func (a *Analyser) findHiddenByEnd() {
	if last := int32(len(a.run.Steps) - 1); last > 0 && a.run.Steps[last].Aborts {
		a.demandEach(last)
	}
}

// demandEach asks for every option that step e could have taken.
func (a *Analyser) demandEach(e int32) {
	for i := range a.optionsAt(e) {
		a.demand(e, int32(i))
	}
}
