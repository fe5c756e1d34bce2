package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ravel/ravel/internal/model"
	"github.com/ravel/ravel/internal/text"
)

// Run words a run's set-up and steps, and who waits for what if it ended in a deadlock.
func Run(events []model.Event, deadlocked bool, width int) string {
	var b strings.Builder
	trace(events).write(&b, layout{width: width})
	trace(events).writeTraceback(&b)
	if deadlocked {
		trace(events).writeWaits(&b, width)
	}
	return b.String()
}

// A trace is the set-up and the steps of a run.
type trace []model.Event

func (s trace) steps() []model.Event {
	if len(s) == 0 {
		return []model.Event{}
	}
	return s[1:]
}

// A layout says how to write a trace.
type layout struct {
	width int
	loop  int // how many of the last steps repeat for ever
	most  int // if not 0, steps beyond this many are left out of the middle
}

// write lays out the steps, each in the lane of its task.
func (s trace) write(b *strings.Builder, l layout) {
	s.writeSetupOutput(b, l.width)
	if len(s) > 0 && len(s[0].Vars) > 0 {
		start := text.Clip("at the start: "+strings.Join(earlierValues{}.changes(s[0]), ", "), longestCell)
		fmt.Fprintf(b, "%s\n\n", strings.Join(text.Fill(text.Clauses(start), l.width-len(gutter)), "\n"+gutter))
	}
	steps := foldLibraries(s.steps(), l.loop)
	if len(steps) == 0 {
		return
	}
	g := newLanes(steps, s.earlierValues(), l.width)
	g.writeHeading(b)
	loop := len(steps) - l.loop
	lines := unfolded(steps)
	if l.most > 0 && len(steps) > screenful {
		lines = append(fold(steps[:loop]), lines[loop:]...)
	}
	outputLines := s.outputLines()
	stall := slices.IndexFunc(steps, func(e model.Event) bool { return e.Stall != nil })
	for i := 0; i < len(lines); i++ {
		if skipped := len(lines) - l.most; l.most > 0 && skipped > 0 && i == l.most/4 {
			leftOut := steps[lines[i+skipped].first].Number - steps[lines[i].first].Number
			fmt.Fprintf(b, "   …  %s left out; --json has them all\n", text.Count(leftOut, "step"))
			i += skipped
		}
		if stall >= 0 && lines[i].first >= stall {
			b.WriteString(s.stallRow(l.width))
			stall = -1
		}
		if l.loop > 0 && lines[i].first >= loop {
			fmt.Fprintf(b, "      ══ repeats for ever from step %d ══\n", steps[loop].Number)
			l.loop = 0
		}
		if line := lines[i]; line.rounds > 0 {
			fmt.Fprintf(b, "   …  the last %s again, %s\n", text.Count(line.period, "step"), text.Count(line.rounds, "time"))
		} else if !onlyLeadsUp(steps[line.first]) {
			g.writeStep(b, steps[line.first])
			g.writeOutput(b, steps[line.first], outputLines, l.width)
		}
	}
	if slices.ContainsFunc(steps, onlyLeadsUp) {
		b.WriteString("      Steps that only lead up to a call are not shown.\n")
	}
}

// onlyLeadsUp reports whether a step has nothing to show but the call that its task is about to make.
func onlyLeadsUp(e model.Event) bool { return e.LeadsUp && len(e.Vars) == 0 && e.Output == "" }

// A line stands for one step, or for rounds that repeat the steps before them.
type line struct {
	first          int // the index of its step
	period, rounds int
}

func unfolded(steps []model.Event) []line {
	lines := make([]line, len(steps))
	for i := range lines {
		lines[i].first = i
	}
	return lines
}

// fold shows only the first round of a loop whose rounds all read the same.
func fold(steps []model.Event) (lines []line) {
	const longestPeriod, fewestRounds = 24, 3
	same := func(a, b *model.Event) bool {
		return a.Actor == b.Actor && a.Text == b.Text && a.Where == b.Where && a.Output == b.Output && slices.Equal(a.Vars, b.Vars)
	}
	for i, shown := 0, 0; i < len(steps); {
		next := line{first: i}
		for period := 1; period <= min(shown, longestPeriod); period++ {
			end := i
			for end < len(steps) && same(&steps[end], &steps[end-period]) {
				end++
			}
			if rounds := (end - i) / period; rounds >= fewestRounds && rounds*period > next.rounds*next.period {
				next.period, next.rounds = period, rounds
			}
		}
		lines = append(lines, next)
		if next.rounds > 0 {
			i, shown = i+next.rounds*next.period, 0
		} else {
			i, shown = i+1, shown+1
		}
	}
	return lines
}

func (s trace) writeTraceback(b *strings.Builder) {
	if len(s) > 0 && len(s[len(s)-1].Traceback) > 0 {
		b.WriteString("\nTraceback:\n")
		for _, line := range s[len(s)-1].Traceback {
			fmt.Fprintf(b, "  %s\n", text.Plain(line))
		}
	}
}
