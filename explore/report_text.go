package explore

import (
	"fmt"
	"io"
	"strings"

	"github.com/ravel/ravel/internal/text"
)

// WriteText writes the report for people, within the given width. The command is
// how to start ravel, for the line that replays a failure.
func (r *Report) WriteText(w io.Writer, width int, command string) error {
	_, err := io.WriteString(w, r.text(width, func(token string) string { return command + " replay " + token }))
	return err
}

func (r *Report) text(width int, replay func(token string) string) string {
	p := &page{Report: r, width: width}
	switch {
	case r.Failure != nil:
		p.violated()
		fmt.Fprintf(p, "\nReplay it:\n  %s\n", replay(r.Failure.Schedule.Token()))
	case r.replayed != nil:
		p.notReproduced()
	case r.Verdict == Proved:
		p.proved()
	default:
		p.inconclusive()
	}
	return p.String()
}

// A page is a report being put into words.
type page struct {
	*Report
	strings.Builder
	width int
}

func (p *page) say(format string, args ...any) { p.wrap("", "", fmt.Sprintf(format, args...)) }

func (p *page) wrap(first, rest, words string) {
	for _, line := range text.Wrap(text.Clip(words, 2000), p.width-len(first)) {
		p.WriteString(first + line + "\n")
		first = rest
	}
}

func (p *page) bullets(heading string, items []string) {
	if len(items) > 0 {
		p.WriteString("\n")
		p.say("%s", heading)
	}
	for _, item := range items {
		p.wrap("  - ", "    ", item)
	}
}

func (p *page) searched() string {
	size := text.Count(p.States, "state") + " and " + text.Count(p.transitions, "transition")
	switch {
	case p.schedules > 0:
		return "it ran " + text.Count(p.schedules, "schedule") + ", through " + size
	case p.reduced:
		return "it visited " + size + ", and left out orders that change nothing (partial-order reduction)"
	}
	return "it visited " + size
}

func (p *page) strategy() string {
	if p.options.PCT {
		return "PCT"
	}
	return "uniform"
}
