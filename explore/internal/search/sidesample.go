package search

import (
	"github.com/ravel/ravel/internal/hash"
	"github.com/ravel/ravel/internal/model"
	"github.com/ravel/ravel/internal/table"
)

// A SideSample runs seeds before a breadth-first search, and more as that grows, since the
// search may never get as deep as a whole run. The first runs also show a [model.Reducer]
// most of what the program does, which spares the search from starting over.
type SideSample struct {
	Found *Counterexample
	Err   error // what ended the sample; it is the check's error unless a violation is found

	space       *Space
	size        SideBudget
	choose      *rotation // nil once the sample has ended
	runs, steps int
}

// OpenSideSample runs the first seeds.
func (s *Space) OpenSideSample() (*SideSample, error) {
	runner := s.Runner()
	p := &SideSample{space: s, size: s.Budgets.SimulatorSide}
	if s.Info.External {
		p.size = s.Budgets.ExternalSide
		p.size.Run, p.size.Opening = min(p.size.Run, s.Limits.MaxStates), min(p.size.Opening, s.Limits.MaxStates)
	} else if !s.Info.Slots {
		return nil, nil
	}
	p.size.Run = min(p.size.Run, s.Limits.MaxSteps)
	byPriority, err := p.newPCT()
	if err != nil {
		return p, p.holdBack(err)
	}
	p.choose = &rotation{all: []Seeded{Uniform(), byPriority, new(uneven), new(uneven)}}
	seen, lastNews := map[uint64]bool{}, 0
	runner.watch = func() {
		if id := runner.Run.Machine.State().ID; !seen[id] {
			seen[id], lastNews = true, p.runs
		}
		if s.Info.Slots {
			runner.Run.Machine.(model.Reducer).Observe()
		}
	}
	return p, p.runWhile(runner, func() bool { return p.steps < p.size.Opening && p.runs-lastNews < s.Budgets.StaleSideRuns })
}

// newPCT takes the length of a run from the usual pilots, or where steps are costly from
// the first seed alone, whose steps the model then knows.
func (p *SideSample) newPCT() (Seeded, error) {
	s := p.space
	if s.Info.External {
		end, err := s.Runner().PlaySeed(0, p.size.Run)
		length := max(end.Steps, 1)
		return newPCT(runLengths{Uniform: length, Priority: length, Most: p.size.Run}), err
	}
	defer func(limits Limits) { s.Limits = limits }(s.Limits)
	s.Limits.MaxSteps = p.size.Run
	byPriority, err := s.newPCT()
	if err != nil {
		return nil, err
	}
	return byPriority(), nil
}

// keepUp runs more seeds, in proportion to the states that the search has visited.
func (p *SideSample) keepUp(states int) error {
	if p == nil {
		return nil
	}
	return p.runWhile(p.space.Runner(), func() bool { return p.steps < states*p.size.PerState })
}

func (p *SideSample) runWhile(runner *Runner, more func() bool) error {
	if p.choose == nil || p.Found != nil || !more() {
		return nil
	}
	var last End
	err := runner.EachSeed(p.choose, table.Seeds{First: uint64(p.runs), Count: ToTheEnd}, p.size.Run, func(end End) bool {
		last, p.runs, p.steps = end, p.runs+1, p.steps+end.Steps+1
		return !end.Broke.Found() && more()
	})
	if last.Broke.Found() {
		p.Found, err = runner.repeat(p.choose, uint64(p.runs-1), last.Steps)
	}
	if err != nil {
		p.choose = nil
	}
	return p.holdBack(err)
}

// A rotation lets some strategies take turns at the seeds.
type rotation struct {
	Seeded
	all []Seeded
}

func (r *rotation) Seed(seed uint64) {
	r.Seeded = r.all[seed%uint64(len(r.all))]
	r.Seeded.Seed(seed)
}

func (p *SideSample) hasFound() bool { return p != nil && p.Found != nil }

// holdBack keeps an error of the program in Err, so that the search can still find a violation.
func (p *SideSample) holdBack(err error) error {
	if MustStartOver(err) {
		return err
	}
	p.Err = err
	return nil
}

// uneven is a strategy under which some actors are far slower than others, and which ones
// changes now and then. Under uniform choice a rule that is always enabled, such
// as a crash, nearly always fires early. It also takes a fault as often as not.
type uneven struct {
	random  model.Random
	salt    uint64
	weights []int64
}

const (
	unevenLevels = 4  // of speed, each 4 times the last
	unevenPhase  = 40 // the mean number of steps between changes
)

func (u *uneven) Seed(seed uint64) {
	u.random.Seed(seed)
	u.salt = seed
}

func (u *uneven) Pick(question model.Pick) int64 { return u.random.Below(question.Of) }

func (u *uneven) Move(run *model.Run) int {
	if u.random.Below(unevenPhase) == 0 {
		u.salt = hash.Join(u.salt, 1)
	}
	total := int64(0)
	u.weights = u.weights[:0]
	for move := range run.Open() {
		weight := int64(1) << (hash.Join(u.salt, hash.String(run.Machine.Actor(move))) % unevenLevels * 2)
		u.weights, total = append(u.weights, weight), total+weight
	}
	move := 0
	for left := u.random.Below(total); left >= u.weights[move]; move++ {
		left -= u.weights[move]
	}
	return move
}
