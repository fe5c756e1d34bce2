package golang_test

import (
	"strings"
	"testing"

	"github.com/ravel/ravel/explore"
	"github.com/ravel/ravel/internal/lang/golang"
	"github.com/ravel/ravel/internal/table"
	"github.com/ravel/ravel/internal/testenv"
)

func checkPrimitive(t *testing.T, test string) *explore.Report {
	t.Helper()
	testenv.Go(t)
	t.Chdir("testdata/cases")
	report, err := explore.Check(t.Context(), golang.Program{Package: "./primitives", Test: test}, explore.Options{Workers: 1})
	if err != nil {
		t.Fatal(err)
	}
	return report
}

func TestReportsUseTheProgramsTerms(t *testing.T) {
	const excuse = "--allow-leak"
	for test, phrases := range map[string][]string{
		"TestBuggyRWMutex":  {"waits to read-lock mu, behind the writer readAndWrite.func", "waits to lock mu, held by readAndWrite.func"},
		"TestBuggyDeadline": {"starts deadline", "wakes TestBuggyDeadline", "in a deferred call", "waits to send on answer"},
		"TestBuggyNetPipe":  {"waits to send on a channel or to receive from a channel in conn.Write"},
		"TestBuggyTicker":   {"waits to receive from ticker.C", excuse + ` 'primitives\.TestBuggyTicker\.func1$'`},
	} {
		t.Run(test, func(t *testing.T) {
			var b strings.Builder
			if err := checkPrimitive(t, test).WriteText(&b, 200, "ravel"); err != nil {
				t.Fatal(err)
			}
			for _, phrase := range phrases {
				if !strings.Contains(b.String(), phrase) {
					t.Errorf("no %q in:\n%s", phrase, &b)
				}
			}
			if test != "TestBuggyTicker" && strings.Contains(b.String(), excuse) {
				t.Errorf("a failure that is no leak in every run is excused:\n%s", &b)
			}
		})
	}
}

func TestALeakListsNoGoroutineThatEndsLater(t *testing.T) {
	var b strings.Builder
	if err := checkPrimitive(t, "TestBuggyLoopBesideSlowWork").WriteText(&b, 200, "ravel"); err != nil {
		t.Fatal(err)
	}
	_, waits, _ := strings.Cut(b.String(), "Who waits for what:\n")
	waits, _, _ = strings.Cut(waits, "\n\n")
	if !strings.Contains(waits, "func1 sleeps") || strings.Contains(waits, "func2") {
		t.Errorf("only the first goroutine should be listed:\n%s", &b)
	}
}

// A goroutine is found to spin only in a later round, so its step leads from one state to two.
func TestPictureOfSpinsHasTheWholeGraph(t *testing.T) {
	report := checkPrimitive(t, "TestBuggySpinForEachOther")
	drawn := table.Of(report.Graph)
	if unexplored := drawn.Figures().Unexplored; unexplored > 0 || drawn.Mark == nil {
		t.Errorf("the picture has %d states, %d choices unexplored, and the mark %v", len(drawn.States), unexplored, drawn.Mark)
	}
}
