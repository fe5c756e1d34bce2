// Tests in the forms that people write them in.
package forms_test

import (
	"bytes"
	"expvar"
	"flag"
	"log"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"testing/synctest"
	"time"
)

var (
	ready    bool
	registry = map[string]*int{"runs": new(int)}
)

func TestMain(m *testing.M) {
	ready = true
	os.Exit(m.Run())
}

func twice(f func()) {
	var wg sync.WaitGroup
	wg.Go(f)
	wg.Go(f)
	wg.Wait()
}

// Each run must find the process as the first did.
func TestFixedStartsAfresh(t *testing.T) {
	if !ready || *registry["runs"] != 0 || len(registry) != 1 || os.Getenv("LEFT") != "" || expvar.Get("n") != nil || log.Writer() != os.Stderr {
		t.Fatal("an earlier run has left something")
	}
	*registry["runs"]++
	registry["more"] = nil
	os.Setenv("LEFT", "over")
	expvar.NewInt("n")
	flag.String("once", "", "")
	log.SetOutput(new(bytes.Buffer))
	twice(func() { log.Print("hello") })
}

func TestFixedCleanupAndContext(t *testing.T) {
	var wg sync.WaitGroup
	t.Cleanup(wg.Wait)
	ctx := t.Context()
	wg.Go(func() { <-ctx.Done() })
}

func TestBuggyFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "count")
	twice(func() {
		old, _ := os.ReadFile(path)
		os.WriteFile(path, append(old, 'x'), 0o600)
	})
	if got, _ := os.ReadFile(path); string(got) != "xx" {
		t.Errorf("the file has %q", got)
	}
}

func TestFixedSynctest(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		start, woke := time.Now(), false
		go func() { time.Sleep(time.Hour); woke = true }()
		time.Sleep(time.Hour)
		if synctest.Wait(); !woke || time.Since(start) != time.Hour || start.UTC().Year() != 2000 {
			t.Error("the bubble's clock is off")
		}
	})
}

func TestBuggySubtests(t *testing.T) {
	t.Run("good one", func(*testing.T) {})
	t.Run("bad", func(t *testing.T) { t.Error("bad") })
}

func TestBuggyWorker(*testing.T) { go tick() }

func tick() {
	for range time.Tick(time.Second) {
	}
}
