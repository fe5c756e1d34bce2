package process

import (
	"context"
	"time"

	"github.com/ravel/ravel/internal/child"
	"github.com/ravel/ravel/internal/lang/golang/build"
	"github.com/ravel/ravel/internal/planned"
)

// roundsTime is how long a TestMain may take when it has no test to run.
const roundsTime = 10 * time.Second

// CountRounds returns how often a TestMain calls m.Run if every call passes. It runs no test.
// A TestMain that cannot be run counts 0, and each test then finds out why.
func CountRounds(ctx context.Context, binary *build.Binary, args []string) (int, error) {
	limited, cancel := context.WithTimeout(ctx, roundsTime)
	defer cancel()
	folder, err := child.NewFolder()
	if err != nil {
		return 0, err
	}
	defer folder.Remove()
	now := time.Now().UnixNano()
	p, err := Start(limited, Config{Binary: binary, Args: args, Test: "TestMain", Scratch: folder.Path, Start: now, RealStart: now})
	if err != nil {
		return 0, err
	}
	defer p.Close()
	var run Run
	_ = p.Run(&planned.Plan{}, &run)
	return int(run.Rounds), context.Cause(ctx)
}
