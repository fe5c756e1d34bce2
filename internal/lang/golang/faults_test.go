package golang_test

import (
	"strings"
	"testing"

	"github.com/ravel/ravel/internal/testenv"
)

// TestFaults checks programs that a simulation gets wrong unless it models some detail of the real runtime.
func TestFaults(t *testing.T) {
	testenv.Go(t)
	phrases := map[string]string{
		"./wgline::TestAddRacesWait":       "a WaitGroup's first Add at x_test.go:12 and a WaitGroup's Wait at x_test.go:17",
		"./wallclock::TestCreatedAtIsNow":  "reads the clock at ",
		"./bubble::TestLeftAsleep":         "main bubble goroutine has exited",
		"./retry::TestForever":             "retry, started at x_test.go:18, is still there long after the test has returned\"",
		"./stdstate::TestLogsInOnce":       "calls jar.SetCookies",
		"./mapgrow::TestClosureReachesAll": "misses an entry that was added during a loop over a map (mapgrow_test.go:10)",
	}
	says := func(t *testing.T, line string, result testenv.Result) {
		if !strings.Contains(result.Stdout, phrases[line]) {
			t.Errorf("no %q in:\n%s", phrases[line], result.Stdout)
		}
	}
	testenv.Faults{Folder: "testdata/faults/go", Then: says}.Run(t)
}
