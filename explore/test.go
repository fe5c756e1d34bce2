package explore

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/ravel/ravel/explore/internal/report"
	"github.com/ravel/ravel/internal/model"
	"github.com/ravel/ravel/internal/text"
)

// replayVariable holds a token that makes [Test] run that one schedule.
const replayVariable = "RAVEL_REPLAY"

// Test checks a program from a Go test. The test fails with the report if
// something is violated, or if the search was cut short. A clean sample passes.
//
// The report ends with a command that runs the test on the failing schedule alone,
// by setting RAVEL_REPLAY. Programs of another name are then checked as usual.
func Test(t testing.TB, p Program, o Options) {
	t.Helper()
	r, err := checkOrReplay(t, p, o)
	if err != nil {
		t.Fatal(err)
	}
	words := "\n" + report.Text(&r.result, 100, func(token, _ string) string {
		return replayVariable + "=" + token + " go test -run " + runPattern(t.Name())
	})
	cut := r.Limit != "" || o.Seeds == 0 && r.result.Replayed == nil
	if r.Verdict == Inconclusive && r.result.Replayed == nil {
		words += "\nIn a test, flags are fields of explore.Options: --max-states is MaxStates, and so on.\n"
	}
	if r.Verdict == Violated || r.Verdict == Inconclusive && cut {
		t.Fatal(words)
	}
	t.Log(words)
}

func checkOrReplay(t testing.TB, p Program, o Options) (*Report, error) {
	token := os.Getenv(replayVariable)
	o.NoGraph = true
	if token == "" {
		return Check(t.Context(), p, o)
	}
	schedule, err := ParseSchedule([]byte(token))
	if err != nil {
		return nil, err
	}
	// One test may check several programs, and the token is of one.
	opened, err := p.Open(model.Settings{Params: o.Params, Context: t.Context()})
	if err != nil {
		return nil, err
	}
	name := opened.Info().Name
	opened.Close()
	if name != schedule.Program {
		return Check(t.Context(), p, o)
	}
	return Replay(t.Context(), p, schedule)
}

// runPattern returns a shell word that selects just the named test.
func runPattern(name string) string {
	return text.ShellWord("^" + strings.ReplaceAll(regexp.QuoteMeta(name), "/", "$/^") + "$")
}
