package cmd

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"slices"
	"sync"
	"time"

	"github.com/ravel/ravel/cmd/internal/flags"
	"github.com/ravel/ravel/cmd/internal/print"
	"github.com/ravel/ravel/cmd/internal/suite"
	"github.com/ravel/ravel/explore"
	"github.com/ravel/ravel/internal/child"
	"github.com/ravel/ravel/internal/inputs"
	"github.com/ravel/ravel/internal/model"
	"github.com/ravel/ravel/internal/table"
)

const (
	// suiteTimeout is the default of --timeout for each test of a suite.
	suiteTimeout = 10 * time.Second
	// Parallel tests get so many seeds together, and this many steps for each of them.
	togetherSeeds, togetherSteps = 200, 10_000
	// slowTest is how long a test may take before a terminal shows its name.
	slowTest = 500 * time.Millisecond
)

// A suiteRun checks the tests of a suite, several at a time.
type suiteRun struct {
	app     *app
	ctx     context.Context // the processes of all tests count towards one limit on memory
	flags   flags.Search
	command string       // see [replayCommand]
	cache   *suite.Cache // nil if no verdict can be kept
	noCache bool         // verdicts are kept, but none is used

	// Each check holds this for reading, except one that needs the machine to itself.
	machine sync.RWMutex
}

func (a *app) newSuiteRun(s flags.Search, checks []check, began time.Time, noCache bool) *suiteRun {
	s.Timeout = cmp.Or(s.Timeout, suiteTimeout)
	s.Options.Workers = cmp.Or(s.Options.Workers, runtime.GOMAXPROCS(0))
	ctx, _ := child.Metered(a.signals.context())
	run := &suiteRun{app: a, ctx: ctx, flags: s, command: replayCommand(&s), noCache: noCache}
	if slices.ContainsFunc(checks, check.isCacheable) { // opening the cache reads all of ravel's binary
		run.cache = suite.OpenCache(began)
	}
	return run
}

// checkAll checks some tests, and hands each on in their order as soon as it and those before it are done.
func (r *suiteRun) checkAll(checks []check, done func(*suite.Test)) {
	open := make(chan int, len(checks))
	ended := make([]chan struct{}, len(checks))
	for i := range checks {
		ended[i] = make(chan struct{})
		if !r.noCache {
			r.cache.Restore(&checks[i].Test, r.key(&checks[i]))
		}
		if checks[i].Kept == nil {
			open <- i
		} else {
			close(ended[i])
		}
	}
	close(open)

	// Much of a test's check is serial, so a worker does most by taking a test of its own.
	// A program on package sim has no such parts.
	atOnce := max(min(r.flags.Options.Workers, len(open)), 1)
	if slices.ContainsFunc(checks, check.isBuiltIn) {
		atOnce = 1
	}
	for range atOnce {
		go func() {
			for i := range open {
				r.check(&checks[i], atOnce)
				close(ended[i])
			}
		}()
	}
	for i := range checks {
		r.await(checks[i].Name, ended[i])
		done(&checks[i].Test)
	}
}

// await waits for a test to end. Meanwhile a terminal shows its name.
func (r *suiteRun) await(name string, ended <-chan struct{}) {
	select {
	case <-ended:
		return
	case <-time.After(slowTest):
	}
	if print.StatusWidth() > 0 {
		ctx := r.app.withStatus(r.ctx)
		model.ShowStatus(ctx, "checking "+name)
		defer model.ShowStatus(ctx, "")
	}
	<-ended
}

// check checks one of some tests that share the workers. If they run out of memory together, it tries again alone.
func (r *suiteRun) check(c *check, atOnce int) {
	r.machine.RLock()
	r.checkWith(c, r.flags.Options.Workers/atOnce)
	r.machine.RUnlock()
	if atOnce > 1 && c.Report != nil && c.Report.Limit == string(table.MaxMemory) && c.Report.Failure == nil {
		r.machine.Lock()
		r.checkWith(c, r.flags.Options.Workers)
		r.machine.Unlock()
	}
}

// checkWith checks a test, unless the suite was interrupted.
func (r *suiteRun) checkWith(c *check, workers int) {
	if r.ctx.Err() != nil || c.Err != nil {
		return
	}
	ctx, read := inputs.Collect(r.app.withStatus(r.ctx))
	if p, ok := c.Program.(model.Preparer); ok {
		c.Err = p.Prepare(model.Settings{Params: c.from.params, Context: ctx})
	}
	if c.Err != nil || ctx.Err() != nil {
		return
	}
	options, timeout := r.limits(c)
	options.Workers = workers
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	start := time.Now()
	c.Report, c.Err = r.app.checkWithSaved(ctx, c.Test.Test, options)
	c.Took = time.Since(start)
	if p, ok := c.Program.(model.Parallel); ok && c.Report != nil && c.Report.Failure == nil && c.Report.Limit != string(table.MaxSteps) {
		c.Group = p.Group()
	}
	if r.ctx.Err() == nil {
		r.cache.Keep(&c.Test, r.key(c), read.List(), r.command)
	}
}

// limits returns the options and the time for a test.
func (r *suiteRun) limits(c *check) (explore.Options, time.Duration) {
	options := r.flags.Options
	options.Params = c.from.params
	if c.Together > 0 {
		options.Seeds = cmp.Or(options.Seeds, togetherSeeds)
		options.MaxSteps = cmp.Or(options.MaxSteps, c.Together*togetherSteps)
	}
	return options, cmp.Or(c.Timeout, r.flags.Timeout)
}

// key names a test's verdict in the cache, or is "" if that must not be kept.
func (r *suiteRun) key(c *check) string {
	p, ok := c.Program.(model.Cacheable)
	if !ok {
		return ""
	}
	identity := p.Identity(model.Settings{Params: c.from.params, Context: r.ctx})
	if identity == "" {
		return ""
	}
	options, timeout := r.limits(c)
	options.Workers = 0 // they change no result
	return fmt.Sprintf("%q %q %q %v %+v", c.Name, identity, r.command, timeout, options)
}
