package driver

import (
	"encoding/json"
	"fmt"
	"slices"

	"github.com/ravel/ravel/internal/model"
)

// findDifference runs a schedule a few times in a new process, and says what is
// first seen to differ between the runs. It returns "" if nothing is.
func (o *opened) findDifference(schedule *path) string {
	const runs = 3
	p, _, err := o.pool.launch(&learner{program: o})
	if err != nil {
		return ""
	}
	defer o.pool.discard(p)
	first := o.describeRun(p, schedule)
	for range runs - 1 {
		again := o.describeRun(p, schedule)
		for i := range min(len(first), len(again)) {
			if words := difference(first[i], again[i]); words != "" {
				return words
			}
		}
	}
	return ""
}

// describeRun returns the set-up and the steps of a schedule, as far as it can be followed.
func (o *opened) describeRun(p *process, schedule *path) (steps []model.Step) {
	var choices []choice
	for ; schedule != nil; schedule = schedule.before {
		choices = append(choices, schedule.last)
	}
	start, withLines := schedule.starting(o.args), o.mode
	withLines.Lines, start.Mode = true, &withLines
	p.send(request{Start: start})
	for {
		r, err := p.receive()
		var step model.Step
		if err == nil && r.Ask != nil {
			p.send(request{Answer: new(int64)})
			continue
		} else if err != nil || json.Unmarshal(r.Step, &step) != nil {
			return steps
		}
		step.Mask()
		steps = append(steps, step)
		last := len(choices) - len(steps)
		if last < 0 || r.Edit == nil && !slices.Contains(r.Moves, choices[last].Actor) {
			return steps
		}
		p.send(request{Step: &choices[last]})
	}
}

func difference(a, b model.Step) string {
	for _, one := range a.Vars {
		for _, other := range b.Vars {
			if one.Key == other.Key && one.Value != other.Value {
				return fmt.Sprintf("%s is %s in one run and %s in another", one.Name, one.Value, other.Value)
			}
		}
	}
	if a.Text != b.Text {
		return fmt.Sprintf("%s %s in one run, and in another %s", a.Name, a.Text, b.Text)
	}
	return ""
}

func inParentheses(words string) string {
	if words == "" {
		return ""
	}
	return " (" + words + ")"
}
