package golang_test

import (
	"context"
	"fmt"
	"net"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/ravel/ravel/explore"
	"github.com/ravel/ravel/internal/lang/golang"
	"github.com/ravel/ravel/internal/model"
	"github.com/ravel/ravel/internal/testenv"
)

func TestRealRuns(t *testing.T) {
	testenv.Go(t)
	folder := testenv.Copy(t, "testdata/real")
	defer testenv.Watch(t, folder)()
	server, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer server.Close()
	t.Setenv("SERVER", server.Addr().String())
	program := func(name string) golang.Program {
		path, test, _ := strings.Cut(name, "::")
		return golang.Program{Package: filepath.Join(folder, path), Test: test}
	}
	open := func(t *testing.T, name string) func(context.Context, int) (model.Outcome, error) {
		m, err := program(name).Open(model.Settings{})
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(m.Close)
		return m.Info().RunForReal
	}

	for name, want := range map[string]string{
		"runs::TestOrdinary":      "returned",
		"runs::TestOutsideServer": "returned",
		"runs::TestTable/good":    "returned",
		"runs::TestTable":         "failed panic: bad",
		"runs::TestSlowWork":      "failed runs_test.go:22: too slow",
		"runs::Example":           "got: / said / want: / expected",
		"runs::TestSubprocess":    "in a real run it starts a subprocess",
		"teardown::TestTidy":      "returned",
		"teardown::TestUntidy":    "a test has left a file",
	} {
		t.Run(name, func(t *testing.T) {
			outcome, err := open(t, name)(t.Context(), 0)
			if got := fmt.Sprintln(outcome.Kind, outcome.Value, err); !strings.Contains(got, want) {
				t.Errorf("got %q, want %q", got, want)
			}
		})
	}

	t.Run("they differ", func(t *testing.T) {
		run, seen := open(t, "runs::TestMachine"), [3]map[string]bool{{}, {}, {}}
		for number := range 12 {
			outcome, err := run(t.Context(), number)
			words := strings.Fields(outcome.Value)
			if err != nil || len(words) < 4 {
				t.Fatal(outcome, err)
			}
			for i := range seen {
				seen[i][words[1+i]] = true
			}
		}
		if processors, hashes, orders := seen[0], seen[1], seen[2]; !processors["1"] || !processors["8"] || len(hashes) < 12 || len(orders) < 2 {
			t.Error(seen)
		}
	})

	t.Run("they are bounded", func(t *testing.T) {
		run := open(t, "runs::TestForever")
		ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
		defer cancel()
		if outcome, err := run(ctx, 0); outcome.Kind != model.Limit {
			t.Error(outcome, err)
		}
	})

	t.Run("one that fails forbids a proof", func(t *testing.T) {
		if report := verdictOf(t, program("runs::TestSlowWork"), explore.Options{Workers: 1}); report.Verdict != explore.Inconclusive {
			t.Error(report.Verdict)
		}
	})
}
