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
	Size     string   `json:"size"`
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
	Seeds   string    `json:"seeds,omitempty"`
	Mark    *mark     `json:"mark,omitempty"`
	Members []int     `json:"members,omitempty"`
	NodeOf  []int     `json:"nodeOf,omitempty"`
	Merged  []merged  `json:"merged,omitzero"`
	Overlay *grouping `json:"overlay,omitempty"`

	states      int    // of the whole graph
	part        string // which of them the view has, or "" if all
	stepNumbers map[*model.Step]int
	outputRoom  int // how many more bytes of output its steps may hold
}

type line struct {
	Text   string `json:"text"`
	Color  string `json:"color,omitempty"`
	Remark bool   `json:"remark,omitempty"`
	Short  string `json:"short,omitempty"`
}

type outcome struct {
	Text   string `json:"text"`
	Share  string `json:"share"`
	Color  string `json:"color"`
	States []int  `json:"states"`
}

type path struct {
	Seed  string   `json:"seed,omitempty"`
	Turns []uint32 `json:"turns"`
}

type mark struct {
	Edges       []uint32 `json:"edges"`
	Loop        int      `json:"loop"`
	Note        string   `json:"note"`
	LastChance  int      `json:"lastChance"`
	Instead     string   `json:"instead"`
	InsteadEdge int      `json:"insteadEdge"`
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

// setFigures words the size of a view whose Complete is set.
func (v *view) setFigures(t *table.Table) {
	v.Size = text.Count(len(t.States), words.Node(t.View != nil))
	if !v.Complete {
		v.Size = "at least " + v.Size
	}
	v.Figures = v.Size + ", " + text.Count(len(t.Edges), "transition")
}

// newView fills in the states and edges, but not the title and figures.
func newView(t *table.Table, x *excerpt, colors Colors) *view {
	// The scripts expect empty lists, never null.
	v := &view{
		Kind: t.Kind(), Name: t.Kind(), Steps: []step{}, Outcomes: []outcome{}, To: []uint32{}, Step: []int{}, Doomed: []int{},
		Lines: map[int][]line{}, Colors: map[string]string{}, stepNumbers: map[*model.Step]int{}, outputRoom: maxOutput,
	}
	v.addStates(t, x, colors)
	if t.Details != nil && t.Details.Setup != nil {
		v.Setup = v.newStep(t, &t.Setup, t.Details.Setup, colors)
	} else {
		v.Setup = v.newStep(t, &t.Setup, &t.Setup, colors)
	}
	if t.Mark != nil { // first, so that there is room for its output
		for _, e := range t.Mark.Edges {
			v.stepNumber(t, e, colors)
		}
	}
	for i, e := range x.edges {
		v.To, v.Step = append(v.To, x.Edges[i].To), append(v.Step, v.stepNumber(t, e, colors))
		if t.Runs != nil {
			v.Runs = append(v.Runs, t.Runs[e])
		}
	}
	if v.states = len(t.States); len(x.States) < v.states {
		v.part = "only " + text.Count(len(x.States), words.Node(t.View != nil)) + ": those nearest the start, and a few whole runs"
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
			v.Lines[i] = append(v.Lines[i], resultLines(end.Result, phrases, colors)...)
		}
	}
	v.First = x.First
}

// resultLines returns a result's first phrase, and the others as remarks on it.
func resultLines(r table.Result, phrases []string, colors Colors) (lines []line) {
	for i, phrase := range phrases {
		lines = append(lines, line{Text: Plain(phrase), Color: colors.Results.Of(r), Remark: i > 0})
	}
	lines[0].Short = string(r.Outcome.Kind)
	return lines
}
