package driver

import (
	"context"
	"encoding/json"
	"time"

	"github.com/ravel/ravel/internal/model"
)

const (
	firstRealSeed = 101 // samples of variations have the low seeds
	quickStart    = time.Second / 2
)

// realRuns holds the process in which a program runs with the scheduler and the virtual clock off.
type realRuns struct {
	pool        *pool
	args        map[string]string
	description json.RawMessage // of the program, as the driver gave it when it was opened for the search

	// The process starts in the background. The fields after started may be read once that is closed.
	seed           uint64 // of its variation; 0 if there is no process
	started        chan struct{}
	process        *process
	err            error
	isQuickToStart bool
}

// prepare starts a process for a seed, unless there is one.
func (r *realRuns) prepare(seed uint64) {
	if r.seed == seed {
		return
	}
	r.release()
	var env []string
	if varied := r.pool.config.VariedEnv; varied != nil {
		env = varied(model.Variation{Seed: seed})
	}
	r.seed, r.started = seed, make(chan struct{})
	go func() {
		defer close(r.started)
		start := time.Now()
		r.process, _, r.err = r.pool.launch(&learner{program: &opened{env: env}})
		r.isQuickToStart = time.Since(start) < quickStart && r.pool.config.Spares == nil // a spare does not show
	}()
}

// release ends the process, or passes it on.
func (r *realRuns) release() {
	if r.seed != 0 {
		<-r.started
		r.pool.passOn(func(p *process) bool { return len(p.env) > 0 })
	}
}

// runForReal implements [model.Capabilities.RunForReal]. Another seed costs another
// process, so there is one only if the search has seen that it matters, and the last was quick to start.
func (o *opened) runForReal(ctx context.Context, number int) (model.Outcome, error) {
	seed := uint64(firstRealSeed)
	if number > 0 && o.real.isQuickToStart && o.memo.observation().Uses&model.VariedSeed != 0 {
		seed += uint64(number)
	}
	return o.real.run(ctx, seed)
}

func (r *realRuns) run(ctx context.Context, seed uint64) (model.Outcome, error) {
	r.prepare(seed)
	select {
	case <-ctx.Done():
		return model.Outcome{Kind: model.Limit}, nil
	case <-r.started:
	}
	if r.err != nil {
		return model.Outcome{}, r.err
	}
	spare := context.AfterFunc(ctx, r.process.child.Kill)
	r.process.send(request{Start: &starting{Args: r.args, Real: r.description}})
	answer, err := r.process.receive()
	isSpared := spare()
	if !isSpared || err != nil || answer.MustRestart {
		r.pool.discard(r.process)
		r.seed = 0
	}
	switch {
	case err == nil:
		return model.Outcome(answer.Outcome), nil
	case !isSpared:
		return model.Outcome{Kind: model.Limit}, nil
	}
	return model.Outcome{}, err
}

func (r *realRuns) close() {
	if r.seed != 0 {
		select {
		case <-r.started:
		default:
			r.pool.cancel() // a process that has yet to answer cannot be passed on
			<-r.started
		}
	}
	r.pool.close()
}
