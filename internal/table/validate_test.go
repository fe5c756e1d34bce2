package table

import (
	"math"
	"strings"
	"testing"

	"github.com/ravel/ravel/internal/model"
)

func TestValidateNamesWhatIsBroken(t *testing.T) {
	sample := func() *Table {
		t := twoEnds(returned("1"), returned("2"), "1")
		t.Exhaustive, t.Plan, t.Shards, t.Seeds = false, Seeds{0, 9}, 1, []Seeds{{0, 5}}
		t.Runs, t.Ended, t.Paths = []uint64{3, 2, 3}, []uint64{2, 3}, []Path{{4, []uint32{0, 2}}}
		return t
	}
	if err := sample().Validate(); err != nil {
		t.Fatal(err)
	}
	for want, edits := range map[string][]func(*Table){
		"fit the states": {
			func(t *Table) { *t = Table{First: []uint32{0}} },
			func(t *Table) { t.First = t.First[1:] },
			func(t *Table) { t.First[1] = 9 },
			func(t *Table) { t.Edges = t.Edges[1:] },
		},
		"does not hold": {
			func(t *Table) { t.Edges[0].To = 4 },
			func(t *Table) { t.Edges[0].Step = 3 },
			func(t *Table) { t.States[0].End = 3 },
		},
		"cannot be reached": {func(t *Table) { t.Edges[1].To = 0 }},
		"one hash":          {func(t *Table) { t.States[3].ID = t.States[0].ID }},
		"a step": {
			func(t *Table) { t.Steps[0].Kind = "<b>" },
			func(t *Table) { t.Setup.Tasks[0].Status = "<b>" },
			func(t *Table) { t.Steps[0].Picks = []model.Pick{{}} },
			func(t *Table) { t.Steps[0].Picks = []model.Pick{{Of: 2, Fault: math.NaN()}} },
		},
		"the outcomes are": {
			func(t *Table) { t.Outcomes[0].Kind = "<b>" },
			func(t *Table) { t.Outcomes[0] = t.Outcomes[1] },
		},
		"unknown limit": {func(t *Table) { t.Limit = "<b>" }},
		"the seeds": {
			func(t *Table) { t.Exhaustive = true },
			func(t *Table) { t.Shards = 0 },
			func(t *Table) { t.Plan.First = math.MaxUint64 },
			func(t *Table) { t.Seeds[0].Count = 10 },
			func(t *Table) { t.Seeds = append(t.Seeds, Seeds{5, 1}) },
		},
		"counts of runs": {func(t *Table) { t.Runs = nil }, func(t *Table) { t.Ended = nil }},
		"the run of a seed": {
			func(t *Table) { t.Paths[0].Edges[0] = 1 },
			func(t *Table) { t.Paths[0].Seed = 5 },
			func(t *Table) { t.Paths = append(t.Paths, t.Paths[0]) },
		},
		"probabilities": {
			func(t *Table) { t.Tree = &Tree{} },
			func(t *Table) { t.Tree = &Tree{Probabilities: []float64{0, math.Inf(1)}} },
		},
	} {
		for i, edit := range edits {
			table := sample()
			edit(table)
			if err := table.Validate(); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("edit %d: got %v, want %q", i, err, want)
			}
		}
	}
}
