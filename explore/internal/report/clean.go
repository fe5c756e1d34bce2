package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/ravel/ravel/explore/internal/explain"
	"github.com/ravel/ravel/explore/internal/search"
	"github.com/ravel/ravel/graph"
	"github.com/ravel/ravel/internal/model"
	"github.com/ravel/ravel/internal/table"
	"github.com/ravel/ravel/internal/text"
)

// proved words a complete search, and what its proof rests on.
func (w *writer) proved() {
	w.say("%s: proved", w.r.Title())
	shown := "No schedule fails."
	if w.r.Scope.Deadlocks {
		shown = "No schedule fails, deadlocks or leaves a task blocked."
	}
	w.say("%s The search is complete: %s.", shown, w.searched())
	if w.r.Stalls.Complete {
		w.say("Every stall was searched too.")
	}
	w.realRuns()
	if tested := w.r.Symmetry; tested != nil && tested.Complete {
		w.say("The symmetry was tested in each of those states, under every renaming.")
	} else if tested != nil {
		w.say("The symmetry was tested on a sample, of %s beside their images.", text.Count(tested.Compared, "state"))
	}
	if live := w.r.Live; live.Steps == live.Distinct && live.Distinct > 0 {
		w.say("Live runs took each of its %s, and agreed.", text.Count(live.Distinct, "distinct step"))
	} else if live.Distinct > 0 {
		w.say("Live runs took %s of its %s, and agreed.", humanize.Comma(int64(live.Steps)), text.Count(live.Distinct, "distinct step"))
	}
	var properties []string
	for _, property := range w.r.Scope.Holding {
		when := [...]string{
			model.Always: "always", model.AtEnd: "at the end", model.Sometimes: "sometimes",
			model.Eventually: "eventually, under weak fairness", model.LeadsTo: "each time, under weak fairness",
		}
		properties = append(properties, when[property.Kind]+": "+property.Name)
	}
	if w.r.Info.MustEnd {
		properties = append(properties, "from every state, an end can be reached")
	}
	w.bullets("These hold too:", properties)
	w.bullets("The proof is for this case only:", w.scope())
	w.bullets("States were kept apart by what ravel does not understand:", w.r.Apart)
	w.bullets("Worth knowing:", w.r.Scope.Hints)
}

func (w *writer) scope() []string {
	var scope, args []string
	for _, arg := range w.r.Info.Args {
		args = append(args, arg.Name+"="+arg.Value)
	}
	if len(args) > 0 {
		scope = append(scope, "the parameters are "+strings.Join(args, ", "))
	}
	scope = append(scope, w.r.Scope.Assumes...)
	mode := w.r.Options.Mode
	if mode.FIFO {
		scope = append(scope, "tasks run first in, first out (--order fifo)")
	}
	switch {
	case w.r.Stalls.Tried:
		scope = append(scope, fmt.Sprintf("a run has at most one stall, "+
			"and none overtakes a timer of %v or more that a test file made", model.Guard))
	case w.r.Scope.Timers && mode.AnyTimers:
		scope = append(scope, "any timer may fire at any step (--timers any)")
	case w.r.Scope.Timers:
		scope = append(scope, "timers fire at their deadlines (--timers exact)")
	}
	scope = append(scope, "code between scheduling points is atomic")
	if w.r.Symbolic != nil {
		scope = append(scope, "no two values of one task or Var share a 64-bit hash")
	} else if w.r.Schedules == 0 {
		chance := graph.Summary{States: w.r.States}.Collision()
		scope = append(scope, fmt.Sprintf("no two states share a hash; the chance that two do is %.0e", chance))
	}
	return scope
}

// inconclusive words a clean search that proves nothing, and what to try next.
func (w *writer) inconclusive() {
	w.say("%s: inconclusive", w.r.Title())
	if w.r.ContradictsSearch() {
		w.say("A real run fails, though no schedule does. " +
			"So the program does something that ravel does not model, and there is no proof.")
		w.wrap("", "  ", realFailure(w.r))
		w.out.WriteString("\n")
		w.say("The search itself is complete: %s.", w.searched())
		w.bullets("One of these assumptions may be wrong:", w.scope())
		return
	}
	if w.r.Excused != nil && w.r.Excused.Stall() == 0 {
		why := "sets a finalizer, and in ravel's simulation allocating collects no garbage"
		if w.r.Excused.SlowsLoops() {
			why = "has a busy loop, which in ravel's simulation takes far longer than on a real machine"
		} else if w.r.Excused.ReadsClock() {
			why = "reads the clock, and in ravel's simulation computing takes no time"
		}
		w.say("%s, but real runs pass. The program %s.", allFail(w.r.Excused), why)
		w.excused()
		return
	}
	switch {
	case w.r.Options.Sampled():
		w.say("Nothing broke in %s (%s), but a sample is no proof.", text.Count(w.r.Seeds.Count, "seed"), w.strategy())
		if w.r.CutRuns > 0 {
			w.say("%s reached --max-steps.", text.Count(w.r.CutRuns, "run"))
		}
		if w.r.Limit != "" {
			w.say("Seeds were left unrun because of %s.", limit(w.r.Limit, w.r.Limits))
		}
	case w.r.Limit != "":
		w.say("Nothing broke, but the search was ended by %s. Up to then %s.", limit(w.r.Limit, w.r.Limits), w.searched())
	default:
		w.say("Nothing broke, but the search could not cover everything; %s.", w.searched())
	}
	if w.r.Preemptions != nil {
		w.preemptions()
	}
	if w.r.Excused != nil {
		w.say("On a busy machine it %s.", margin(w.r.Excused))
		w.excused()
	}
	w.bullets("Not covered:", w.r.Caveats)
	w.bullets("States were kept apart by what ravel does not understand:", w.r.Apart)
	w.bullets("Worth knowing:", w.r.Scope.Hints)
	runs := text.Count(w.r.Growth.Runs, "sampled run") + " of up to " + text.Count(w.r.Growth.Steps, "step")
	w.bullets("What makes the space grow, going by "+runs+":", growthCauses(w.r.Growth))
	w.bullets("What to try:", w.advice())
}

// preemptions says what a search that is not complete has made certain.
func (w *writer) preemptions() {
	bound := "at most " + text.Count(*w.r.Preemptions, "preemption")
	if w.r.MayStall() {
		bound += " and no stall"
	}
	w.say("There is no failure with %s: every such schedule was tried. "+
		"A preemption is a switch away from a task that could have gone on.", bound)
}

func growthCauses(g explain.Growth) (causes []string) {
	const most = 3
	if names := slices.Compact(slices.Clone(g.Runnable)); len(g.Runnable) > 1 {
		if len(names) > most {
			names = append(names[:most], "…")
		}
		causes = append(causes, fmt.Sprintf("up to %d tasks can run at once: %s", len(g.Runnable), strings.Join(names, ", ")))
	}
	for _, task := range g.Tasks {
		causes = append(causes, fmt.Sprintf("task %s takes up to %s, each to a new state", task.Name, text.Count(task.N, "step")))
	}
	for _, v := range g.Vars {
		causes = append(causes, fmt.Sprintf("%s takes at least %s", v.Name, text.Count(v.N, "value")))
	}
	return causes
}

func limit(hit table.Limit, limits search.Limits) string {
	switch hit {
	case table.MaxStates:
		return fmt.Sprint(hit.Words(), " ", limits.MaxStates)
	case table.MaxSteps:
		return fmt.Sprint(hit.Words(), " ", limits.MaxSteps)
	}
	return hit.Words()
}

func (w *writer) advice() (tips []string) {
	if w.r.Options.Sampled() {
		tips = []string{"leave out --seeds, to search every schedule"}
		if !w.r.Options.Sample.PCT {
			tips = append(tips, "add --strategy pct, which finds rare orders sooner")
		}
		if w.r.CutRuns > 0 {
			tips = append(tips, "raise --max-steps, so that runs reach their end")
		}
		return tips
	}
	if len(w.r.Scope.StepAdvice) > 0 {
		return w.r.Scope.StepAdvice
	}
	if w.r.TrySymbolic {
		tips = append(tips, "add --symbolic, which can search far more states if each step uses only a few tasks and Vars")
	} else if w.r.Symbolic != nil && w.r.Limit != "" {
		tips = append(tips, "leave out --symbolic, which is slow if many tasks use one lock, channel or Var")
	}
	if w.r.Limit != "" && w.r.Limit != table.Interrupt {
		tips = append(tips, "raise --"+string(w.r.Limit), "make the program smaller: fewer tasks, rounds, values or faults")
		tips = append(tips, w.r.Scope.Advice...)
	}
	if w.r.Limit == "" && len(w.r.Scope.Holding) < len(w.r.Info.Properties) {
		return nil // sampling judges no more than this search did
	}
	return append(tips, "sample instead: --seeds 100000, with or without --strategy pct")
}
