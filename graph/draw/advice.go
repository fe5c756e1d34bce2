package draw

import (
	"slices"
	"strings"

	"github.com/ravel/ravel/internal/table"
	"github.com/ravel/ravel/internal/text"
)

// betterView names a view that would give an easier picture, if this one is hard to read.
func (s *diagram) betterView() string {
	if !s.hard || s.membership != nil || s.Kind() == table.OutcomesView {
		return ""
	}
	if s.better == nil {
		s.better = new(s.findBetterView())
	}
	return *s.better
}

func (s *diagram) findBetterView() string {
	// Making a view of a larger graph, just to see its size, would take too long.
	const maxToTry, easy = 300_000, 80
	full := s.Whole()
	if len(full.Outcomes) > 1 || full.Mark != nil && len(full.Results()) > 1 {
		return "--view outcomes shows the steps that decide how a run ends"
	}
	helps := func(name string, most int) bool {
		view, err := full.InView(name)
		return err == nil && len(view.States) > 2 && len(view.States) <= min(most, len(s.States)/2)
	}
	small := len(full.States) <= maxToTry
	if s.View == nil && (!small || helps(table.TasksView, easy)) {
		return "--view tasks shows only which tasks are live or done"
	}
	names := full.VarNames()
	if i := slices.IndexFunc(names[:min(len(names), 8)], func(name string) bool { return small && helps("vars:"+name, easy) }); i >= 0 {
		return "--view " + text.ShellWord("vars:"+text.Clip(names[i], maxLabel)) + " shows only that variable"
	}
	if s.View == nil && helps(table.TasksView, len(s.States)) {
		return "--view tasks gives a smaller graph"
	}
	return ""
}

// advice is the line under the title of a picture that is hard to read.
func (s *diagram) advice(zoomHelps bool) string {
	lines := []string{"too large to label"}
	if zoomHelps {
		lines[0] = "zoom in to read it"
	}
	if better := s.betterView(); better != "" {
		lines = append(lines, better)
	}
	return strings.Join(lines, "; ")
}
