package search_test

import (
	"errors"
	"flag"
	"maps"
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"github.com/ravel/ravel/explore/internal/search"
	"github.com/ravel/ravel/internal/lang/golang"
	"github.com/ravel/ravel/internal/model"
	"github.com/ravel/ravel/internal/table"
	"github.com/ravel/ravel/internal/testenv"
)

var (
	serviceScripts = flag.Int("services", 4, "how many random HTTP services to try")
	serviceRuns    = flag.Int("service-runs", 300, "the most runs of the search of a service")
	serviceSeeds   = flag.Uint64("service-seeds", 60, "how many runs of each to sample with each strategy")
)

// serviceScript returns a random program for testdata/services: a handler, a client and another goroutine.
func serviceScript(seed int) string {
	random := rand.New(rand.NewPCG(uint64(seed), 0))
	ops := func(choices string, least, most int) (drawn []string) {
		kinds := strings.Fields(choices)
		for range least + random.IntN(most-least+1) {
			drawn = append(drawn, kinds[random.IntN(len(kinds))])
		}
		return drawn
	}
	handler := ops("add add load err cancel give take", 1, 2)
	client := append([]string{"get"}, ops("add load err", 0, 1)...)
	other := ops("get get add cancel close give", 1, 2)
	return strings.Join(handler, ",") + " " + strings.Join(client, ",") + " " + strings.Join(other, ",")
}

// A survey is what the searches of a service found.
type survey struct {
	searched, sampled outcomes
	merged            outcomes // by the search of states from memory, if that is complete
	complete          bool     // the search is
	longest           int      // the steps of a run
}

// surveyService samples a service with both strategies, and searches it if its libraries are trusted.
func surveyService(t *testing.T, program golang.Program) survey {
	found := survey{searched: outcomes{}, sampled: outcomes{}}
	examine := func(space *search.Space) error {
		for _, pct := range []bool{false, true} {
			sample, err := space.Sample(search.SamplePlan{Seeds: table.Seeds{Count: *serviceSeeds}, PCT: pct, KeepGraph: true})
			if err != nil {
				return err
			}
			maps.Copy(found.sampled, outcomesOf(sample.Graph.Table()))
			found.longest = max(found.longest, sample.Longest)
		}
		if program.Include != "" {
			return nil
		}
		reduced := space.NewDPOR()
		reduced.Visit = func(o model.Outcome, _ uint64) { found.searched[o] = true }
		err := reduced.Advance(*serviceRuns)
		if reduced.Diverged {
			t.Error("a run took other steps on the same choices")
		}
		found.complete = reduced.Over()
		t.Logf("%d runs", reduced.Runs)
		if err != nil || !found.complete {
			return err
		}
		found.merged, _, err = searchMerged(space, *serviceRuns/10)
		if errors.Is(err, errTooLarge) || errors.Is(err, errUnreadable) {
			t.Log("it is searched only by history:", err)
			return nil
		}
		return err
	}
	config := search.Config{Program: program, Limits: search.Limits{Workers: 1, MaxSteps: 5000, MaxStates: 1e6, MaxMemory: 4 << 30}}
	if err := search.Run(t.Context(), config, func(s *search.Session) error { return s.With(search.Mode{}, examine) }); err != nil {
		t.Fatal(err)
	}
	return found
}

// The search of a service whose libraries are trusted must find every outcome that sampling does,
// whether that trusts them too or runs them step by step.
func TestTrustKeepsEveryOutcome(t *testing.T) {
	testenv.Go(t)
	tests, _ := golang.Program{Package: "testdata/services"}.Tests(model.Settings{})
	if len(tests) != 1 {
		t.Fatal("testdata/services does not build")
	}
	trusting := tests[0].Program.(golang.Program)
	including := trusting
	including.Include = "net/http"
	scripts := strings.Fields("order cancel close flush upload raw")
	if os.Getenv("RAVEL_SLOW") != "" {
		scripts = append(scripts, "shutdown")
	}
	for seed := range *serviceScripts {
		scripts = append(scripts, serviceScript(seed))
	}
	compared := 0
	for _, script := range scripts {
		t.Run(script, func(t *testing.T) {
			t.Setenv("SCRIPT", script)
			trusted := surveyService(t, trusting)
			if !trusted.complete {
				return
			}
			compared++
			if trusted.merged != nil && !maps.Equal(trusted.merged, trusted.searched) {
				t.Errorf("by history it has %v, and by memory %v", trusted.searched, trusted.merged)
			}
			full := surveyService(t, including)
			if 3*trusted.longest > 2*full.longest {
				t.Errorf("runs have up to %d steps with trust, and %d without", trusted.longest, full.longest)
			}
			for how, sampled := range map[string]outcomes{"with": trusted.sampled, "without": full.sampled} {
				for outcome := range sampled {
					if !trusted.searched[outcome] {
						t.Errorf("sampling %s trust finds %v, and the search only %v", how, outcome, trusted.searched)
					}
				}
			}
		})
	}
	if 4*compared < 3*len(scripts) {
		t.Errorf("only %d of %d searches were complete", compared, len(scripts))
	}
}
