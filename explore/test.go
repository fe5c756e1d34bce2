package explore

import (
	"os"
	"regexp"
	"strings"
	"testing"
)

// replayVariable holds a token that makes [Test] run that one schedule.
const replayVariable = "RAVEL_REPLAY"

// Test checks a program from a Go test. The test fails with the report if
// something is violated, or if the search was cut short. A clean sample passes.
//
// The report ends with a command that runs the test on the failing schedule alone,
// by setting RAVEL_REPLAY.
func Test(t testing.TB, p Program, o Options) {
	t.Helper()
	report, err := checkOrReplay(t, p, o)
	if err != nil {
		t.Fatal(err)
	}
	words := "\n" + report.text(100, func(token string) string {
		return replayVariable + "=" + token + " go test -run " + runPattern(t.Name())
	})
	cut := report.Limit != "" || o.Seeds == 0 && report.replayed == nil
	if report.Verdict == violated || report.Verdict == inconclusive && cut {
		t.Fatal(words)
	}
	t.Log(words)
}

func checkOrReplay(t testing.TB, p Program, o Options) (*Report, error) {
	token := os.Getenv(replayVariable)
	if o.NoGraph = true; token == "" {
		return Check(t.Context(), p, o)
	}
	schedule, err := ParseSchedule([]byte(token))
	if err != nil {
		return nil, err
	}
	return Replay(t.Context(), p, schedule)
}

// runPattern returns a shell word that selects just the named test.
func runPattern(name string) string {
	pattern := "^" + strings.ReplaceAll(regexp.QuoteMeta(name), "/", "$/^") + "$"
	return "'" + strings.ReplaceAll(pattern, "'", `'\''`) + "'"
}
