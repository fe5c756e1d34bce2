package draw

import (
	"strings"

	"github.com/ravel/ravel/internal/model"
	"github.com/ravel/ravel/internal/table"
	"github.com/ravel/ravel/internal/text"
)

// The most columns of a user's text that a label or a line of a tooltip shows,
// and the most lines of a tooltip.
const (
	maxLabel    = 44
	maxTipWidth = 160
	maxTipLines = 40
)

// stepWords says who did what.
func stepWords(step *model.Step) string {
	if step.Kind == model.RuleActor {
		return step.Name + ": " + step.Text
	}
	return step.Name + " " + step.Text
}

// stepLabel is stepWords in one or two short lines. A rule's name already says
// what it does, unless it makes choices.
func stepLabel(step *model.Step) []string {
	const width, longest = 32, 80
	words := step.Name
	if step.Kind != model.RuleActor || len(step.Picks) > 0 {
		words = stepWords(step)
	}
	words = squeeze(words, longest)
	if text.Width(words) <= width {
		return []string{words}
	}
	// Break near the middle, and rather between phrases than within one.
	cut, least := -1, longest/2
	for i := range words {
		if cost := max(text.Width(words[:i]), text.Width(words[i:])); words[i] == ' ' && !strings.HasPrefix(words[i:], " = ") {
			if cost -= 8; strings.HasSuffix(words[:i], ",") || strings.HasSuffix(words[:i], ":") {
				cost -= 8
			}
			if cost < least {
				cut, least = i, cost
			}
		}
	}
	if cut < 0 {
		return []string{squeeze(words, maxLabel)}
	}
	return []string{words[:cut], words[cut+1:]}
}

// squeeze is text.Clip for paths, messages and steps, which often differ only at the end.
func squeeze(s string, width int) string {
	if s = text.Plain(s); text.Width(s) <= width {
		return s
	}
	tail := []rune(s)
	tail = tail[max(len(tail)-width/2, 0):]
	for text.Width(string(tail)) > width/2 {
		tail = tail[1:]
	}
	return text.Clip(s, width-width/2) + string(tail)
}

func outcomeWords(o model.Outcome) string {
	switch {
	case o.Value == "":
		return string(o.Kind)
	case o.Kind == model.Returned:
		return "returned " + o.Value
	}
	return string(o.Kind) + ": " + o.Value
}

// end returns the outcome of the runs that end at a state.
func (s *subject) end(state uint32) (o model.Outcome, ends bool) {
	if n := s.States[state].End; n > 0 {
		return s.Outcomes[n-1], true
	}
	return o, false
}

// stateLines tells all about a state.
func (s *subject) stateLines(state uint32, scene table.Scene) []string {
	var lines []string
	if state == 0 {
		lines = append(lines, "start")
	}
	if outcome, ends := s.end(state); ends {
		lines = append(lines, outcomeWords(outcome))
	}
	if s.shares != nil {
		lines = append(lines, s.shares.words(s.shares.stateIn[state]))
	}
	if n := s.untaken[state]; n > 0 {
		lines = append(lines, text.Count(n, "choice")+" unexplored")
	}
	for _, task := range scene.Tasks[:min(len(scene.Tasks), maxTipLines)] {
		lines = append(lines, strings.TrimSuffix(task.Name+": "+s.StatusWord(task.Status)+", "+task.Detail, ", "))
	}
	for _, v := range scene.Vars[:min(len(scene.Vars), maxTipLines)] {
		lines = append(lines, v.Name+" = "+v.Value)
	}
	return clipLines(lines)
}

// edgeLines tells all about a transition.
func (s *subject) edgeLines(edge uint32) []string {
	step := &s.Steps[s.Edges[edge].Step]
	lines := []string{stepWords(step)}
	if step.Where != "" {
		lines = append(lines, step.Where)
	}
	if s.shares != nil {
		lines = append(lines, s.shares.words(s.shares.edgeIn[edge]))
	}
	if s.heaviest > 0 {
		lines = append(lines, "taken "+text.Count(s.Runs[edge], "time"))
	}
	if m, marked := s.marked[edge]; m.loop {
		lines = append(lines, "on the loop of the failing run")
	} else if marked {
		lines = append(lines, "on the failing run")
	}
	return clipLines(lines)
}

func clipLines(lines []string) []string {
	if len(lines) > maxTipLines {
		lines = append(lines[:maxTipLines-1], "…")
	}
	for i, line := range lines {
		lines[i] = text.Clip(line, maxTipWidth)
	}
	return lines
}
