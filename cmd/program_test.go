package cmd

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"github.com/ravel/ravel/cmd/internal/flags"
	"github.com/ravel/ravel/explore"
)

func TestEachSearchHasTheWholeTimeout(t *testing.T) {
	a, s := new(app), &flags.Search{Timeout: time.Minute}
	a.signals.ctx = context.Background()
	synctest.Test(t, func(t *testing.T) {
		for range 2 {
			left, _ := perform(a, s, target{}, func(ctx context.Context, _ explore.Program, _ explore.Options) (time.Duration, error) {
				deadline, _ := ctx.Deadline()
				left := time.Until(deadline)
				time.Sleep(left)
				return left, nil
			})
			if left != s.Timeout {
				t.Errorf("a search has %v", left)
			}
		}
	})
}
