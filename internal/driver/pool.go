package driver

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/ravel/ravel/internal/secret"
)

// A pool holds the processes of one program. It is safe for concurrent use.
type pool struct {
	config Config
	ctx    context.Context // when it ends, every process is killed
	cancel context.CancelFunc
	isReal bool // its processes make real runs

	mutex     sync.Mutex
	processes []*process
}

func newPool(ctx context.Context, config Config) *pool {
	secret.Refresh()
	p := &pool{config: config}
	p.ctx, p.cancel = context.WithCancel(ctx)
	return p
}

// take gives a learner a process of its own: one that no learner of its mode uses, or else a new one.
func (p *pool) take(user *learner) (*process, error) {
	p.mutex.Lock()
	p.endVaried(user.program.env)
	for _, free := range p.processes {
		if slices.Equal(free.env, user.program.env) && (free.user == nil || free.user.program != user.program) {
			free.user = user
			p.mutex.Unlock()
			return free, nil
		}
	}
	p.mutex.Unlock()
	started, _, err := p.launch(user)
	return started, err
}

// endVaried ends the processes that were started for another variation, or passes them on. The caller holds the mutex.
func (p *pool) endVaried(wanted []string) {
	p.processes = slices.DeleteFunc(p.processes, func(other *process) bool {
		unwanted := len(other.env) > 0 && !slices.Equal(other.env, wanted)
		if unwanted {
			other.user = nil
			if !p.config.Spares.keep(p.config.File, other) {
				other.kill()
			}
		}
		return unwanted
	})
}

// launch starts a process, has it open the program, and returns its reply.
func (p *pool) launch(user *learner) (*process, *reply, error) {
	started, err := p.start(user)
	if err != nil {
		return nil, nil, err
	}
	// Large packages are slow to import, but what is no driver may never answer.
	c, limit := &p.config, 6*p.config.Patience
	deadline := time.AfterFunc(limit, started.kill)
	if c.Preamble != nil && !started.isUsed {
		started.send(c.Preamble)
	}
	started.isUsed = true
	started.send(request{Open: &opening{protocolVersion, c.Path, c.Entry, c.Patience.Seconds(), c.Options, p.isReal, secret.List()}})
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
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if err := context.Cause(p.ctx); err != nil {
		return nil, err
	}
	var env []string
	if user != nil {
		env = user.program.env
	}
	started := p.config.Spares.take(p.config.File, env, p.isReal)
	if started != nil {
		started.ctx, started.config, started.mode = p.ctx, &p.config, nil
		started.child.Bind(p.ctx)
	} else if started, err = startProcess(p.ctx, &p.config, env); err != nil {
		return nil, err
	}
	started.isReal = p.isReal
	started.user, p.processes = user, append(p.processes, started)
	return started, nil
}

func (p *pool) discard(broken *process) {
	broken.kill()
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.processes = slices.DeleteFunc(p.processes, func(other *process) bool { return other == broken })
}

// close ends the processes, or passes them on. Learners can be at work only if the context has ended.
func (p *pool) close() {
	if p.ctx.Err() == nil {
		p.mutex.Lock()
		p.processes = slices.DeleteFunc(p.processes, func(idle *process) bool { return p.config.Spares.keep(p.config.File, idle) })
		p.mutex.Unlock()
	}
	p.cancel()
	p.mutex.Lock()
	defer p.mutex.Unlock()
	for _, running := range p.processes {
		running.kill()
	}
	p.processes = nil
}
