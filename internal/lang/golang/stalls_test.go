package golang_test

import (
	"encoding/json"
	"strings"
	"testing"
	"time"

	"github.com/ravel/ravel/internal/testenv"
)

func TestLateFaults(t *testing.T) {
	testenv.Go(t)
	testenv.Faults{Folder: "testdata/faults/late", Then: checkMargin}.Run(t)
}

// checkMargin checks that a timed test shows its shortest failing stall, and the failure's message.
func checkMargin(t *testing.T, line string, result testenv.Result) {
	want, timed := map[string]struct {
		margin  time.Duration
		message string
	}{
		"./call::TestChargedTwice": {100 * time.Millisecond, "charged 2 times"},
		"./call::TestLongSleep":    {200 * time.Millisecond, "not done"},
		"./call::TestGivesUp":      {time.Second, "context deadline exceeded"},
	}[line]
	if !timed {
		return
	}
	var report struct {
		Margin time.Duration `json:"margin_ns"`
	}
	err := json.Unmarshal([]byte(result.Stdout), &report)
	if err != nil || report.Margin != want.margin || !strings.Contains(result.Stdout, want.message) {
		t.Errorf("want %+v, got %v, %s", want, err, result.Stdout)
	}
}
