package explore_test

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"github.com/ravel/ravel/explore"
	"github.com/ravel/ravel/internal/model"
)

func TestAFailureAfterABusyLoopIsNoViolationUntilItIsConfirmed(t *testing.T) {
	for slowsLoops, want := range map[bool]string{false: explore.Violated, true: explore.Inconclusive} {
		synctest.Test(t, func(t *testing.T) {
			p := &fake{tasks: [][]fakeOp{{{kind: load}}}, slowsLoops: slowsLoops, end: func(*fakeWorld) model.Outcome {
				time.Sleep(7 * time.Millisecond) // so the time runs out while the odds are sampled
				return asserted
			}}
			ctx, cancel := context.WithTimeout(t.Context(), 2*time.Second)
			defer cancel()
			r, err := explore.Check(ctx, p, explore.Options{NoGraph: true, Workers: 1})
			if err != nil {
				t.Fatal(err)
			}
			wantReport(t, r, want, asserted.Value)
		})
	}
}
