package history_test

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/ravel/ravel/explore"
	"github.com/ravel/ravel/sim"
	"github.com/ravel/ravel/sim/history"
	"github.com/ravel/ravel/sim/internal/simtest"
)

// read is the input that reads a register. Any other is written, with the output 0.
const read = 0

func register(value, input int) (next, output int) {
	if input == read {
		return value, value
	}
	return input, 0
}

func TestKnownHistories(t *testing.T) {
	// "a(1" is a call by a with the input 1, and "a)0" its return with the output 0.
	for events, want := range map[string]string{
		"a(1 a)0 b(0 b)1":                 "proved",
		"a(1 a)0 b(0 b)0":                 "violated",
		"a(1 b(0 a)0 b)0":                 "proved",
		"b(0 b)1 a(1":                     "violated",
		"a(1 b(0 b)1 c(0 c)1":             "proved",
		"a(1 b(0 b)1 c(0 c)0":             "violated",
		"a(1 b(0 c(0 b)1 c)0":             "proved",
		"a(1 a(2 a)0 b(0 b)2 b(0 b)1":     "proved", // the call that a gave up on takes effect late
		"a(1 a)0 a(2 a)0 b(0 b)2 b(0 b)1": "violated",
		"a(1 a)0 a)7":                     "proved",
		"a(1":                             "inconclusive",
	} {
		report, err := explore.Check(t.Context(), simtest.Program(func(s *sim.Scheduler) {
			h := history.New(s, "x", 0, register)
			s.Spawn("script", func(t *sim.Task) {
				for event := range strings.FieldsSeq(events) {
					if value := int(event[2] - '0'); event[1] == '(' {
						h.Call(t, event[:1], value)
					} else {
						h.Return(t, event[:1], value)
					}
				}
			})
		}), explore.Options{})
		if err != nil || report.Verdict != want {
			t.Errorf("%s: got %+v, %v; want %s", events, report, err, want)
		}
	}
}

func TestAPanicInTheObjectIsAnError(t *testing.T) {
	_, err := explore.Check(t.Context(), simtest.Program(func(s *sim.Scheduler) {
		h := history.New(s, "x", 0, func(int, int) (int, int) { panic("no such call") })
		h.Call(s, "a", 1)
	}), explore.Options{})
	if err == nil || !strings.Contains(err.Error(), "no such call") {
		t.Errorf("got the error %v", err)
	}
}

func Example() {
	counter := sim.Program{Name: "counter", Isolated: true, Setup: func(s *sim.Scheduler, _ sim.Args) {
		count := sim.NewVar(s, "count", 0)
		h := history.New(s, "the counter", 0, func(count, add int) (next, output int) { return count + add, count })
		for _, client := range []string{"ann", "bob"} {
			s.Spawn(client, func(t *sim.Task) {
				h.Call(t, client, 1)
				old := count.Get()
				t.Yield()
				count.Set(old + 1)
				h.Return(t, client, old)
			})
		}
	}}
	report, err := explore.Check(context.Background(), counter, explore.Options{})
	fmt.Println(report.Failure.Message, err)
	// Output: "the counter is linearizable" does not always hold <nil>
}
