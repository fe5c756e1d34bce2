package report

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize/english"

	"github.com/ravel/ravel/explore/internal/check"
	"github.com/ravel/ravel/internal/model"
	"github.com/ravel/ravel/internal/table"
	"github.com/ravel/ravel/internal/text"
	"github.com/ravel/ravel/internal/words"
)

// timed words a search that is clean as long as the machine keeps up.
func (w *writer) timed() {
	w.say("%s: timed", w.r.Title())
	if w.r.Excused != nil {
		w.say("It is right whenever the machine keeps up, but %s.", margin(w.r.Excused))
		w.excused()
	} else {
		w.say("It is right whenever the machine keeps up. No stall was found that breaks it, but stalls were only sampled.")
	}
	w.say("Without a stall no schedule fails, and that search is complete: %s.", w.searched())
	if w.r.Stalls.Complete {
		w.say("Every stall was searched too: no shorter one fails, and none leads to a deadlock, leak, race or panic.")
	} else if w.r.Excused != nil {
		w.say("Stalls were only sampled, so a shorter one may fail too.")
	}
	w.realRuns()
	w.bullets("Not covered:", w.stallGaps())
	w.bullets("This is for this case only:", w.scope())
	w.bullets("Worth knowing:", w.r.Scope.Hints)
}

// excused shows a failing run that is no violation.
func (w *writer) excused() {
	failed := &writer{r: w.r.Excused, width: w.width, replay: w.replay}
	failed.failure()
	failed.out.WriteString("\n")
	failed.steps()
	failed.replayCommand()
	w.out.WriteString(failed.out.String() + "\n")
	if stall := w.r.Excused.Stall(); stall > 0 {
		w.say("A failed assertion is a violation if its stall is no longer than --delay, which is %v.", w.r.Options.Delay)
	}
}

// margin returns "fails if worker stalls for 100ms".
func margin(failed *check.Result) string {
	var names []string
	for _, task := range trace(failed.Events).held() {
		names = append(names, task.Name)
	}
	who := "a task stalls"
	if len(names) == 1 {
		who = names[0] + " stalls"
	} else if len(names) > 1 {
		who = someOf(names) + " stall"
	}
	return "fails if " + who + " for " + text.Duration(failed.Stall())
}

func someOf(names []string) string {
	const most = 3
	if len(names) > most {
		names = append(names[:most-1:most-1], text.Count(len(names)-most+1, "other"))
	}
	return english.WordSeries(names, "and")
}

// held returns the tasks that the run's stall holds up.
func (s trace) held() (tasks []model.HeldTask) {
	for _, e := range s {
		if e.Stall == nil {
			continue
		}
		for _, task := range e.Stall.Tasks {
			if !slices.ContainsFunc(tasks, func(known model.HeldTask) bool { return known.Name == task.Name }) {
				tasks = append(tasks, task)
			}
		}
	}
	return tasks
}

// stallRow returns the row that comes before the first step of the run's stall.
func (s trace) stallRow(width int) string {
	var length time.Duration
	for _, e := range s {
		if e.Stall != nil {
			length = e.Stall.Length
		}
	}
	var who []string
	for _, task := range s.held() {
		if task.Where != "" {
			task.Name += " (" + task.Where + ")"
		}
		who = append(who, task.Name)
	}
	row := "a stall of " + text.Duration(length)
	if len(who) > 0 {
		row += " holds up " + someOf(who)
	}
	const indent = "         "
	return "      ══ " + strings.Join(text.Wrap(text.Plain(row)+" ══", width-len(indent)), "\n"+indent) + "\n"
}

// stallGaps say why stalls were only sampled.
func (w *writer) stallGaps() (gaps []string) {
	switch stalls := w.r.Stalls; {
	case stalls.Limit == table.MaxStates && !stalls.Limits.StatesGiven:
		gaps = append(gaps, "stalls beyond their budget of "+text.Count(stalls.Limits.MaxStates, "state")+"; --max-states sets another")
	case stalls.Limit != "":
		gaps = append(gaps, "stalls beyond "+limit(stalls.Limit, stalls.Limits))
	}
	for _, caveat := range w.r.Stalls.Caveats {
		gaps = append(gaps, "under a stall: "+caveat)
	}
	return gaps
}

// realRuns says what real runs have added to a clean search.
func (w *writer) realRuns() {
	switch runs := w.r.Real; {
	case runs.Passed:
		w.say("Real runs, without ravel's scheduler and clock, pass too.")
	case runs.Failure != nil:
		w.say("A real run has failed too, which took long enough for such a stall: %s", realFailure(w.r))
	case runs.TooSlow > 0:
		w.say("The real run was skipped, as it takes over %v.", runs.TooSlow)
	case runs.Err != nil:
		w.say("The real run was skipped: %v", runs.Err)
	}
}

func realFailure(r *check.Result) string {
	return words.Outcome(r.Real.Failure.Kind, r.Real.Failure.Value)
}

// variation names the values of a failing run that are not those which a search fixes.
func variation(v model.Variation) (values []string) {
	if v.Seed != 0 {
		values = append(values, "other orders of maps, sets and the like")
	}
	if v.Processors != 0 {
		values = append(values, text.Count(v.Processors, "processor"))
	}
	if v.Phase != 0 {
		values = append(values, "another time of day")
	}
	return values
}

// Remark says in a few words what qualifies a verdict, or returns "".
func Remark(r *check.Result) string {
	switch {
	case r.UnderFIFO == check.FIFONone:
		return "relies on first-in-first-out order"
	case r.Stall() > 0:
		return fmt.Sprintf("%s, after a stall of %s", label(r), text.Duration(r.Stall()))
	case r.Found != nil:
		return label(r)
	case r.ContradictsSearch():
		return "a real run fails, and no schedule does"
	case r.Limit != "":
		return words.StoppedBy(string(r.Limit))
	case r.Excused != nil && r.Excused.Stall() == 0:
		return "every schedule fails, and real runs pass"
	case r.Verdict == check.Inconclusive && len(r.Caveats) > 0:
		return r.Caveats[0]
	case r.Excused != nil:
		return margin(r.Excused)
	case r.Verdict == check.Timed:
		return "stalls were only sampled"
	}
	return ""
}

// label returns the kind of a result's failure, but tells a leak from other deadlocks.
func label(r *check.Result) string {
	if r.Found.Violation.Cause == model.Leak {
		return string(model.Leak)
	}
	return r.Found.Violation.Kind
}
