package driver

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/ravel/ravel/internal/child"
	"github.com/ravel/ravel/internal/secret"
)

// A pool holds the processes of one program. It is safe for concurrent use.
type pool struct {
	config Config
	ctx    context.Context // when it ends, every process is killed
	cancel context.CancelFunc
	isReal bool // its processes make real runs

	processes child.Set[*process]
	code      loadedCode
}

func newPool(ctx context.Context, config Config) *pool {
	secret.Refresh()
	p := &pool{config: config}
	p.ctx, p.cancel = context.WithCancel(ctx)
	return p
}

// take gives a learner a process of its own: one that no learner of its mode uses, or else a new one.
func (p *pool) take(user *learner) (*process, error) {
	env := user.program.env
	p.passOn(func(other *process) bool { return len(other.env) > 0 && !slices.Equal(other.env, env) })
	free, found := p.processes.Claim(func(free *process) bool {
		usable := slices.Equal(free.env, env) && (free.user == nil || free.user.program != user.program)
		if usable {
			free.user = user
		}
		return usable
	})
	if found {
		return free, nil
	}
	started, _, err := p.launch(user)
	return started, err
}

// passOn gives some idle processes to the spares, or else ends them.
func (p *pool) passOn(which func(*process) bool) {
	p.processes.Forget(func(idle *process) bool {
		if !which(idle) {
			return false
		}
		idle.user = nil
		idle.reportInputs()
		if !p.config.Spares.keep(idle) {
			idle.Close()
		}
		return true
	})
}

// launch starts a process, has it open the program, and returns its reply.
func (p *pool) launch(user *learner) (*process, *reply, error) {
	started, err := p.start(user)
	if err != nil {
		return nil, nil, err
	}
	// Large packages are slow to import, but what is no driver may never answer.
	c, limit := &p.config, max(6*p.config.Patience, time.Minute)
	deadline := time.AfterFunc(limit, started.Close)
	if c.Preamble != nil && !started.isUsed {
		started.send(c.Preamble)
	}
	started.isUsed = true
	started.send(request{Open: &opening{
		Version: protocolVersion, Path: c.Path, Entry: c.Entry, Patience: c.Patience.Seconds(), Options: c.Options,
		Real: p.isReal, Secrets: secret.List(), Debug: c.debugging,
	}})
	greeting, err := started.receive()
	if greeting != nil && c.AfterOpen != nil {
		c.AfterOpen(started.folder)
	}
	if !deadline.Stop() {
		err = fmt.Errorf("%s: %s has not imported it after %v", c.Path, c.Command[0], limit)
	} else if err != nil && p.ctx.Err() != nil {
		err = fmt.Errorf("%s was still being imported when the search was stopped: %w", c.Path, err)
	}
	if err != nil {
		p.discard(started)
		return nil, nil, err
	}
	return started, greeting, nil
}

func (p *pool) start(user *learner) (_ *process, err error) {
	if err := context.Cause(p.ctx); err != nil {
		return nil, err
	}
	var env []string
	if user != nil {
		env = user.program.env
	}
	started := p.config.Spares.take(env, p.isReal)
	if started != nil {
		started.ctx, started.config, started.mode = p.ctx, &p.config, nil
		started.child.Bind(p.ctx)
	} else if started, err = startProcess(p.ctx, &p.config, env); err != nil {
		return nil, err
	}
	started.isReal, started.code = p.isReal, &p.code
	started.user = user
	p.processes.Add(started)
	return started, nil
}

func (p *pool) discard(broken *process) {
	p.processes.End(func(other *process) bool { return other == broken })
}

// close ends the processes, or passes them on. Learners can be at work only if the context has ended.
func (p *pool) close() {
	if p.ctx.Err() == nil {
		p.passOn(func(*process) bool { return true })
	}
	p.cancel()
	p.processes.EndAll()
}
