package explore_test

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/ravel/ravel/explore"
	"github.com/ravel/ravel/explore/internal/token"
	"github.com/ravel/ravel/internal/model"
	"github.com/ravel/ravel/internal/planned"
	"github.com/ravel/ravel/internal/table"
	"github.com/ravel/ravel/internal/testenv"
)

var (
	increment = []fakeOp{{kind: load}, {kind: store}}
	passed    = model.Outcome{Kind: model.Returned}
	asserted  = model.Outcome{Kind: model.Failed, Cause: model.Assertion, Value: "too late"}
	leaked    = model.Outcome{Kind: model.Deadlock, Cause: model.Leak, Value: "a task is left"}
	panicked  = model.Outcome{Kind: model.Failed, Cause: model.Panic, Value: "panic: too late"}
)

func endsIf(holds func(*fakeWorld) bool, outcome model.Outcome) func(*fakeWorld) model.Outcome {
	return func(w *fakeWorld) model.Outcome {
		if holds(w) {
			return outcome
		}
		return passed
	}
}

func wantReport(t *testing.T, r *explore.Report, verdict string, phrases ...string) {
	t.Helper()
	all := strings.Join(strings.Fields(words(t, r)+asJSON(t, r)), " ") + " (" + r.Remark() + ")"
	for _, phrase := range append(phrases, `"verdict":"`+verdict) {
		if !strings.Contains(all, phrase) {
			t.Errorf("no %q in:\n%s\n%s\n(%s)", phrase, words(t, r), asJSON(t, r), r.Remark())
		}
	}
}

func replayToken(t *testing.T, p explore.Program, failure *explore.Failure) *explore.Report {
	t.Helper()
	schedule, err := explore.ParseSchedule([]byte(failure.Schedule.Token()))
	if err != nil {
		t.Fatal(err)
	}
	r, err := explore.Replay(t.Context(), p, schedule)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func TestDPORKeepsEveryOutcomeOfAFakePlanner(t *testing.T) {
	const programs = 60
	reduced := 0
	for seed := range uint64(programs) {
		random := rand.New(rand.NewPCG(seed, 0))
		p := &fake{tasks: make([][]fakeOp, 2+random.IntN(2))}
		for i := range p.tasks {
			for range 1 + random.IntN(3) {
				p.tasks[i] = append(p.tasks[i], fakeOp{kind: fakeKind(random.IntN(2)), variable: random.Int32N(2)})
			}
		}
		p.end = func(w *fakeWorld) model.Outcome {
			return model.Outcome{Kind: model.Returned, Value: fmt.Sprint(w.variables, w.registers)}
		}
		whole := search(t, p, explore.Options{}).Summary
		var want []string
		for _, outcome := range whole.Outcomes {
			want = append(want, outcome.Value)
		}
		got, runs, err := explore.DPOROutcomes(t.Context(), p)
		if err != nil || !slices.Equal(got, want) {
			t.Errorf("%v: DPOR has %q, %v, and plain enumeration %q", p.tasks, got, err, want)
		}
		if runs < whole.Schedules.Uint64() {
			reduced++
		}
	}
	if reduced < programs/2 {
		t.Errorf("only %d of %d programs were reduced", reduced, programs)
	}
}

func TestTheStagedCheck(t *testing.T) {
	counter := func(least int) *fake {
		tooLow := func(w *fakeWorld) bool { return w.variables[0] < least }
		return &fake{tasks: [][]fakeOp{increment, increment, increment}, end: endsIf(tooLow, asserted)}
	}
	wantReport(t, check(t, counter(1), explore.Options{}), explore.Proved, "The search is complete: it ran")
	r := check(t, counter(3), explore.Options{})
	wantReport(t, r, explore.Violated, "The shortest schedule that shows it has 6 steps", "seeds failed this way")
	wantReport(t, replayToken(t, counter(3), r.Failure), explore.Violated, "fails again")
	wantReport(t, replayToken(t, counter(1), r.Failure), explore.Inconclusive, "The failure is gone")
	wantReport(t, check(t, counter(3), explore.Options{NoReduce: true}), explore.Violated, "has 6 steps")
	wantReport(t, check(t, counter(1), explore.Options{MaxStates: 20}), explore.Inconclusive, "--max-states 20")
	for _, least := range []int{1, 3} {
		one, four := check(t, counter(least), explore.Options{Workers: 1}), check(t, counter(least), explore.Options{Workers: 4})
		if asJSON(t, one) != asJSON(t, four) {
			t.Errorf("one worker gives %s, and four %s", asJSON(t, one), asJSON(t, four))
		}
	}
}

func TestDPORFindsWhatSamplesMiss(t *testing.T) {
	ahead := append(slices.Repeat([]fakeOp{{kind: load, variable: 1}}, 40), fakeOp{kind: store})
	sawIt := func(w *fakeWorld) bool { return w.registers[0] == 1 }
	p := &fake{tasks: [][]fakeOp{{{kind: load}}, ahead}, end: endsIf(sawIt, asserted)}
	wantReport(t, check(t, p, explore.Options{Seeds: 500}), explore.Inconclusive)
	wantReport(t, check(t, p, explore.Options{}), explore.Violated)
}

func TestEveryBoundOnStepsIsNamed(t *testing.T) {
	testenv.Long(t)
	// The first task can spin for as long as the second lets it, which no sample does for long.
	spinner := &fake{tasks: [][]fakeOp{{{kind: spin}}, {{kind: store}}}}
	o := explore.Options{NoGraph: true, MaxStates: 3000}
	wantReport(t, check(t, spinner, o), explore.Inconclusive, "runs of over 1,0", "with --max-steps, every run may take that many")
	o.MaxStates, o.MaxSteps = 0, 20
	r := check(t, spinner, o)
	wantReport(t, r, explore.Inconclusive, "the limit --max-steps 20.")
	if says(t, r, "runs of over") {
		t.Errorf("a limit that the user gave was lowered:\n%s", words(t, r))
	}
}

func TestOnlyTheDefaultLimitOnStepsIsRaised(t *testing.T) {
	testenv.Long(t)
	long := &fake{tasks: [][]fakeOp{slices.Repeat([]fakeOp{{kind: load}}, 10_001)}}
	wantReport(t, check(t, long, explore.Options{NoGraph: true}), explore.Proved)
	wantReport(t, check(t, long, explore.Options{NoGraph: true, MaxSteps: 10_001}), explore.Proved)
	wantReport(t, check(t, long, explore.Options{NoGraph: true, MaxSteps: 10_000, MaxStates: 100}), explore.Inconclusive, "--max-steps 10000.")
}

// deadlines returns a program whose tasks each have one, and which ends by the length of its stall.
func deadlines(ends map[time.Duration]model.Outcome, limits ...time.Duration) *fake {
	p := &fake{end: func(w *fakeWorld) model.Outcome {
		if outcome, listed := ends[w.stall]; listed {
			return outcome
		}
		return passed
	}}
	for _, limit := range limits {
		p.tasks = append(p.tasks, []fakeOp{{kind: deadline, limit: limit}})
	}
	return p
}

func TestStalls(t *testing.T) {
	const short, medium, long = time.Millisecond, 100 * time.Millisecond, time.Minute
	type ends = map[time.Duration]model.Outcome
	for name, c := range map[string]struct {
		ends    ends
		options explore.Options
		verdict string
		phrases []string
	}{
		"harmless":      {nil, explore.Options{}, explore.Proved, []string{"Every stall was searched", `"margin_ns":null`}},
		"a long leak":   {ends{long: leaked, medium: asserted}, explore.Options{}, explore.Violated, []string{"(leak, after a stall of 1m0s)"}},
		"a long panic":  {ends{long: panicked}, explore.Options{}, explore.Violated, []string{"══ a stall of 1m0s holds up task1 ══"}},
		"a short stall": {ends{short: asserted, long: asserted}, explore.Options{}, explore.Violated, []string{`"stall_ns":1000000,`}},
		"the margin": {ends{medium: asserted, long: asserted}, explore.Options{}, explore.Timed, []string{
			`"margin_ns":100000000`, `"failure":null`, "(fails if task2 stalls for 100ms)", "failed: too late", "no shorter one fails", "replay rv3",
		}},
		"as long as the delay": {ends{medium: asserted}, explore.Options{Delay: medium}, explore.Violated, nil},
		"just over the delay":  {ends{medium: asserted}, explore.Options{Delay: medium - 1}, explore.Timed, nil},
		"without reduction":    {ends{medium: asserted, long: asserted}, explore.Options{NoReduce: true}, explore.Timed, []string{"for 100ms"}},
		"too many stalls": {nil, explore.Options{MaxStates: 25}, explore.Timed, []string{
			`"margin_ns":null`, `"stalls":"sampled"`, "stalls beyond the limit --max-states 25",
		}},
		"a sample":             {ends{long: leaked}, explore.Options{Seeds: 50}, explore.Violated, nil},
		"a sample with margin": {ends{medium: asserted}, explore.Options{Seeds: 50}, explore.Inconclusive, []string{`"margin_ns":100000000`}},
	} {
		t.Run(name, func(t *testing.T) {
			p := deadlines(c.ends, long, medium, short)
			r := check(t, p, c.options)
			wantReport(t, r, c.verdict, c.phrases...)
			for _, failure := range []*explore.Failure{r.Failure, r.Excused} {
				if failure != nil {
					if mark := table.Of(r.Graph).Mark; mark == nil || !strings.Contains(mark.Note, "after a stall of") {
						t.Errorf("the graph is marked with %v", mark)
					}
					wantReport(t, replayToken(t, p, failure), explore.Violated, "fails again", failure.Message, "══ a stall of")
				}
			}
		})
	}
}

func TestAMarginDoesNotHideWhyThereIsNoProof(t *testing.T) {
	p := deadlines(map[time.Duration]model.Outcome{time.Minute: asserted}, time.Minute)
	p.notes = model.Notes(model.Caveat, "a wide draw")
	wantReport(t, check(t, p, explore.Options{}), explore.Inconclusive, "(a wide draw)", `"margin_ns":60000000000`)
}

func TestAProgramWithoutTimersIsSearchedOnce(t *testing.T) {
	p := &fake{tasks: [][]fakeOp{increment, increment}}
	if r := check(t, p, explore.Options{}); r.Verdict != explore.Proved || p.stalledPlans.Load() > 0 || says(t, r, "stall") {
		t.Errorf("%d runs could stall:\n%s", p.stalledPlans.Load(), words(t, r))
	}
}

func TestALongSearchPausesForStalls(t *testing.T) {
	p := deadlines(map[time.Duration]model.Outcome{time.Second: leaked}, time.Second)
	p.tasks = append(p.tasks, slices.Repeat(increment, 8), slices.Repeat(increment, 8), slices.Repeat(increment, 8))
	wantReport(t, check(t, p, explore.Options{NoGraph: true}), explore.Violated, "a task is left")
}

func TestVariationsAreSampledAndReplayed(t *testing.T) {
	today := time.Now().Unix() / (24 * 60 * 60)
	for uses, fails := range map[model.Varied]func(*fakeWorld) bool{
		model.VariedSeed:       func(w *fakeWorld) bool { return w.Variation.Seed == 3 },
		model.VariedProcessors: func(w *fakeWorld) bool { return w.Variation.Processors == 4 },
		model.VariedPhase:      func(w *fakeWorld) bool { return w.Variation.Phase != 0 },
		model.VariedDate:       func(w *fakeWorld) bool { return w.Variation.Date >= today },
	} {
		p := &fake{tasks: [][]fakeOp{increment}, end: endsIf(fails, asserted), uses: uses}
		for _, o := range []explore.Options{{}, {Seeds: 8}} {
			r := check(t, p, o)
			if wantReport(t, r, explore.Violated); r.Failure != nil {
				wantReport(t, replayToken(t, p, r.Failure), explore.Violated, "fails again")
			}
		}
		if p.uses = 0; uses != model.VariedDate {
			wantReport(t, check(t, p, explore.Options{}), explore.Proved) // what is not in use is not varied
		}
	}
}

func TestSlowVariationsDoNotUndoAProof(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := &fake{tasks: [][]fakeOp{increment}, uses: model.VariedSeed, end: func(w *fakeWorld) model.Outcome {
			if w.Variation.Seed != 0 {
				time.Sleep(100 * time.Millisecond)
			}
			return passed
		}}
		ctx, cancel := context.WithTimeout(t.Context(), 10*time.Second)
		defer cancel()
		r, err := explore.Check(ctx, p, explore.Options{Workers: 1})
		if err != nil {
			t.Fatal(err)
		}
		wantReport(t, r, explore.Proved, "sampled less than usual")
	})
}

func TestLearnedPointsRestartTheSearchAndAreReplayed(t *testing.T) {
	p := &fake{tasks: [][]fakeOp{increment}, learns: "abcde"}
	p.end = endsIf(func(w *fakeWorld) bool { return w.Variation.Points == "abcde" }, asserted)
	r := check(t, p, explore.Options{})
	wantReport(t, r, explore.Violated)
	wantReport(t, replayToken(t, p, r.Failure), explore.Violated, "fails again")
}

// checkUntil checks a program with a timeout, which passes at the first run that a function picks.
func checkUntil(t *testing.T, p *fake, isLate func(model.Settings) (bool, error), verdict string, phrases ...string) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
		defer cancel()
		p.before = func(s model.Settings, _ *planned.Plan) error {
			late, err := isLate(s)
			if late && ctx.Err() == nil {
				<-ctx.Done()
				time.Sleep(100 * time.Millisecond) // for the session to notice
			}
			return err
		}
		r, err := explore.Check(ctx, p, explore.Options{Workers: 1, NoGraph: true})
		if err != nil {
			t.Fatal(err)
		}
		wantReport(t, r, verdict, phrases...)
	})
}

func TestTimedNeedsARunThatCouldStall(t *testing.T) {
	atOnce := func(s model.Settings) (bool, error) { return s.MaxStall > 0, nil }
	checkUntil(t, deadlines(nil, time.Second, time.Minute), atOnce, explore.Inconclusive, `"limit":"timeout"`)

	p := deadlines(nil, time.Second, time.Minute)
	afterSome := func(model.Settings) (bool, error) { return p.stalledPlans.Load() > 10, nil }
	checkUntil(t, p, afterSome, explore.Timed, "stalls beyond the limit --timeout")
}

func TestASearchWithTooFewPointsIsNoProof(t *testing.T) {
	p := deadlines(nil, time.Second, time.Minute)
	learnsUnderAStall := func(s model.Settings) (bool, error) {
		if s.MaxStall > 0 && s.Variation.Points == "" {
			return false, model.NewPointsError{Points: "abcde"}
		}
		return p.stalledPlans.Load() > 10, nil
	}
	checkUntil(t, p, learnsUnderAStall, explore.Inconclusive, `"limit":"timeout"`)
}

func TestAnErrorBeyondAStallDoesNotHideItsViolation(t *testing.T) {
	p := deadlines(map[time.Duration]model.Outcome{time.Second: leaked}, time.Second, time.Minute)
	var refused atomic.Bool
	p.before = func(s model.Settings, plan *planned.Plan) error {
		if s.MaxStall > 0 && plan.From != 0 { // as in the search for the picture
			refused.Store(true)
			return errors.New("it cannot be explored")
		}
		return nil
	}
	r := check(t, p, explore.Options{})
	wantReport(t, r, explore.Violated, "a task is left")
	if !refused.Load() || r.Graph == nil || table.Of(r.Graph).Mark == nil {
		t.Errorf("refused is %v, and the graph %v", refused.Load(), r.Graph)
	}
}

// A token of version 1 may name steps that the program no longer takes, though its code is the same.
func TestAnOldTokenThatDoesNotFitIsSearchedFor(t *testing.T) {
	lost := func(w *fakeWorld) bool { return w.variables[0] < 2 }
	for name, c := range map[string]struct {
		version         int
		end             model.Outcome
		verdict, phrase string
	}{
		"the failure is still there": {1, asserted, explore.Violated, "But another schedule still does"},
		"it is gone":                 {1, passed, explore.Inconclusive, "The program has changed"},
		"there is another kind":      {1, leaked, explore.Violated, "a failure of another kind"},
		"the token is not old":       {2, asserted, explore.Violated, "The program has changed"},
	} {
		t.Run(name, func(t *testing.T) {
			stored := token.Schedule{
				Version: c.version, Program: "fake", Kind: "failed", Choices: []model.Choice{{Actor: "7"}}, Marks: []byte{0},
			}
			schedule, err := explore.ParseSchedule([]byte(stored.Token()))
			if err != nil {
				t.Fatal(err)
			}
			p := &fake{tasks: [][]fakeOp{increment, increment}, end: endsIf(lost, c.end)}
			r := replayToken(t, p, &explore.Failure{Schedule: schedule})
			wantReport(t, r, c.verdict, c.phrase)
			if r.Failure != nil {
				wantReport(t, replayToken(t, p, r.Failure), explore.Violated, "fails again", "replay rv2")
			}
		})
	}
}

func TestRealRuns(t *testing.T) {
	always := func(*fakeWorld) bool { return true }
	stalled := func(w *fakeWorld) bool { return w.stall > 0 }
	for name, c := range map[string]struct {
		end     func(*fakeWorld) model.Outcome
		uses    model.Varied
		real    model.Outcome
		err     error
		verdict string
		phrase  string
	}{
		"agree":             {real: passed, verdict: explore.Proved, phrase: `"real_run":{"result":"passed"}`},
		"fail alone":        {real: panicked, verdict: explore.Inconclusive, phrase: "and there is no proof. failed: panic: too late"},
		"fail in no time":   {end: endsIf(stalled, asserted), real: asserted, verdict: explore.Inconclusive, phrase: "(a real run fails"},
		"are too slow":      {real: model.Outcome{Kind: model.Limit}, verdict: explore.Proved, phrase: "The real run was skipped, as it takes over"},
		"are not possible":  {err: errors.New("no way"), verdict: explore.Proved, phrase: "The real run was skipped: no way"},
		"pass alone":        {end: endsIf(always, asserted), real: passed, verdict: explore.Violated, phrase: "violated Every schedule that was tried fails, but real runs pass"},
		"take time":         {end: endsIf(always, asserted), uses: model.VariedPhase, real: passed, verdict: explore.Inconclusive, phrase: "too late"},
		"cannot see a leak": {end: endsIf(always, leaked), uses: model.VariedPhase, real: passed, verdict: explore.Violated, phrase: "violated deadlock:"},
	} {
		t.Run(name, func(t *testing.T) {
			p := deadlines(nil, time.Hour)
			p.end, p.uses = c.end, c.uses
			p.real = func(context.Context) (model.Outcome, error) { return c.real, c.err }
			wantReport(t, check(t, p, explore.Options{}), c.verdict, c.phrase)
		})
	}
}

// The file is as version 2 first wrote it, with a stall, varied values and learned points. It must never change.
func TestAReplayOfVersion2Opens(t *testing.T) {
	p := deadlines(nil, time.Second)
	p.uses, p.learns = model.VariedDate, "abcde"
	p.end = endsIf(func(w *fakeWorld) bool {
		return w.stall > 0 && w.Variation == model.Variation{Seed: 3, Processors: 4, Phase: time.Hour, Date: 20_000, Points: "abcde"}
	}, leaked)
	data, err := os.ReadFile("testdata/v2.replay")
	if err != nil {
		t.Fatal(err)
	}
	schedule, err := explore.ParseSchedule(data)
	if err != nil {
		t.Fatal(err)
	}
	wantReport(t, replayToken(t, p, &explore.Failure{Schedule: schedule}), explore.Violated, "fails again", "4 processors")
	if !strings.Contains(string(data), schedule.Token()) {
		t.Errorf("it is written as %s", schedule.Token())
	}
}
