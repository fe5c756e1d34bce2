package check

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/ravel/ravel/internal/model"
	"github.com/ravel/ravel/internal/table"
)

// A Scope says what a clean search has shown, and what that rests on.
type Scope struct {
	Holding    []model.Property // those that were judged
	Assumes    []string         // the riskiest first
	Hints      []string
	Timers     bool     // some timer fired
	Advice     []string // on how to get past the limit
	StepAdvice []string // takes the place of all other advice, if runs reached the limit on steps
	Deadlocks  bool     // some task must finish, so a deadlock could have been found

	risks map[string]int // for each assumption, a number that is higher the riskier it is
}

// noteSteps reads the scope off the graph of an exhaustive search.
func (r *Result) noteSteps(t *table.Table) {
	r.Caveats, r.Apart = t.Caveats(), t.Apart()
	s := &r.Scope
	var withdrawn []string
	note := func(step *model.Step) {
		s.Assumes, s.Hints = appendNew(s.Assumes, step.Assumes), appendNew(s.Hints, step.Hints)
		withdrawn = appendNew(withdrawn, step.WithdrawnHints)
		s.Timers = s.Timers || step.Kind == model.ClockActor
		s.Deadlocks = s.Deadlocks || slices.ContainsFunc(step.Tasks, func(task model.Task) bool { return !task.Daemon })
	}
	note(&t.Setup)
	for i := range t.Steps {
		note(&t.Steps[i])
	}
	s.Hints = slices.DeleteFunc(s.Hints, func(hint string) bool { return slices.Contains(withdrawn, hint) })
}

// noteObserved adds what the program says of itself, and of its runs so far.
func (c *checker) noteObserved() {
	r, s := c.result, &c.result.Scope
	observed := c.space.Observe()
	notes := slices.Concat(observed.Notes, r.Info.Notes)
	if r.Limit != "" {
		r.Caveats = appendNew(r.Caveats, model.Texts(notes, model.CutCaveat))
	}
	r.Caveats = appendNew(r.Caveats, model.Texts(notes, model.Caveat))
	s.Hints = appendNew(s.Hints, model.Texts(notes, model.Hint))
	s.Deadlocks = s.Deadlocks || r.Info.Plans
	s.assume(model.Texts(notes, model.Assumption), observed.Risks)
	s.Advice = model.Texts(notes, model.Advice)
	if r.Limit == table.MaxSteps {
		s.StepAdvice = model.Texts(notes, model.StepAdvice)
	}
}

// assume adds to what a proof rests on, and keeps the riskiest first.
func (s *Scope) assume(more []string, risks map[string]int) {
	if s.risks == nil {
		s.risks = map[string]int{}
	}
	maps.Copy(s.risks, risks)
	s.Assumes = appendNew(s.Assumes, more)
	slices.SortStableFunc(s.Assumes, func(a, b string) int { return cmp.Compare(s.risks[b], s.risks[a]) })
}

func appendNew(list, more []string) []string {
	for _, item := range more {
		if !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}

// noteJudged lists the properties that a complete, clean search has really judged.
// Each of the others is a caveat, as nothing may hold vacuously.
func (r *Result) noteJudged(t *table.Table, held uint64, visitedStates bool) {
	s := &r.Scope
	returns := slices.ContainsFunc(t.Outcomes, func(o model.Outcome) bool { return o.Kind == model.Returned })
	judgesEnds := false
	for i, p := range r.Info.Properties {
		judgesEnds = judgesEnds || p.Kind == model.AtEnd
		switch {
		case p.Kind == model.Premise:
		case i > 0 && r.Info.Properties[i-1].Kind == model.Premise && held>>(i-1)&1 == 0:
			r.Caveats = append(r.Caveats, fmt.Sprintf("%q was never judged: %s", p.Name, r.Info.Properties[i-1].Name))
		case p.Kind == model.LeadsTo && !visitedStates:
			r.Caveats = append(r.Caveats, fmt.Sprintf("%q is a LeadsTo property, which only an isolated program can prove", p.Name))
		case p.Kind == model.AtEnd && !returns:
			r.Caveats = append(r.Caveats, fmt.Sprintf("%q was never judged: it is an AtEnd property, and no run ends", p.Name))
		case p.Kind == model.Eventually && !visitedStates:
			r.Caveats = append(r.Caveats, fmt.Sprintf("%q is an Eventually property, which only an isolated program can prove", p.Name))
		case p.Kind == model.Eventually && t.Holds[0]>>i&1 == 1:
			s.Hints = append(s.Hints, fmt.Sprintf("%q already holds at the start, and an Eventually property need hold only once; "+
				"LeadsTo can ask for it each time", p.Name))
			fallthrough
		default:
			s.Holding = append(s.Holding, p)
		}
	}
	if (s.Deadlocks || judgesEnds) && slices.ContainsFunc(t.Steps, func(step model.Step) bool { return !model.IsFair(step.Actor) }) {
		s.Assumes = append(s.Assumes, "a run has not ended, or deadlocked, while an unfair rule can still change something")
	}
	if !s.Deadlocks && returns && !judgesEnds {
		s.Hints = append(s.Hints, "no task has to finish, so a run in which nothing can move counts as returned; "+
			"say with AtEnd what must hold by then")
	}
}

// noteIdleRules keeps a live search from proving what rests on the declaration of an isolated
// program: that a run has ended once its rules lead only back to the same state.
func (r *Result) noteIdleRules(t *table.Table) {
	if !r.Options.Mode.Live || !r.Info.Mergeable {
		return
	}
	for from, e := range t.EachEdge {
		if edge := t.Edges[e]; edge.To == from && t.States[from].End != 0 {
			r.Caveats = append(r.Caveats, fmt.Sprintf("rule %s can fire for ever and changes no Var, "+
				"so it was not run again to see what else it may change", t.Steps[edge.Step].Name))
			return
		}
	}
}

// mayHideEndlessRuns reports whether a proof could be taken to say that runs end, though no property has asked for that.
func (r *Result) mayHideEndlessRuns() bool {
	return !r.Info.MustEnd && (r.Scope.Deadlocks || r.judges(model.AtEnd)) && !r.judges(model.Eventually) && !r.judges(model.LeadsTo)
}

func (r *Result) judges(kind model.PropertyKind) bool {
	return slices.ContainsFunc(r.Scope.Holding, func(p model.Property) bool { return p.Kind == kind })
}

// noteEndless warns of states from which no run can end, and of any task that is no daemon and never finishes from there.
func (r *Result) noteEndless(endless, unfinished bool) {
	if unfinished {
		r.Scope.Hints = append(r.Scope.Hints, "from some states, a task that is no daemon goes round a loop and can never finish; "+
			"that is no deadlock, so say with Eventually what must happen")
	}
	if endless && r.judges(model.AtEnd) {
		r.Scope.Hints = append(r.Scope.Hints, "from some states no run can end, and AtEnd says nothing of those runs")
	}
}
