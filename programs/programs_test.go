package programs_test

import (
	"cmp"
	"os"
	"slices"
	"strings"
	"testing"

	"go.uber.org/goleak"

	"github.com/ravel/ravel/explore"
	"github.com/ravel/ravel/internal/testenv"
	"github.com/ravel/ravel/programs"
	"github.com/ravel/ravel/sim"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// The kind of failure of each buggy form, and the whole set of outcomes of both forms.
var bugs = map[string]struct{ failure, buggy, fixed string }{
	"lost-update":      {"invariant", "returned 1, returned 2", "returned 2"},
	"philosophers":     {"deadlock", "returned, deadlock", "returned"},
	"timeout-leak":     {"deadlock", "returned done, deadlock", "returned done, returned timed out"},
	"read-reentry":     {"deadlock", "returned 20, returned 30, deadlock", "returned 20, returned 30"},
	"send-after-close": {"failed", "returned 0, returned 1, failed panic: send on closed channel events", "returned 0, returned 1"},
	"deposit-retry":    {"invariant", "returned 100, returned 200", "returned 100"},
	"quorum":           {"failed", "returned 1, failed stale read: wrote version 1, then read version 0", "returned 1"},
	"rename-no-sync":   {"invariant", "returned empty, returned new, returned old, returned torn", "returned new, returned old"},
	"livelock":         {"liveness", "returned 2", "returned 2"},
	"paxos":            {"invariant", "returned [1 2], returned [1], returned [2]", "returned [1], returned [2]"},
	"raft-election":    {"invariant", "returned 0, returned 1, returned 2", "returned 0, returned 1, returned 2"},
	"peterson":         {"invariant", "returned", "returned"},
}

func TestEachBugIsFoundAndEachRepairIsProved(t *testing.T) {
	tested := 0
	for _, p := range programs.All() {
		if !slices.ContainsFunc(p.Params, func(p sim.Param) bool { return p.Name() == "fixed" }) {
			continue
		}
		tested++
		t.Run(p.Name, func(t *testing.T) {
			want := bugs[p.Name]
			buggy, fixed := map[string]string{}, map[string]string{"fixed": "true"}
			switch slow := os.Getenv("RAVEL_SLOW") != ""; {
			case p.Name == "paxos" && !slow:
				buggy["n"], fixed["n"] = "1", "1"
			case p.Name == "raft-election" || p.Name == "quorum" || p.Name == "deposit-retry":
				testenv.Long(t)
			}
			expect(t, p, explore.Options{Params: buggy}, "violated "+want.failure, want.buggy)
			expect(t, p, explore.Options{Params: fixed}, "proved", want.fixed)
			if p.Name == "paxos" || p.Name == "raft-election" {
				return // they have no tasks or timers
			}
			for _, options := range []explore.Options{{Params: fixed, FIFO: true}, {Params: fixed, AnyTimers: true}} {
				if got := verdictOf(t, p, options); got != "proved" {
					t.Errorf("%+v: got the verdict %q", options, got)
				}
			}
		})
	}
	if tested != len(bugs) {
		t.Errorf("%d programs can be fixed, but the table has %d", tested, len(bugs))
	}
}

func expect(t *testing.T, p sim.Program, options explore.Options, verdict, outcomes string) {
	t.Helper()
	if got := verdictOf(t, p, options); got != verdict {
		t.Errorf("%v: got the verdict %q, want %q", options.Params, got, verdict)
	}
	result, err := explore.Explore(t.Context(), p, options)
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, o := range result.Summary.Outcomes {
		got = append(got, strings.TrimSpace(o.Kind+" "+o.Value))
	}
	if !result.Summary.Complete || strings.Join(got, ", ") != outcomes {
		t.Errorf("%v: got %q (complete: %v), want %q", options.Params, got, result.Summary.Complete, outcomes)
	}
}

func verdictOf(t *testing.T, p sim.Program, options explore.Options) string {
	t.Helper()
	options.MaxStates = 100_000
	report, err := explore.Check(t.Context(), p, options)
	if err != nil {
		t.Fatal(err)
	}
	return strings.TrimSpace(report.Verdict + " " + cmp.Or(report.Failure, &explore.Failure{}).Kind)
}

func TestOtherParameters(t *testing.T) {
	for _, c := range []struct {
		program string
		params  map[string]string
		want    string
	}{
		{"philosophers", map[string]string{"n": "2"}, "violated deadlock"},
		{"philosophers", map[string]string{"n": "5", "fixed": "true"}, "proved"},
		{"deposit-retry", map[string]string{"losses": "0"}, "proved"},
		{"deposit-retry", map[string]string{"losses": "5", "fixed": "true"}, "proved"},
	} {
		all := programs.All()
		p := all[slices.IndexFunc(all, func(p sim.Program) bool { return p.Name == c.program })]
		if got := verdictOf(t, p, explore.Options{Params: c.params}); got != c.want {
			t.Errorf("%s %v: got %q, want %q", c.program, c.params, got, c.want)
		}
	}
}
