package explore_test

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/ravel/ravel/explore"
	"github.com/ravel/ravel/internal/model"
)

func TestOddsOfASlowProgramComeFromFewerSeeds(t *testing.T) {
	for each, want := range map[time.Duration]string{0: "of 1,000 seeds", time.Second: "of 5 seeds"} {
		synctest.Test(t, func(t *testing.T) { // its clock moves only by the sleep, twice in a run
			slow := &fake{tasks: [][]fakeOp{{{kind: load}}}, end: func(*fakeWorld) model.Outcome {
				time.Sleep(each)
				return model.Outcome{Kind: model.Failed, Value: "no"}
			}}
			wantReport(t, check(t, slow, explore.Options{NoGraph: true}), explore.Violated, want)
		})
	}
}
