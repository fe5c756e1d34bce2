package explore

import (
	"context"
	"fmt"
	"slices"

	"github.com/ravel/ravel/graph"
	"github.com/ravel/ravel/internal/model"
	"github.com/ravel/ravel/internal/table"
)

// Replay runs a schedule again. The verdict is "violated" if it still breaks
// something. Otherwise it is "inconclusive", and the report says at which step the
// program diverged from the schedule, or that the failure is gone.
func Replay(ctx context.Context, p Program, schedule *Schedule) (*Report, error) {
	o := Options{Params: schedule.Params, FIFO: schedule.fifo, AnyTimers: schedule.anyTimers}
	if schedule.kind == unreachable {
		return Check(ctx, p, o) // no one run shows that something never happens
	}
	if err := o.complete(); err != nil {
		return nil, err
	}
	var r *Report
	err := conduct(ctx, p, o, model.Settings{Check: true, Lines: true}, func(s *search) error {
		r = s.newReport()
		return s.replay(r, schedule)
	})
	if err != nil {
		return nil, err
	}
	return r, nil
}

// narrate runs the counterexample live, which gives its source lines and shows that it replays.
func (r *Report) narrate(ctx context.Context, p Program) error {
	schedule := r.newSchedule(r.found, nil)
	if r.found.kind == unreachable {
		r.Failure = &Failure{r.found.kind, r.found.message, schedule}
		return nil
	}
	again, err := Replay(ctx, p, schedule)
	if err != nil {
		return err
	}
	if again.found == nil {
		return errNotRepeatable(r.Program)
	}
	r.Failure, r.story = again.Failure, again.story
	return nil
}

func (s *search) replay(r *Report, schedule *Schedule) error {
	origin := s.origin()
	origin.Exhaustive = true
	k, err := s.newSketch(origin)
	if err != nil {
		return err
	}
	run := s.firstRunner()
	run.labels = &labeller{catalog: &k.Catalog}
	// The only round may be one in which what is waited for comes to hold.
	loop := &looper{follower: follower{choices: schedule.choices, eager: schedule.kind == liveness}, from: len(schedule.choices) - schedule.loop}
	notes := scribe{strategy: loop}
	told, err := run.tell(&notes, len(schedule.choices))
	if err != nil {
		return err
	}
	r.story, r.Limit, r.replayed = told.story, string(s.stoppedBy()), schedule
	c := run.witness(told.ending, &notes)
	if schedule.loop > 0 && loop.closed(&run.Run) && (!c.found() || c.kind == liveness) {
		escaped := false
		if s.info.MustEnd {
			escaped, err = run.canEnd()
		}
		if !escaped {
			c.violation, c.loop = s.starved(told.held), schedule.loop
		}
	}
	if c.outcome.Kind == model.Limit {
		c.outcome = model.Outcome{}
	}
	k.add(k.start, c.hops, c.outcome, nil)
	t := k.table()
	r.Graph, r.divergence = table.As[graph.Graph](t), schedule.divergence(told.story)
	if c.found() {
		c.mark(t)
		r.Verdict, r.found = Violated, c
		r.Failure = &Failure{c.kind, c.message, r.newSchedule(c, told.story)}
	}
	return err
}

// A looper is a follower that sees whether its last choices make a fair loop.
type looper struct {
	follower
	from  int
	start uint64
	owed  []string // the actors that could move all through the loop, and have not
}

func (l *looper) Move(run *model.Run) int {
	if state := run.Machine.State(); l.next >= l.from && l.next < len(l.choices) {
		var able []string
		for move := 0; move < state.Moves || move == state.Moves && state.Held; move++ {
			able = append(able, run.Machine.Actor(move))
		}
		if l.next == l.from {
			l.start, l.owed = state.ID, slices.Clone(able)
		}
		l.owed = slices.DeleteFunc(l.owed, func(actor string) bool {
			return actor == l.choices[l.next].Actor || !slices.Contains(able, actor)
		})
	}
	return l.follower.Move(run)
}

func (l *looper) closed(run *model.Run) bool {
	return l.next == len(l.choices) && run.Machine.State().ID == l.start && len(l.owed) == 0
}

// escapeSteps is how long a replay looks for a way out of a loop that had none.
const escapeSteps = 300

// canEnd goes on at random, and reports whether the run ends.
func (r *runner) canEnd() (ended bool, err error) {
	choose := uniform()
	choose.Seed(0)
	for i := 0; i < escapeSteps && r.Open() > 0 && err == nil; i++ {
		err = r.Step(choose.Move(&r.Run), choose)
	}
	return r.Open() == 0, err
}

// divergence says where a run first differs from the schedule, if it does.
func (s *Schedule) divergence(run story) string {
	steps := run.steps()
	for i, e := range steps[:min(len(steps), len(s.marks))] {
		if markOf(e.Step) != s.marks[i] {
			return fmt.Sprintf("at step %d, where %s now %s", i+1, e.Name, e.Text)
		}
	}
	if len(steps) < len(s.choices) {
		return fmt.Sprintf("at step %d, where %s cannot move", len(steps)+1, run.nameOf(s.choices[len(steps)].Actor))
	}
	return ""
}

func (s story) nameOf(actor string) string {
	for _, e := range s {
		if i := slices.IndexFunc(e.Tasks, func(t model.Task) bool { return t.Place == actor }); i >= 0 {
			return e.Tasks[i].Name
		}
		if e.Actor == actor {
			return e.Name
		}
	}
	return "the task, rule or timer that took it"
}
