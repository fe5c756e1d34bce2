package page

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/ravel/ravel/graph/draw/internal/layout"
	"github.com/ravel/ravel/graph/draw/internal/palette"
	"github.com/ravel/ravel/internal/model"
	"github.com/ravel/ravel/internal/table"
	"github.com/ravel/ravel/internal/text"
	"github.com/ravel/ravel/internal/words"
)

// A view is one graph as the scripts read it. See View in js/data.d.ts.
type view struct {
	Tab      int      `json:"tab"`
	Kind     string   `json:"kind"`
	Title    string   `json:"title"`
	Complete bool     `json:"complete"`
	Figures  string   `json:"figures"`
	Notes    []string `json:"notes,omitempty"`

	Setup    step              `json:"setup"`
	Steps    []step            `json:"steps"`
	Outcomes []outcome         `json:"outcomes"`
	Colors   map[string]string `json:"colors"`

	X       []float64 `json:"x"`
	Y       []float64 `json:"y"`
	End     []uint32  `json:"end"`
	Untaken []uint32  `json:"untaken"`
	Omitted []int     `json:"omitted"`
	First   []uint32  `json:"first"`

	To   []uint32 `json:"to"`
	Step []int    `json:"step"`
	Runs []uint64 `json:"runs,omitempty"`

	Paths   []path    `json:"paths,omitempty"`
	Mark    *mark     `json:"mark,omitempty"`
	Overlay *grouping `json:"overlay,omitempty"`

	states int    // of the whole graph
	part   string // which of them the view has, or "" if all
}

type step struct {
	model.Step
	Sentence string `json:"sentence"`
}

type outcome struct {
	Text  string `json:"text"`
	Share string `json:"share"`
	Color string `json:"color"`
}

type path struct {
	Seed  string   `json:"seed"`
	Turns []uint32 `json:"turns"`
}

type mark struct {
	Edges []uint32 `json:"edges"`
	Loop  int      `json:"loop"`
	Note  string   `json:"note"`
}

// maxText is how many columns of a name, value or message the page keeps.
const maxText = 1000

// plain spells out control characters, which a browser would hide or obey.
func plain(s string) string { return text.Clip(s, maxText) }

// newView fills in the states and edges, but not the title and figures.
func newView(t *table.Table, x *excerpt, colors palette.Palette) *view {
	// The scripts expect empty lists, never null.
	v := &view{Kind: "full", Steps: []step{}, Outcomes: []outcome{}, To: []uint32{}, Step: []int{}}
	if t.Full != nil {
		v.Kind = "tasks"
	}
	v.addStates(t, x)
	v.addEdges(t, x, colors)
	v.addRuns(x)
	for _, o := range t.Outcomes {
		v.Outcomes = append(v.Outcomes, outcome{Text: plain(words.Outcome(o.Kind, o.Value)), Color: palette.Outcome(o.Kind)})
	}
	if v.states = len(t.States); len(x.States) < v.states {
		v.part = "only " + text.Count(len(x.States), "state") + ": those nearest the start, and a few whole runs"
		v.Notes = append(v.Notes, "This graph is too large for a page, which has "+v.part+".")
	}
	return v
}

func (v *view) addStates(t *table.Table, x *excerpt) {
	points, untaken := layout.Layered(&x.Table), t.Untaken()
	left := slices.MinFunc(points, func(p, q layout.Point) int { return cmp.Compare(p.X, q.X) }).X
	for i, s := range x.states {
		v.X, v.Y = append(v.X, points[i].X-left), append(v.Y, points[i].Y)
		v.End, v.Untaken = append(v.End, t.States[s].End), append(v.Untaken, untaken[s])
		v.Omitted = append(v.Omitted, len(t.Out(s))-len(x.Out(uint32(i))))
	}
	v.First = x.First
}

func (v *view) addEdges(t *table.Table, x *excerpt, colors palette.Palette) {
	v.Colors = map[string]string{}
	shown := func(s model.Step) step {
		v.Colors[s.Actor] = colors.Of(s.Actor)
		for _, task := range s.Tasks {
			v.Colors[task.Place] = colors.Of(task.Place)
		}
		return plainStep(t, s)
	}
	v.Setup = shown(t.Setup)
	numbers := map[uint32]int{}
	for i, e := range x.Edges {
		if _, known := numbers[e.Step]; !known {
			numbers[e.Step], v.Steps = len(v.Steps), append(v.Steps, shown(t.Steps[e.Step]))
		}
		v.To, v.Step = append(v.To, e.To), append(v.Step, numbers[e.Step])
		if t.Runs != nil {
			v.Runs = append(v.Runs, t.Runs[x.edges[i]])
		}
	}
}

// plainStep keeps what the scripts read of a step.
func plainStep(t *table.Table, whole model.Step) step {
	s := model.Step{Name: plain(whole.Name), Text: plain(whole.Text), Where: plain(whole.Where)}
	s.Actor, s.Tasks, s.Vars = whole.Actor, slices.Clone(whole.Tasks), slices.Clone(whole.Vars)
	for i := range s.Tasks {
		task := &s.Tasks[i]
		task.Name, task.Detail, task.Where = plain(task.Name), plain(task.Detail), plain(task.Where)
		task.Status = model.Status(t.StatusWord(task.Status))
	}
	for i := range s.Vars {
		v := &s.Vars[i]
		v.Name, v.Value = plain(v.Name), plain(v.Value)
	}
	return step{s, plain(words.Step(&whole))}
}

func (v *view) addRuns(x *excerpt) {
	for _, p := range x.Paths {
		turns, state := make([]uint32, len(p.Edges)), uint32(0)
		for i, e := range p.Edges {
			turns[i], state = e-x.First[state], x.Edges[e].To
		}
		v.Paths = append(v.Paths, path{strconv.FormatUint(p.Seed, 10), turns})
	}
	if x.Mark != nil {
		v.Mark = &mark{x.Mark.Edges, x.Mark.Loop, plain(x.Mark.Note)}
	}
}
