package page

import (
	"cmp"
	"slices"

	"github.com/ravel/ravel/graph/draw/internal/layout"
	"github.com/ravel/ravel/internal/model"
	"github.com/ravel/ravel/internal/table"
	"github.com/ravel/ravel/internal/text"
	"github.com/ravel/ravel/internal/words"
)

// A view is one graph as the scripts read it. js/data.d.ts describes the fields of these types.
type view struct {
	Tab      int      `json:"tab"`
	Kind     string   `json:"kind"`
	Name     string   `json:"name"`
	Title    string   `json:"title"`
	Complete bool     `json:"complete"`
	Isolated bool     `json:"isolated"`
	Figures  string   `json:"figures"`
	Notes    []string `json:"notes,omitempty"`

	Setup    step              `json:"setup"`
	Steps    []step            `json:"steps"`
	Outcomes []outcome         `json:"outcomes"`
	Colors   map[string]string `json:"colors"`

	X       []float64      `json:"x"`
	Y       []float64      `json:"y"`
	Lines   map[int][]line `json:"lines"`
	Doomed  []int          `json:"doomed"`
	Untaken []uint32       `json:"untaken"`
	Omitted []int          `json:"omitted"`
	First   []uint32       `json:"first"`

	To   []uint32 `json:"to"`
	Step []int    `json:"step"`
	Runs []uint64 `json:"runs,omitempty"`

	Paths   []path    `json:"paths,omitempty"`
	Mark    *mark     `json:"mark,omitempty"`
	Members []int     `json:"members,omitempty"`
	NodeOf  []int     `json:"nodeOf,omitempty"`
	Merged  []merged  `json:"merged,omitzero"`
	Overlay *grouping `json:"overlay,omitempty"`

	states      int    // of the whole graph
	part        string // which of them the view has, or "" if all
	stepNumbers map[*model.Step]int
}

type step struct {
	Actor    string       `json:"actor"`
	Name     string       `json:"name"`
	Text     string       `json:"text"`
	Sentence string       `json:"sentence"`
	Where    string       `json:"where,omitempty"`
	Source   string       `json:"source,omitempty"`
	Tasks    []model.Task `json:"tasks,omitempty"`
	Vars     []model.Var  `json:"vars,omitempty"`
	Locals   []model.Var  `json:"locals,omitzero"`
}

type line struct {
	Text   string `json:"text"`
	Color  string `json:"color,omitempty"`
	Remark bool   `json:"remark,omitempty"`
}

type outcome struct {
	Text   string `json:"text"`
	Share  string `json:"share"`
	Color  string `json:"color"`
	States []int  `json:"states"`
}

type path struct {
	Seed  string   `json:"seed"`
	Turns []uint32 `json:"turns"`
}

type mark struct {
	Edges      []uint32 `json:"edges"`
	Loop       int      `json:"loop"`
	Note       string   `json:"note"`
	LastChance int      `json:"lastChance"`
	Instead    string   `json:"instead"`
}

type merged struct {
	Odds  string       `json:"odds,omitempty"`
	Steps []mergedStep `json:"steps"`
	More  int          `json:"more,omitempty"`
}

type mergedStep struct {
	Step     int    `json:"step"`
	Sentence string `json:"sentence"`
	Odds     string `json:"odds,omitempty"`
}

// maxText is how many columns of a name, value or message the page keeps.
const maxText = 1000

// Plain spells out control characters, which a browser would hide or obey.
func Plain(s string) string { return text.Clip(s, maxText) }

// newView fills in the states and edges, but not the title and figures.
func newView(t *table.Table, x *excerpt, colors Colors) *view {
	// The scripts expect empty lists, never null.
	v := &view{
		Kind: t.Kind(), Name: t.Kind(), Steps: []step{}, Outcomes: []outcome{}, To: []uint32{}, Step: []int{}, Doomed: []int{},
		Lines: map[int][]line{}, Colors: map[string]string{}, stepNumbers: map[*model.Step]int{},
	}
	v.addStates(t, x, colors)
	if t.Details != nil && t.Details.Setup != nil {
		v.Setup = v.newStep(t, &t.Setup, t.Details.Setup, colors)
	} else {
		v.Setup = v.newStep(t, &t.Setup, &t.Setup, colors)
	}
	for i, e := range x.edges {
		v.To, v.Step = append(v.To, x.Edges[i].To), append(v.Step, v.stepNumber(t, e, colors))
		if t.Runs != nil {
			v.Runs = append(v.Runs, t.Runs[e])
		}
	}
	if v.states = len(t.States); len(x.States) < v.states {
		v.part = "only " + text.Count(len(x.States), "state") + ": those nearest the start, and a few whole runs"
		v.Notes = append(v.Notes, "This graph is too large for a page, which has "+v.part+".")
	}
	return v
}

func (v *view) addStates(t *table.Table, x *excerpt, colors Colors) {
	points, untaken, doomed := layout.Layered(&x.Table), t.Untaken(), t.Doomed()
	left := slices.MinFunc(points, func(p, q layout.Point) int { return cmp.Compare(p.X, q.X) }).X
	for i, s := range x.states {
		v.X, v.Y, v.Untaken = append(v.X, points[i].X-left), append(v.Y, points[i].Y), append(v.Untaken, untaken[s])
		v.Omitted = append(v.Omitted, len(t.Out(s))-len(x.Out(uint32(i))))
		if doomed[s] {
			v.Doomed = append(v.Doomed, i)
		}
		for _, end := range t.Ends(s) {
			phrases := words.Result(end.Result)
			if t.View != nil && end.States < t.View.Nodes[s].States {
				phrases = append(phrases, words.Some(end.States, t.View.Nodes[s]))
			}
			v.Lines[i] = append(v.Lines[i], resultLines(phrases, colors.Results.Of(end.Result))...)
		}
	}
	v.First = x.First
}

// resultLines returns a result's first phrase, and the others as remarks on it.
func resultLines(phrases []string, color string) (lines []line) {
	for i, phrase := range phrases {
		lines = append(lines, line{Plain(phrase), color, i > 0})
	}
	return lines
}

// stepNumber returns the index in Steps of the step of a table's edge, and adds it if it is new.
func (v *view) stepNumber(t *table.Table, edge uint32, colors Colors) int {
	detailed := t.Step(edge)
	if _, known := v.stepNumbers[detailed]; !known {
		v.stepNumbers[detailed], v.Steps = len(v.Steps), append(v.Steps, v.newStep(t, &t.Steps[t.Edges[edge].Step], detailed, colors))
	}
	return v.stepNumbers[detailed]
}

// newStep keeps what the scripts read of a step. The variables that only its details have are locals.
func (v *view) newStep(t *table.Table, basic, detailed *model.Step, colors Colors) step {
	s := step{
		Actor: basic.Actor, Name: Plain(basic.Name), Text: Plain(basic.Text), Sentence: Plain(table.StepText(basic)),
		Where: Plain(words.Line(detailed.Where)),
	}
	if details := t.Whole().Details; details != nil {
		s.Source = Plain(details.Source[detailed.Where])
	}
	v.Colors[s.Actor] = colors.Actors.Of(s.Actor)
	for _, task := range detailed.Tasks {
		v.Colors[task.Place] = colors.Actors.Of(task.Place)
		s.Tasks = append(s.Tasks, model.Task{
			Place: task.Place, Name: Plain(task.Name), Status: model.Status(t.StatusWord(task.Status)),
			Detail: Plain(task.Detail), Where: Plain(words.Line(task.Where)),
		})
	}
	shown := func(x model.Var) model.Var { return model.Var{Key: x.Key, Name: Plain(x.Name), Value: Plain(x.Value)} }
	for _, variable := range basic.Vars {
		s.Vars = append(s.Vars, shown(variable))
	}
	if detailed != basic {
		s.Locals = []model.Var{} // as opposed to not known
		for _, variable := range detailed.Vars {
			if !slices.ContainsFunc(basic.Vars, func(other model.Var) bool { return other.Key == variable.Key }) {
				s.Locals = append(s.Locals, shown(variable))
			}
		}
	}
	return s
}
