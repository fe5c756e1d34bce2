package report

import (
	"encoding/json"
	"math/big"

	"github.com/ravel/ravel/explore/internal/check"
	"github.com/ravel/ravel/explore/internal/explain"
	"github.com/ravel/ravel/internal/model"
	"github.com/ravel/ravel/internal/table"
)

type failureJSON struct {
	Kind       string        `json:"kind"`
	Message    string        `json:"message"`
	Steps      []model.Event `json:"steps"`
	Replay     string        `json:"replay"`
	Loop       int           `json:"loop"`
	Shortest   bool          `json:"shortest"`
	Blocked    []model.Task  `json:"blocked"`
	LastChance *int          `json:"last_chance"`
	Odds       *explain.Odds `json:"odds"`
	FIFO       string        `json:"fifo,omitempty"`
}

// JSON returns what "ravel check --json" prints.
func JSON(r *check.Result) ([]byte, error) {
	var failure *failureJSON
	if s, run := r.Schedule, trace(r.Events); s != nil {
		failure = &failureJSON{
			Kind: r.Found.Violation.Kind, Message: r.Found.Violation.Message, Steps: run.steps(), Replay: s.Token(), Loop: s.Loop,
			Shortest: r.Shortest, Blocked: list(run.blocked()), Odds: r.Odds, FIFO: r.UnderFIFO,
		}
		if r.LastChance != nil {
			failure.LastChance = &r.LastChance.Step
		}
	}
	assumes := r.Scope.Assumes
	if assumes == nil {
		assumes = model.Texts(r.Info.Notes, model.Assumption)
	}
	var limit *table.Limit
	if r.Limit != "" {
		limit = &r.Limit
	}
	states, transitions := big.NewInt(int64(r.States)), big.NewInt(int64(r.Transitions))
	if r.Symbolic != nil {
		states, transitions = r.Symbolic.States, r.Symbolic.Transitions
	}
	return json.Marshal(struct {
		Program     string       `json:"program"`
		Verdict     string       `json:"verdict"`
		Failure     *failureJSON `json:"failure"`
		States      *big.Int     `json:"states"`
		Transitions *big.Int     `json:"transitions"`
		Reduced     bool         `json:"reduced"`
		Seeds       uint64       `json:"seeds"`
		Limit       *table.Limit `json:"limit"`
		Assumes     []string     `json:"assumes"`
		Hints       []string     `json:"hints"`
		Caveats     []string     `json:"caveats"`
		Apart       []string     `json:"apart"`
		Growth      []string     `json:"growth"`
		Diverged    string       `json:"diverged,omitempty"`
	}{
		r.Title(), r.Verdict, failure, states, transitions, r.Reduced, r.Seeds.Count, limit,
		list(assumes), list(r.Scope.Hints), list(r.Caveats), list(r.Apart), list(growthCauses(r.Growth)), r.Divergence,
	})
}

// list keeps an empty list from being written as null.
func list[T any](items []T) []T { return append([]T{}, items...) }
