package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ravel/ravel/internal/model"
	"github.com/ravel/ravel/internal/text"
)

// blocked returns the tasks that wait at the end.
func (s trace) blocked() (waiting []model.Task) {
	for _, task := range model.TasksAfter(s) {
		if task.Status == model.Blocked && !task.Idle {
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
	// Among many, those that wait alike share a line, so that they do not hide the one that matters.
	type wait struct{ detail, where string }
	alike := map[wait]int{}
	if len(tasks) > most {
		tasks = slices.DeleteFunc(tasks, func(t model.Task) bool {
			alike[wait{t.Detail, t.Where}]++
			return alike[wait{t.Detail, t.Where}] > 1
		})
	}
	shared := s.placesWithASharedName()
	for _, task := range tasks[:min(len(tasks), most)] {
		name, detail := task.Name, task.Detail
		if shared[task.Place] {
			name += " [" + task.Place + "]"
		}
		if slices.ContainsFunc(task.Holders, func(place string) bool { return shared[place] }) {
			detail += " [" + strings.Join(task.Holders, ", ") + "]"
		}
		line := name + " " + detail
		if others := alike[wait{task.Detail, task.Where}] - 1; others > 0 {
			line = fmt.Sprintf("%s, like %s, %s", name, text.Count(others, "other"), detail)
		}
		if task.Daemon && len(task.Holders) == 0 { // a wait for a lock may be the deadlock itself
			line += ", as a daemon may"
		}
		if task.Where != "" {
			line += " (" + task.Where + ")"
		}
		fmt.Fprintf(b, "  %s\n", strings.Join(text.Wrap(text.Plain(line), width-4), "\n    "))
	}
	if len(tasks) > most {
		more := 0
		for _, t := range tasks[most:] {
			more += alike[wait{t.Detail, t.Where}]
		}
		fmt.Fprintf(b, "  and %d more\n", more)
	}
}

// placesWithASharedName returns the tasks that have the name of a holder of a lock, if several have it.
// Their names alone could seem to show a cycle of waits where there is none.
func (s trace) placesWithASharedName() map[string]bool {
	places, holds := map[string][]string{}, map[string]bool{}
	for _, task := range model.TasksAfter(s) {
		places[task.Name] = append(places[task.Name], task.Place)
		for _, holder := range task.Holders {
			holds[holder] = true
		}
	}
	shared := map[string]bool{}
	for _, namesakes := range places {
		if len(namesakes) > 1 && slices.ContainsFunc(namesakes, func(place string) bool { return holds[place] }) {
			for _, place := range namesakes {
				shared[place] = true
			}
		}
	}
	return shared
}
