package cmd

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"runtime/debug"
	"time"

	"github.com/spf13/cobra"

	"github.com/ravel/ravel/explore"
	"github.com/ravel/ravel/internal/lang"
	"github.com/ravel/ravel/internal/memory"
)

const (
	defaultSeeds = 1000
	maxSeeds     = 1_000_000_000_000_000
	maxWorkers   = 1024
)

// A search holds the flags of the commands that run programs.
type search struct {
	options    explore.Options
	params     []string
	code       lang.Flags
	exhaustive bool
	symbolic   bool
	timeout    time.Duration
}

// addProgramFlags adds the flags that say what is run.
func (s *search) addProgramFlags(a *app, c *cobra.Command) {
	c.Flags().StringArrayVarP(&s.params, "param", "p", nil, "set a parameter, as `NAME=VALUE`")
	_ = c.RegisterFlagCompletionFunc("param", a.completeParam)
	s.code.Add(c.Flags())
}

// addRunFlags adds the flags that say how each schedule runs.
func (s *search) addRunFlags(a *app, c *cobra.Command) {
	c.ValidArgsFunction, c.PreRunE = a.completeProgram, s.settle
	s.addProgramFlags(a, c)
	s.code.AddEntry(c.Flags())
	addSwitch(c, &s.options.FIFO, "order", "any", "fifo", "who may go next: any task, or the longest runnable")
	addSwitch(c, &s.options.AnyTimers, "timers", "exact", "any", "timers fire on time, or at any step")
	c.Flags().Var(number(&s.options.MaxSteps, 1, math.MaxInt32, "10,000"), "max-steps", "end a run after this many steps")
	s.addTimeoutFlag(c)
	c.Flags().Var(size(&s.options.MaxMemory), "max-memory", "stop at this much, such as 2GB (default 3/4 of all)")
}

func (s *search) addTimeoutFlag(c *cobra.Command) {
	c.Flags().Var(duration(&s.timeout), "timeout", "stop after this long, such as 30s")
}

// addSearchFlags adds the flags that say which schedules are run. With no
// default seeds, the search is exhaustive unless it is given some.
func (s *search) addSearchFlags(a *app, c *cobra.Command, seeds uint64) {
	s.options.Seeds = seeds
	flags := c.Flags()
	flags.Var(number(&s.options.Seeds, 1, maxSeeds, fmt.Sprint(seeds)), "seeds", "sample this many random schedules")
	flags.Var(number(&s.options.FirstSeed, 0, math.MaxUint64, ""), "first-seed", "start at this seed, not at 0")
	flags.BoolVar(&s.exhaustive, "exhaustive", seeds == 0, "search every schedule")
	s.addSymbolicFlag(c)
	s.addRunFlags(a, c)
	flags.Var(number(&s.options.MaxStates, 1, math.MaxInt32, "20M"), "max-states", "stop at this many states")
	flags.BoolVar(&s.options.Live, "live", false, "run every schedule in full, trusting no Isolated or Checkpoint")
	flags.Var(number(&s.options.Workers, 1, maxWorkers, ""), "workers", "search in parallel (default one for each core)")
}

func (s *search) addShardFlag(c *cobra.Command) {
	c.Flags().Var(shard(&s.options.Shard, &s.options.Shards), "shard", "run only part I of N of the seeds, counted from 0")
}

// settle refuses flags that contradict each other, and applies the memory limit.
func (s *search) settle(c *cobra.Command, args []string) error {
	given := c.Flags().Changed
	if err := s.code.Fit(args); err != nil {
		return err
	}
	if s.exhaustive && given("exhaustive") {
		if given("seeds") {
			return errors.New("--seeds samples and --exhaustive searches everything; choose one")
		}
		s.options.Seeds = 0
	}
	if s.symbolic && !given("seeds") {
		s.options.Seeds = 0
	}
	if !s.exhaustive && given("exhaustive") && s.options.Seeds == 0 {
		return errors.New("to sample in place of searching everything, give --seeds N")
	}
	for _, name := range []string{"first-seed", "shard", "strategy"} {
		if given(name) && s.options.Seeds == 0 {
			return fmt.Errorf("--%s is for sampling with --seeds N, but this search is exhaustive", name)
		}
	}
	if s.options.FirstSeed > math.MaxUint64-s.options.Seeds {
		return fmt.Errorf("--first-seed plus --seeds must be at most %d", uint64(math.MaxUint64))
	}
	if uint64(s.options.Shards) > s.options.Seeds {
		return fmt.Errorf("--shard cannot split %d seeds into %d parts; raise --seeds", s.options.Seeds, s.options.Shards)
	}
	// Near the limit the collector then works harder, so that garbage does not count.
	if given("max-memory") || os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(int64(memory.Limit(s.options.MaxMemory)))
	}
	return nil
}

// perform calls explore.Explore, Check or Run, under the timeout and with a progress bar.
func perform[R any](a *app, s *search, t target, do func(context.Context, explore.Program, explore.Options) (R, error)) (R, error) {
	ctx := a.withStatus(a.signals.context())
	if s.timeout > 0 {
		var cancel context.CancelFunc
		a.deadline = time.Now().Add(s.timeout)
		ctx, cancel = context.WithDeadline(ctx, a.deadline)
		defer cancel()
	}
	options := s.options
	options.Params = t.params
	defer showProgress(t.name, &options)()
	return do(ctx, t.program, options)
}

// noteLimit sets the exit code for a search that was cut short.
func (a *app) noteLimit(limit string) {
	if limit != "" {
		a.exit = exitCut
	}
}
