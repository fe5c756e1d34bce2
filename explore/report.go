package explore

import (
	"encoding/json"

	"github.com/ravel/ravel/graph"
	"github.com/ravel/ravel/internal/model"
	"github.com/ravel/ravel/internal/table"
)

// A Report is the result of [Check] or [Replay].
type Report struct {
	Program string   // with each parameter that is not at its default
	Verdict string   // [Proved], [Violated] or [Inconclusive]
	Failure *Failure // nil unless violated
	States  int      // visited by an exhaustive search, which reduction may keep far below the graph's
	Seeds   uint64   // run by a sampled one
	Limit   string   // what ended the search early: "max-states", "interrupt" and so on, or ""
	// Graph is for pictures, which mark the failing run. It is nil under Options.NoGraph.
	Graph *graph.Graph

	info    model.Info
	options Options

	transitions int
	reduced     bool
	schedules   uint64 // run by a tree search
	firstSeed   uint64
	cutRuns     uint64
	caveats     []string // why a clean search proves nothing
	apart       []string // what kept states apart
	growth      []string

	found     *counterexample
	story     story
	met       []violation // all that the search came across
	shortest  bool
	unshrunk  int // the steps that the counterexample first had
	turning   *turning
	odds      *odds
	underFIFO string

	replayed   *Schedule
	divergence string
}

// The verdicts.
const (
	Proved       = "proved"       // a complete search found nothing wrong
	Violated     = "violated"     // something broke
	Inconclusive = "inconclusive" // nothing broke, but the search was not complete
)

// A Failure is what broke.
type Failure struct {
	Kind     string // "failed", "deadlock", "invariant", "liveness" or "unreachable"
	Message  string
	Schedule *Schedule
}

func (s *search) newReport() *Report {
	return &Report{Program: s.title(), Verdict: Inconclusive, info: s.info, options: s.Options}
}

func (r *Report) noteSteps(t *table.Table) {
	r.caveats, r.apart = append(r.caveats, t.Caveats()...), t.Apart()
}

type failureJSON struct {
	Kind       string        `json:"kind"`
	Message    string        `json:"message"`
	Steps      []model.Event `json:"steps"`
	Replay     string        `json:"replay"`
	Loop       int           `json:"loop"`
	Shortest   bool          `json:"shortest"`
	Blocked    []model.Task  `json:"blocked"`
	LastChance *int          `json:"last_chance"`
	Odds       *odds         `json:"odds"`
	FIFO       string        `json:"fifo,omitempty"`
}

// MarshalJSON returns what "ravel check --json" prints.
func (r *Report) MarshalJSON() ([]byte, error) {
	var failure *failureJSON
	if f := r.Failure; f != nil {
		failure = &failureJSON{
			Kind: f.Kind, Message: f.Message, Steps: r.story.steps(), Replay: f.Schedule.Token(), Loop: f.Schedule.loop,
			Shortest: r.shortest, Blocked: list(r.story.blocked()), Odds: r.odds, FIFO: r.underFIFO,
		}
		if r.turning != nil {
			failure.LastChance = &r.turning.step
		}
	}
	var limit *string
	if r.Limit != "" {
		limit = &r.Limit
	}
	return json.Marshal(struct {
		Program     string       `json:"program"`
		Verdict     string       `json:"verdict"`
		Failure     *failureJSON `json:"failure"`
		States      int          `json:"states"`
		Transitions int          `json:"transitions"`
		Reduced     bool         `json:"reduced"`
		Seeds       uint64       `json:"seeds"`
		Limit       *string      `json:"limit"`
		Assumes     []string     `json:"assumes"`
		Caveats     []string     `json:"caveats"`
		Apart       []string     `json:"apart"`
		Growth      []string     `json:"growth"`
		Diverged    string       `json:"diverged,omitempty"`
	}{
		r.Program, r.Verdict, failure, r.States, r.transitions, r.reduced, r.Seeds, limit,
		list(r.info.Assumes), list(r.caveats), list(r.apart), list(r.growth), r.divergence,
	})
}

// list keeps an empty list from being written as null.
func list[T any](items []T) []T { return append([]T{}, items...) }
