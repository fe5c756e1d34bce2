package sim_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/ravel/ravel/internal/testenv"
	"github.com/ravel/ravel/sim"
)

func digestOf(t *testing.T, seed uint64) string {
	s := newScheduler(t, seed)
	randomTasks(s)
	return runAll(t, s).Digest
}

func TestSeed7HasOneDigest(t *testing.T) {
	const inChild = "RAVEL_TEST_PRINT_DIGEST"
	digest := digestOf(t, 7)
	if os.Getenv(inChild) != "" {
		fmt.Println(digest)
		return
	}
	if digest == digestOf(t, 8) {
		t.Error("seeds 7 and 8 have the same digest")
	}
	testenv.Golden(t, "testdata/seed7.digest", []byte(digest+"\n"))
	for _, procs := range []string{"1", "2", "16"} {
		child := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
		child.Env = append(os.Environ(), inChild+"=1", "GOMAXPROCS="+procs, "GORACE=atexit_sleep_ms=0")
		if out, err := child.Output(); err != nil || !strings.HasPrefix(string(out), digest+"\n") {
			t.Errorf("at GOMAXPROCS=%s another process printed %q (%v), want %s", procs, out, err, digest)
		}
	}
}

func traced(t *testing.T) (trace []byte, digest string) {
	s := newScheduler(t, 7)
	var out bytes.Buffer
	s.Trace(&out)
	mu, count := sim.NewMutex(s, "mu"), sim.NewVar(s, "count", 0)
	sim.Start(s, "main", func(t *sim.Task) int {
		mu.Lock(t)
		defer mu.Unlock(t)
		return sim.Async(t, "die", func(t *sim.Task) int {
			t.Sleep(2)
			count.Set(1 + t.Choose(6))
			return count.Get()
		}).Await(t)
	})
	digest = runAll(t, s).Digest
	return out.Bytes(), digest
}

// The sample is never rewritten: a trace of version 1 may gain keys, but keeps these.
func TestTraceKeepsWhatVersion1Had(t *testing.T) {
	sample, err := os.ReadFile("testdata/trace-v1.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	trace, digest := traced(t)
	want, got := decodeLines(t, sample), decodeLines(t, trace)
	if len(got) != len(want) {
		t.Fatalf("the trace has %d lines, and the sample %d:\n%s", len(got), len(want), trace)
	}
	for i := range want {
		for key, value := range want[i] {
			if key == "state" || key == "digest" { // hashes may change between releases, but not their form
				value = regexp.MustCompile(`[0-9a-f]{16}`).FindString(fmt.Sprint(got[i][key]))
			}
			equal(t, []any{i, key, got[i][key]}, []any{i, key, value})
		}
	}
	equal(t, got[len(got)-1]["digest"], any(digest))
}

func decodeLines(t *testing.T, data []byte) (objects []map[string]any) {
	for line := range bytes.Lines(data) {
		var object map[string]any
		if err := json.Unmarshal(line, &object); err != nil {
			t.Fatalf("%v in %s", err, line)
		}
		objects = append(objects, object)
	}
	return objects
}

type fullDisk struct{}

func (fullDisk) Write([]byte) (int, error) { return 0, os.ErrClosed }

func TestTraceReportsAFailedWrite(t *testing.T) {
	s := newScheduler(t, 0)
	s.Trace(fullDisk{})
	if _, err := s.RunUntilQuiescent(1, 1); !errors.Is(err, os.ErrClosed) {
		t.Errorf("got %v", err)
	}
}
