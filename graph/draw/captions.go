package draw

import (
	"strings"

	"github.com/ravel/ravel/internal/model"
	"github.com/ravel/ravel/internal/table"
	"github.com/ravel/ravel/internal/text"
	"github.com/ravel/ravel/internal/words"
)

// The most columns of a user's text that a label or a line of a tooltip shows,
// and the most lines of a tooltip.
const (
	maxLabel    = 44
	maxTipWidth = 160
	maxTipLines = 40
)

// stepLabel is words.Step in one or two short lines. A rule's name already says
// what it does, unless it makes choices.
func stepLabel(step *model.Step) []string {
	const width, longest = 32, 80
	label := step.Name
	if step.Kind != model.RuleActor || len(step.Picks) > 0 {
		label = words.Step(step)
	}
	label = text.ClipMiddle(label, longest)
	if text.Width(label) <= width {
		return []string{label}
	}
	// Break near the middle, and prefer the space after a comma or colon.
	cut, least := -1, longest/2
	for i := range label {
		if cost := max(text.Width(label[:i]), text.Width(label[i:])); label[i] == ' ' && !strings.HasPrefix(label[i:], " = ") {
			if cost -= 8; strings.HasSuffix(label[:i], ",") || strings.HasSuffix(label[:i], ":") {
				cost -= 8
			}
			if cost < least {
				cut, least = i, cost
			}
		}
	}
	if cut < 0 {
		return []string{text.ClipMiddle(label, maxLabel)}
	}
	return []string{label[:cut], label[cut+1:]}
}

func outcomeWords(o *model.Outcome) string { return words.Outcome(o.Kind, o.Value) }

// stateLines returns the full description of a state, as in its tooltip.
func (s *diagram) stateLines(state uint32, contents table.Contents) []string {
	var lines []string
	if state == 0 {
		lines = append(lines, "start")
	}
	if outcome := s.Outcome(state); outcome != nil {
		lines = append(lines, outcomeWords(outcome))
	}
	if s.membership != nil {
		lines = append(lines, s.membership.words(s.membership.stateIn[state]))
	}
	if n := s.untaken[state]; n > 0 {
		lines = append(lines, words.Unexplored(n))
	}
	for _, task := range contents.Tasks[:min(len(contents.Tasks), maxTipLines)] {
		lines = append(lines, strings.TrimSuffix(task.Name+": "+s.StatusWord(task.Status)+", "+task.Detail, ", "))
	}
	for _, v := range contents.Vars[:min(len(contents.Vars), maxTipLines)] {
		lines = append(lines, v.Name+" = "+v.Value)
	}
	return clipLines(lines)
}

// edgeLines returns the tooltip of a transition.
func (s *diagram) edgeLines(edge uint32) []string {
	step := s.Step(edge)
	lines := []string{words.Step(step)}
	if step.Where != "" {
		lines = append(lines, step.Where)
	}
	if s.membership != nil {
		lines = append(lines, s.membership.words(s.membership.edgeIn[edge]))
	}
	if s.mostRuns > 0 {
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
