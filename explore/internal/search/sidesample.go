package search

import (
	"errors"

	"github.com/ravel/ravel/internal/hash"
	"github.com/ravel/ravel/internal/model"
)

// A sampleSize is the extent of a side sample, in steps.
type sampleSize struct{ run, opening, perState int }

// A step in another process costs about a thousand times as much as one of the simulator.
var (
	simulatorSample = sampleSize{run: 400, opening: 30_000, perState: 4}
	externalSample  = sampleSize{run: 1000, opening: 300, perState: 2}
)

// openingStaleRuns ends the opening after so many runs in a row that meet no new state.
const openingStaleRuns = 12

// A SideSample runs seeds before a breadth-first search, and more as that grows, since the
// search may never get as deep as a whole run. The first runs also show a [model.Reducer]
// most of what the program does, which spares the search from starting over.
type SideSample struct {
	Found *Counterexample
	Err   error // what ended the sample; it is the check's error unless a violation is found

	space       *Space
	size        sampleSize
	strategies  []Seeded
	runs, steps int
}

// OpenSideSample runs the first seeds.
func (s *Space) OpenSideSample() (*SideSample, error) {
	runner := s.Runner()
	reducer, learns := runner.Run.Machine.(model.Reducer)
	p := &SideSample{space: s, size: simulatorSample}
	if s.Info.External {
		p.size = externalSample
		p.size.run, p.size.opening = min(p.size.run, s.Limits.MaxStates), min(p.size.opening, s.Limits.MaxStates)
	} else if !learns {
		return nil, nil
	}
	p.size.run = min(p.size.run, s.Limits.MaxSteps)
	byPriority, err := p.newPCT()
	if err != nil {
		return p, p.holdBack(err)
	}
	p.strategies = []Seeded{Uniform(), byPriority, new(uneven), new(uneven)}
	seen, lastNews := map[uint64]bool{}, 0
	runner.watch = func() {
		if id := runner.Run.Machine.State().ID; !seen[id] {
			seen[id], lastNews = true, p.runs
		}
		if learns {
			reducer.Observe()
		}
	}
	return p, p.runWhile(runner, func() bool { return p.steps < p.size.opening && p.runs-lastNews < openingStaleRuns })
}

// newPCT takes the length of a run from the usual pilots, or where steps are costly from
// the first seed alone, whose steps the model then knows.
func (p *SideSample) newPCT() (Seeded, error) {
	s := p.space
	if s.Info.External {
		first := Uniform()
		first.Seed(0)
		end, err := s.Runner().Play(first, p.size.run)
		length := max(end.Steps, 1)
		return newPCT(runLengths{Uniform: length, Priority: length, Most: p.size.run}), err
	}
	defer func(limits Limits) { s.Limits = limits }(s.Limits)
	s.Limits.MaxSteps = p.size.run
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
	return p.runWhile(p.space.Runner(), func() bool { return p.steps < states*p.size.perState })
}

func (p *SideSample) runWhile(runner *Runner, more func() bool) error {
	maxSteps := p.size.run
	for ; len(p.strategies) > 0 && p.Found == nil && more() && !runner.Stopped(); p.runs++ {
		choose, seed := p.strategies[p.runs%len(p.strategies)], uint64(p.runs)
		choose.Seed(seed)
		end, err := runner.Play(choose, maxSteps)
		if p.steps += end.Steps + 1; err == nil && end.Broke.Found() {
			choose.Seed(seed)
			if p.Found, _, err = runner.Record(choose, maxSteps); !p.Found.Violation.Found() {
				p.Found = nil // a limit has stopped it
			}
		}
		if err != nil {
			p.strategies = nil
			return p.holdBack(err)
		}
	}
	return nil
}

func (p *SideSample) hasFound() bool { return p != nil && p.Found != nil }

// holdBack keeps an error of the program in Err, so that the search can still find a violation.
func (p *SideSample) holdBack(err error) error {
	if errors.Is(err, model.ErrClock) {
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
