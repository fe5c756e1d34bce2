package host

import (
	"context"
	"errors"

	"github.com/ravel/ravel/internal/lang/golang/host/process"
	"github.com/ravel/ravel/internal/lang/golang/narrate"
	"github.com/ravel/ravel/internal/model"
)

// realProcessors are the values of GOMAXPROCS for real runs, in turn. The first is the machine's own.
// Go itself gives each run other hash seeds and orders of maps.
var realProcessors = [...]int{0, 8, 1}

// runForReal implements [model.Capabilities.RunForReal].
func (m *Model) runForReal(ctx context.Context, number int) (model.Outcome, error) {
	config := m.config
	config.Variation = model.Variation{Processors: realProcessors[number%len(realProcessors)]}
	run, err := process.RunForReal(ctx, config)
	switch {
	case ctx.Err() != nil:
		return model.Outcome{Kind: model.Limit}, nil
	case err != nil:
		return model.Outcome{}, err
	case run.Refusal != "":
		return model.Outcome{}, errors.New("in a real run it " + run.Refusal)
	case run.State.Success():
		return model.Outcome{Kind: model.Returned}, nil
	}
	return narrate.RealFailure(run, config.Variation.Processors), nil
}
