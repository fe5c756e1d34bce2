package check

import (
	"github.com/ravel/ravel/explore/internal/explain"
	"github.com/ravel/ravel/explore/internal/search"
	"github.com/ravel/ravel/explore/internal/symbolic"
	"github.com/ravel/ravel/explore/internal/token"
	"github.com/ravel/ravel/internal/model"
	"github.com/ravel/ravel/internal/table"
)

// The verdicts.
const (
	Proved       = "proved"
	Timed        = "timed"
	Violated     = "violated"
	Inconclusive = "inconclusive"
)

// A Result is all that a check or a replay found out.
type Result struct {
	Info    model.Info
	Options Options
	Limits  search.Limits

	Verdict string
	Limit   table.Limit  // what ended the search early
	Table   *table.Table // for pictures

	// How much was searched.
	States, Transitions int
	Reduced             bool
	Symmetry            *Symmetry      // nil unless a state was counted as one with its images
	Schedules           uint64         // how many schedules a DFS has run
	Seeds               table.Seeds    // the seeds that a sample has run
	CutRuns             uint64         // how many of its runs reached the limit on steps
	Symbolic            *symbolic.Size // in place of States and Transitions, if the search was symbolic

	// What qualifies a clean search.
	Caveats []string // why it proves nothing
	Apart   []string // what kept states apart
	// Preemptions, if set, says that every run without a stall and with at most so many preemptions was tried.
	Preemptions *int
	Growth      explain.Growth
	Scope       Scope
	Live        LiveRuns

	Stalls Stalls
	Real   RealRuns
	// Excused has a failing run that is no violation: it needs a long stall, or only the simulation can have it.
	Excused *Result

	observed    model.Observation // what the runs without a stall have relied on
	noSymmetry  string            // why a search with symmetry was given up
	mayLoop     bool              // the graph may have a cycle that the program's own order never leaves
	TrySymbolic bool              // a symbolic search may get past the limit

	// These describe a violation.
	Found      *search.Counterexample
	Schedule   *token.Schedule
	Events     []model.Event      // the set-up and the steps of the run; a replay always has them
	Met        []search.Violation // every violation that the search came across
	Shortest   bool
	Unshrunk   int // the steps that the counterexample first had
	LastChance *explain.LastChance
	Odds       *explain.Odds
	UnderFIFO  string
	OnlyFIFO   bool // the failure was found by searching first-in-first-out order, after any order had none

	// These are set by a replay.
	Replayed   *token.Schedule
	Divergence string   // completes "the run diverged from the recorded one ..."
	Further    *Further // what was searched next; nil if the recorded schedule has failed

	Saved      *token.Schedule // the saved schedule that has led a check to its failure, if any
	nearbyRuns int
	earlyFIFO  *fifoFindings // what a short search in first-in-first-out order found, as soon as there was a failure
}

// isProof reports whether an exhaustive search has covered everything, and found nothing.
func (r *Result) isProof() bool {
	return !r.Options.Sampled() && r.Found == nil && r.Limit == "" && len(r.Caveats) == 0
}

// Title returns the program's name, with each parameter that is not at its default.
func (r *Result) Title() string { return model.Title(r.Info.Name, r.Info.Args) }

// setSchedule notes the counterexample in the form that is saved, with the words of its steps.
func (c *checker) setSchedule(events []model.Event) {
	r, found := c.result, c.result.Found
	s := &token.Schedule{
		Program: r.Info.Name, Entry: r.Info.Entry, Params: map[string]string{},
		FIFO: r.Options.Mode.FIFO, AnyTimers: r.Options.Mode.AnyTimers, Kind: found.Violation.Kind,
		Choices: found.Choices, Loop: found.Loop, Marks: make([]byte, len(found.Choices)), Version: 1,
	}
	if r.Info.External {
		s.Version, s.Stalls, s.Variation = token.CodeVersion, r.Options.Mode.MaxStall > 0, r.Options.Mode.Variation
	}
	if s.Stalls && s.Kind == Failed {
		s.Version = token.StallVersion
		if found.Violation.IsAssertion() {
			s.AssertionStall = found.Violation.Stall
		}
	}
	if c.space.Observe().Uses&model.VariedDate == 0 {
		s.Variation.Date = 0 // so that a token is the same on any day
	}
	for _, arg := range r.Info.Args {
		if !arg.Default {
			s.Params[arg.Name] = arg.Value
		}
	}
	for i := 1; i < len(events); i++ {
		s.Marks[i-1] = s.MarkOf(events[i].Step)
	}
	r.Schedule, r.Events = s, events
}
