package python_test

import (
	"bytes"
	"testing"

	"github.com/ravel/ravel/explore"
	py "github.com/ravel/ravel/internal/lang/python"
	"github.com/ravel/ravel/internal/testenv"
)

func example(name, python string) py.Program {
	return py.Program{Path: examples + name + ".py", Python: python}
}

// The answers were found by another program, which ran every schedule on CPython 3.11.
func TestExamplesHaveTheKnownOutcomes(t *testing.T) {
	testenv.Long(t)
	const (
		none     = "returned None"
		asserted = "failed AssertionError: "
		twice    = asserted + "the refresh token was used twice"
	)
	cases := []struct {
		name      string
		anyTimers bool
		any, fifo []string
	}{
		{"lost_update", false, []string{"returned 11", asserted + "balance is 1", asserted + "balance is 10"}, []string{asserted + "balance is 10"}},
		{"token_refresh", false, []string{twice}, []string{twice}},
		{"swallowed_cancel", false, []string{none, "deadlock"}, []string{"deadlock"}},
		{"timeout_eats_item", false, []string{"returned 'job'", none, asserted + "the job vanished"}, []string{none}},
		{"lock_order", false, []string{none, "deadlock"}, []string{"deadlock"}},
		{"retry_twice", true, []string{none, asserted + "incremented 2 times"}, []string{none, asserted + "incremented 2 times"}},
	}
	onBothEnds(t, func(t *testing.T, python string) {
		for _, c := range cases {
			p, o := example(c.name, python), explore.Options{AnyTimers: c.anyTimers}
			wantOutcomes(t, search(t, p, o), c.any...)
			wantOutcomes(t, search(t, p, explore.Options{AnyTimers: c.anyTimers, FIFO: true}), c.fifo...)
			o.Params = map[string]string{"fixed": "true"}
			if report, text := check(t, p, o); report.Verdict != "proved" {
				t.Error(text)
			}
		}
		wantOutcomes(t, search(t, example("retry_twice", python), explore.Options{}), none)
		wantOutcomes(t, search(t, example("log_order", python), explore.Options{FIFO: true}), "returned 'abcabc'")
		if s := search(t, example("log_order", python), explore.Options{}); len(s.Outcomes) != 90 {
			t.Errorf("log_order has %d outcomes, want 6!/2!2!2! = 90", len(s.Outcomes))
		}
	})
}

// A leaf has S = 2 states. Any other task has one before it starts, S(n-1)·S(n-2) while
// it has not taken its first result, S(n-2) while it awaits its second, and one when done.
func TestFibMergesAllThatIsEqual(t *testing.T) {
	onBothEnds(t, func(t *testing.T, python string) {
		s := search(t, example("fib", python), params("n", "4"))
		wantOutcomes(t, s, "returned 5")
		if s.States != 1+20*8+8+1 {
			t.Errorf("got %d states, want 170", s.States)
		}
	})
}

func TestGraphDoesNotDependOnWorkers(t *testing.T) {
	t.Parallel()
	p := example("timeout_eats_item", testenv.Need(t, "python3"))
	for _, seeds := range []uint64{0, 200} {
		var saved [2]bytes.Buffer
		for i, workers := range []int{1, 3} {
			result, err := explore.Explore(t.Context(), p, explore.Options{Workers: workers, Seeds: seeds, AnyTimers: true})
			if err != nil {
				t.Fatal(err)
			}
			if err := result.Graph.WriteJSON(&saved[i]); err != nil {
				t.Fatal(err)
			}
		}
		if !bytes.Equal(saved[0].Bytes(), saved[1].Bytes()) {
			t.Errorf("with %d seeds, 1 and 3 workers give different graphs", seeds)
		}
	}
}

func TestReportsNameLinesWaitsAndValues(t *testing.T) {
	onBothEnds(t, func(t *testing.T, python string) {
		_, text := check(t, example("lock_order", python), explore.Options{})
		wantWords(t, text, "a-to-b waits for lock b, which b-to-a holds ("+examples+"lock_order.py:8)", "can reach this failure too")
		_, text = check(t, example("lost_update", python), explore.Options{})
		wantWords(t, text, "account.balance: 1 → 10", examples+"lost_update.py:21 in main: assert account.balance == 11")
	})
}

func BenchmarkFib2(b *testing.B) {
	p, o := example("fib", testenv.Need(b, "python3")), params("n", "5")
	o.Workers = 2
	transitions := 0
	for b.Loop() {
		transitions += search(b, p, o).Transitions
	}
	b.ReportMetric(float64(transitions)/b.Elapsed().Seconds(), "transitions/s")
}

func BenchmarkCheck(b *testing.B) {
	names := []string{"lock_order", "log_order", "lost_update", "retry_twice", "swallowed_cancel", "timeout_eats_item", "token_refresh"}
	for _, name := range names {
		b.Run(name, func(b *testing.B) {
			p := example(name, testenv.Need(b, "python3"))
			for b.Loop() {
				check(b, p, explore.Options{Workers: 2, AnyTimers: name == "retry_twice"})
			}
		})
	}
}

// Newer versions of gather and shield add callbacks for asyncio's own records, which are no steps.
func TestCountsDoNotDependOnTheVersion(t *testing.T) {
	onBothEnds(t, func(t *testing.T, python string) {
		s := search(t, app(t, python, `
async def main():
    await asyncio.gather(asyncio.shield(asyncio.sleep(0)), asyncio.sleep(0))`), explore.Options{})
		if s.States != 28 || s.Transitions != 39 {
			t.Errorf("got %d states and %d transitions, want 28 and 39 as on Python 3.11", s.States, s.Transitions)
		}
	})
}
