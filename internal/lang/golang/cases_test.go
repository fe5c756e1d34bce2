package golang_test

import (
	"encoding/json"
	"errors"
	"strings"
	"testing"

	"github.com/ravel/ravel/explore"
	"github.com/ravel/ravel/internal/lang/golang"
	"github.com/ravel/ravel/internal/model"
	"github.com/ravel/ravel/internal/testenv"
)

func verdictOf(t *testing.T, p explore.Program, o explore.Options) *explore.Report {
	t.Helper()
	o.NoGraph = true
	report, err := explore.Check(t.Context(), p, o)
	if err != nil {
		t.Fatal(err)
	}
	return report
}

// TestCases checks that each TestBuggy is violated, in a way that replays, that each TestTimed
// is timed and each TestEndless inconclusive, and that each other test is proved.
func TestCases(t *testing.T) {
	testenv.Go(t)
	verdicts := map[string]string{"::TestBuggy": explore.Violated, "::TestTimed": explore.Timed, "::TestEndless": explore.Inconclusive}
	for _, pattern := range []string{"testdata/cases/...", "testdata/awkward/forms"} {
		tests, err := golang.Program{Package: pattern}.Tests(model.Settings{})
		if err != nil {
			t.Fatal(err)
		}
		for _, test := range tests {
			t.Run(strings.TrimPrefix(test.Name, "./testdata/"), func(t *testing.T) {
				t.Parallel()
				report, want := verdictOf(t, test.Program, explore.Options{Workers: 1}), explore.Proved
				for prefix, verdict := range verdicts {
					if strings.Contains(test.Name, prefix) {
						want = verdict
					}
				}
				if report.Verdict != want {
					t.Fatalf("%s, want %s: %+v", report.Verdict, want, report.Failure)
				}
				if report.Failure == nil {
					return
				}
				schedule, err := explore.ParseSchedule([]byte(report.Failure.Schedule.Token()))
				if err != nil {
					t.Fatal(err)
				}
				again, err := explore.Replay(t.Context(), test.Program, schedule)
				if err != nil || again.Failure == nil || again.Failure.Kind != report.Failure.Kind || again.Failure.Message != report.Failure.Message {
					t.Errorf("the replay of %+v gives %+v, %v", report.Failure, again, err)
				}
			})
		}
	}
}

func TestOrdersHas90Outcomes(t *testing.T) {
	testenv.Go(t)
	result, err := explore.Explore(t.Context(), golang.Program{Package: "testdata/cases/orders/main.go"}, explore.Options{})
	if err != nil || len(result.Summary.Outcomes) != 90 || !result.Summary.Complete {
		t.Errorf("%+v, %v", result, err)
	}
}

func TestResultsDoNotDependOnWorkers(t *testing.T) {
	testenv.Go(t)
	for _, p := range []golang.Program{{Package: "testdata/cases/orders"}, {Package: "testdata/cases/wakeup", Test: "TestBuggy"}} {
		one, _ := json.Marshal(verdictOf(t, p, explore.Options{Workers: 1}))
		three, _ := json.Marshal(verdictOf(t, p, explore.Options{Workers: 3}))
		if string(one) != string(three) {
			t.Errorf("one worker:\n%s\nthree:\n%s", one, three)
		}
	}
}

func TestSettings(t *testing.T) {
	testenv.Go(t)
	const forms = "testdata/awkward/forms"
	overdraft := golang.Program{Package: "testdata/cases/overdraft", Test: "TestBuggy"}
	for name, c := range map[string]struct {
		program golang.Program
		options explore.Options
		want    string
	}{
		"a good subtest":  {golang.Program{Package: forms, Test: "TestBuggySubtests/good one"}, explore.Options{}, explore.Proved},
		"a bad subtest":   {golang.Program{Package: forms, Test: "TestBuggySubtests/bad"}, explore.Options{}, explore.Violated},
		"an allowed leak": {golang.Program{Package: forms, Test: "TestBuggyWorker", AllowLeak: `\.tick$`}, explore.Options{}, explore.Proved},
		"another leak":    {golang.Program{Package: forms, Test: "TestBuggyWorker", AllowLeak: "tock"}, explore.Options{}, explore.Violated},
		"tags":            {golang.Program{Package: "testdata/awkward/tagged", Test: "TestTagged", Tags: "extra"}, explore.Options{}, explore.Proved},
		"equal seeds":     {golang.Program{Package: "testdata/awkward/seeded", Test: "TestEqualSeeds"}, explore.Options{}, explore.Inconclusive},
		"seeded in init":  {golang.Program{Package: "testdata/awkward/seeded", Test: "TestFromInit"}, explore.Options{}, explore.Violated},
		"an unused seed":  {golang.Program{Package: "testdata/awkward/seeded", Test: "TestUnused"}, explore.Options{}, explore.Proved},
		"the global seed": {golang.Program{Package: "testdata/awkward/seeded", Test: "TestGlobal"}, explore.Options{}, explore.Proved},
		"seeds":           {overdraft, explore.Options{Seeds: 100}, explore.Violated},
		"PCT":             {overdraft, explore.Options{Seeds: 300, PCT: true}, explore.Violated},
		"no reduction":    {overdraft, explore.Options{NoReduce: true}, explore.Violated},
		"fifo":            {overdraft, explore.Options{FIFO: true}, explore.Violated},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			if report := verdictOf(t, c.program, c.options); report.Verdict != c.want {
				t.Errorf("%s, want %s", report.Verdict, c.want)
			}
		})
	}
}

func TestRefusals(t *testing.T) {
	testenv.Go(t)
	for name, want := range map[string]string{
		"refused::TestSocket":     "uses a udp socket, and only TCP and Unix streams are simulated, at refused_test.go:12",
		"refused::TestSubprocess": "starts a subprocess, at refused_test.go:14",
		"refused::TestSignal":     "sends a signal to another process, at refused_test.go:16",
		"refused::TestEndless":    "or other step, at refused_test.go:1",
		"refused::TestHeap":       "fails after it has measured the heap",
		"refused::TestWeak":       "fails after it has collected garbage and read a weak pointer",
		"refused::TestFreeMemory": "collects garbage to make a finalizer run",
		"refused::TestSkip":       "skipped",
		"refused::TestSoket":      `has no test "TestSoket"; did you mean "TestSocket"?`,
		"refused::TestTable/two":  "has no such subtest",
		"refused":                 "is a suite of tests; name one",
		"tagged::TestTagged":      "has no tests",
		"missing.go":              "there is no file or folder",
		"broken::TestBroken":      "broken_test.go:5:31: undefined: missing",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			path, test, _ := strings.Cut(name, "::")
			_, err := explore.Check(t.Context(), golang.Program{Package: "testdata/awkward/" + path, Test: test}, explore.Options{})
			if err == nil || !strings.Contains(err.Error(), want) || errors.Is(err, model.ErrSkipped) != (want == "skipped") {
				t.Errorf("got %v, want %q", err, want)
			}
		})
	}
}
