// Package flags has the flags that several commands share, and reads their values.
package flags

import (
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

// DefaultSeeds is how many seeds explore and compare sample.
const DefaultSeeds = 1000

const (
	maxSeeds   = 1_000_000_000_000_000
	maxWorkers = 1024
)

// A Search holds the flags of the commands that run programs.
type Search struct {
	Options    explore.Options
	Params     []string
	Code       lang.Flags
	exhaustive bool
	Symbolic   bool
	Timeout    time.Duration
}

// AddProgramFlags adds the flags that say what is run.
func (s *Search) AddProgramFlags(c *cobra.Command) {
	c.Flags().StringArrayVarP(&s.Params, "param", "p", nil, "set a parameter, as `NAME=VALUE`")
	s.Code.Add(c.Flags())
}

// AddRunFlags adds the flags that say how each schedule runs.
func (s *Search) AddRunFlags(c *cobra.Command) {
	c.PreRunE = s.settle
	s.AddProgramFlags(c)
	s.Code.AddEntry(c.Flags())
	AddSwitch(c, &s.Options.FIFO, "order", "any", "fifo", "who may go next: any task, or the longest runnable")
	AddSwitch(c, &s.Options.AnyTimers, "timers", "exact", "any", "timers fire on time, or at any step")
	c.Flags().Var(Number(&s.Options.MaxSteps, 1, math.MaxInt32, "10,000"), "max-steps", "end a run after this many steps")
	s.AddTimeoutFlag(c)
	c.Flags().Var(size(&s.Options.MaxMemory), "max-memory", "stop at this much, such as 2GB (default 3/4 of all)")
}

// AddTimeoutFlag adds --timeout.
func (s *Search) AddTimeoutFlag(c *cobra.Command) {
	c.Flags().Var(duration(&s.Timeout), "timeout", "stop after this long, such as 30s")
}

// AddSearchFlags adds the flags that say which schedules are run. With no
// default seeds, the search is exhaustive unless it is given some.
func (s *Search) AddSearchFlags(c *cobra.Command, seeds uint64) {
	s.Options.Seeds = seeds
	flags := c.Flags()
	flags.Var(Number(&s.Options.Seeds, 1, maxSeeds, fmt.Sprint(seeds)), "seeds", "sample this many random schedules")
	flags.Var(Number(&s.Options.FirstSeed, 0, math.MaxUint64, ""), "first-seed", "start at this seed, not at 0")
	flags.BoolVar(&s.exhaustive, "exhaustive", seeds == 0, "search every schedule")
	flags.BoolVar(&s.Symbolic, "symbolic", false, "use a decision diagram, for graphs too large to list")
	s.AddRunFlags(c)
	flags.Var(Number(&s.Options.MaxStates, 1, math.MaxInt32, "20M"), "max-states", "stop at this many states")
	flags.BoolVar(&s.Options.Live, "live", false, "run every schedule in full, trusting no Isolated or Checkpoint")
	flags.Var(Number(&s.Options.Workers, 1, maxWorkers, ""), "workers", "search in parallel (default one for each core)")
}

// AddShardFlag adds --shard.
func (s *Search) AddShardFlag(c *cobra.Command, usage string) {
	c.Flags().Var(shard(&s.Options.Shard, &s.Options.Shards), "shard", usage)
}

// settle refuses flags that contradict each other, and applies the memory limit.
func (s *Search) settle(c *cobra.Command, args []string) error {
	given := c.Flags().Changed
	if err := s.Code.Fit(args); err != nil {
		return err
	}
	if s.exhaustive && given("exhaustive") {
		if given("seeds") {
			return errors.New("--seeds samples and --exhaustive searches everything; choose one")
		}
		s.Options.Seeds = 0
	}
	if s.Symbolic && !given("seeds") {
		s.Options.Seeds = 0
	}
	if !s.exhaustive && given("exhaustive") && s.Options.Seeds == 0 {
		return errors.New("to sample in place of searching everything, give --seeds N")
	}
	for _, name := range []string{"first-seed", "shard", "strategy"} {
		dividesTests := name == "shard" && c.Flags().Lookup("run") != nil
		if given(name) && s.Options.Seeds == 0 && !dividesTests {
			return fmt.Errorf("--%s is for sampling with --seeds N, but this search is exhaustive", name)
		}
	}
	if s.Options.FirstSeed > math.MaxUint64-s.Options.Seeds {
		return fmt.Errorf("--first-seed plus --seeds must be at most %d", uint64(math.MaxUint64))
	}
	if s.Options.Seeds > 0 && uint64(s.Options.Shards) > s.Options.Seeds {
		return fmt.Errorf("--shard cannot split %d seeds into %d parts; raise --seeds", s.Options.Seeds, s.Options.Shards)
	}
	// Near the limit the collector then works harder, so that garbage does not count.
	if given("max-memory") || os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(int64(memory.Limit(s.Options.MaxMemory)))
	}
	return nil
}

// CountsOnly reports whether a symbolic search takes the place of all others.
func (s *Search) CountsOnly() bool { return s.Symbolic && s.Options.Seeds == 0 }
