package report

import (
	"fmt"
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
	if len(s) > 0 && len(s[0].Vars) > 0 {
		start := text.Clip("at the start: "+strings.Join(changes(s[0].Step), ", "), longestCell)
		fmt.Fprintf(b, "%s\n\n", strings.Join(text.Fill(text.Clauses(start), l.width-len(gutter)), "\n"+gutter))
	}
	steps := s.steps()
	if len(steps) == 0 {
		return
	}
	g := newLanes(steps, l.width)
	g.writeHeading(b)
	for i, loop := 0, l.loop; i < len(steps); i++ {
		if skipped := len(steps) - l.most; l.most > 0 && skipped > 0 && i == l.most/4 {
			fmt.Fprintf(b, "   …  %s left out; --json has them all\n", text.Count(skipped, "step"))
			i += skipped
		}
		if from := len(steps) - loop; i >= from {
			fmt.Fprintf(b, "      ══ repeats for ever from step %d ══\n", from+1)
			loop = 0
		}
		g.writeStep(b, steps[i])
	}
}

func changes(step model.Step) []string {
	var list []string
	for _, v := range step.Vars {
		list = append(list, v.Name+" = "+v.Value)
	}
	return list
}

// blocked returns the tasks that wait at the end.
func (s trace) blocked() (waiting []model.Task) {
	for _, task := range model.TasksAfter(s) {
		if task.Status == model.Blocked {
			waiting = append(waiting, *task)
		}
	}
	return waiting
}

func (s trace) writeWaits(b *strings.Builder, width int) {
	const most = 20
	tasks := s.blocked()
	if len(tasks) > 0 {
		b.WriteString("\nWho waits for what:\n")
	}
	for _, task := range tasks[:min(len(tasks), most)] {
		line := task.Name + " " + task.Detail
		if task.Daemon {
			line += ", as a daemon may"
		}
		if task.Where != "" {
			line += " (" + task.Where + ")"
		}
		fmt.Fprintf(b, "  %s\n", strings.Join(text.Wrap(text.Plain(line), width-4), "\n    "))
	}
	if len(tasks) > most {
		fmt.Fprintf(b, "  and %d more\n", len(tasks)-most)
	}
}

func (s trace) writeTraceback(b *strings.Builder) {
	if len(s) > 0 && len(s[len(s)-1].Traceback) > 0 {
		b.WriteString("\nTraceback:\n")
		for _, line := range s[len(s)-1].Traceback {
			fmt.Fprintf(b, "  %s\n", text.Plain(line))
		}
	}
}
