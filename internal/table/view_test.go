package table

import (
	"math"
	"slices"
	"testing"

	"github.com/ravel/ravel/internal/model"
)

func ending(actor int, place string) model.Step {
	step := taskStep(actor)
	step.Tasks = []model.Task{{Place: place, Status: model.Done}}
	return step
}

// twoEnds has one task that yields, or not, and then ends with one of two outcomes.
func twoEnds(a, b model.Outcome, roots ...string) *Table {
	s := newTestTable()
	for _, place := range roots {
		s.Setup.Tasks = append(s.Setup.Tasks, model.Task{Place: place, Status: model.Runnable, Born: true})
	}
	s.state(State{Moves: 3}).edge(1, taskStep(1)).edge(2, ending(2, "1"))
	s.state(State{Moves: 3}).edge(3, ending(1, "1"))
	s.state(State{}).state(State{}).SetEnds(map[uint32]model.Outcome{2: a, 3: b})
	return s.Table
}

func TestViewSumsWhatItMerges(t *testing.T) {
	full := twoEnds(returned("1"), returned("2"), "1")
	full.Exhaustive, full.Seeds = false, []Seeds{{0, 5}}
	full.Runs, full.Ended = []uint64{3, 2, 3}, []uint64{2, 3}
	full.Mark = &Mark{Edges: []uint32{0, 2}, Note: "broke"}
	view := full.TasksView()
	for name, holds := range map[string]bool{
		"states":   len(view.States) == 2 && len(view.Edges) == 1,
		"untaken":  slices.Equal(view.Untaken(), []uint32{3, 0}),
		"runs":     slices.Equal(view.Runs, []uint64{5}),
		"outcomes": slices.Equal(view.Outcomes, []model.Outcome{returned("1 or 2")}) && view.States[1].End == 1,
		"members":  view.View.Nodes[0].States == 2 && view.View.Nodes[1].States == 2,
		"mark":     view.Mark.Note == "broke" && slices.Equal(view.Mark.Edges, []uint32{0}),
		"figures":  view.Figures().Depth == 1 && view.Figures().Unexplored == 3,
	} {
		if !holds {
			t.Errorf("wrong %s in %+v", name, view)
		}
	}
}

func TestJoinedOutcomes(t *testing.T) {
	failed, deadlock := model.Outcome{Kind: model.Failed, Value: "lost"}, model.Outcome{Kind: model.Deadlock}
	for want, outcomes := range map[string][]model.Outcome{
		"returned 1":                     {returned("1")},
		"failed lost or returned 1":      {returned("1"), failed},
		"failed lost or deadlock":        {failed, deadlock},
		"deadlock or returned 1":         {returned("1"), deadlock},
		"returned 1 or 2 or 3 or 4 or …": {returned("1"), returned("2"), returned("3"), returned("4"), returned("5")},
	} {
		if got := joinOutcomes(outcomes); string(got.Kind)+" "+got.Value != want {
			t.Errorf("got %v, want %s", got, want)
		}
	}
}

func TestOverlay(t *testing.T) {
	a, b := twoEnds(returned("1"), returned("2"), "1").TasksView(), twoEnds(returned("2"), returned("3"), "1").TasksView()
	overlay, stateIn, edgeIn := Overlay(a, b)
	if !slices.Equal(stateIn, []uint64{3, 3}) || !slices.Equal(edgeIn, []uint64{3}) || overlay.Outcomes[0] != returned("1 or 2 or 3") {
		t.Errorf("with one start: states in %v, edges in %v, outcomes %v", stateIn, edgeIn, overlay.Outcomes)
	}
	overlay, stateIn, edgeIn = Overlay(a, twoEnds(returned("1"), returned("1"), "1", "2").TasksView(), b)
	slices.Sort(stateIn[1:])
	slices.Sort(edgeIn)
	if !slices.Equal(stateIn, []uint64{0, 2, 2, 5, 5}) || !slices.Equal(edgeIn, []uint64{2, 2, 5, 5}) {
		t.Errorf("with two starts: states in %v, edges in %v", stateIn, edgeIn)
	}
	if err := overlay.Validate(); err != nil {
		t.Error(err)
	}
}

func TestMissing(t *testing.T) {
	for _, test := range []struct {
		origin Origin
		want   []string
	}{
		{Origin{Exhaustive: true}, nil},
		{Origin{Plan: Seeds{10, 10}, Shards: 4, Seeds: []Seeds{{10, 10}}}, nil},
		{Origin{Plan: Seeds{10, 10}, Shards: 4, Seeds: []Seeds{{13, 3}}}, []string{"0/4", "2/4", "3/4"}},
		{Origin{Plan: Seeds{0, 100}, Shards: 2, Seeds: []Seeds{{0, 60}, {70, 10}}}, []string{"1/2"}},
		{Origin{Plan: Seeds{0, 2}, Shards: 5, Seeds: []Seeds{{0, 1}}}, []string{"1/5"}},
		{Origin{Plan: Seeds{0, 1e9}, Shards: 1e9, Seeds: []Seeds{{1, 1}}}, []string{"0/1000000000", "2/1000000000 to 999999999/1000000000"}},
		{Origin{Plan: Seeds{0, 10}, Shards: 1, Seeds: []Seeds{{1, 4}}}, []string{"seed 0", "seeds 5-9"}},
		{Origin{Plan: Seeds{math.MaxUint64 - 1, 2}, Shards: 2, Seeds: []Seeds{{math.MaxUint64, 1}}}, []string{"0/2"}},
	} {
		if got := test.origin.Missing(); !slices.Equal(got, test.want) {
			t.Errorf("%+v: got %q, want %q", test.origin, got, test.want)
		}
	}
}
