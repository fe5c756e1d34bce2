package graph

import (
	"bufio"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/ravel/ravel/internal/model"
	"github.com/ravel/ravel/internal/table"
)

// jsonVersion is the version of the form that WriteJSON writes.
const jsonVersion = 1

type jsonState struct {
	ID         int            `json:"id"`
	Hash       string         `json:"hash"`
	Depth      uint32         `json:"depth"`
	Unexplored uint32         `json:"unexplored"`
	Outcome    *model.Outcome `json:"outcome"`

	// Only a view has the rest.
	Members   int          `json:"members,omitempty"`
	Ends      []jsonResult `json:"ends,omitempty"`
	Reachable []jsonResult `json:"reachable,omitzero"`
	Unknown   int          `json:"unknown,omitempty"`
}

type jsonResult struct {
	model.Outcome
	Breaks string `json:"breaks,omitempty"`
	Others int    `json:"others,omitempty"`
	States int    `json:"states,omitempty"`
}

func newJSONResult(r table.Result, states int) jsonResult {
	r.Outcome.Kind = cmp.Or(r.Outcome.Kind, "broken")
	return jsonResult{r.Outcome, strings.ReplaceAll(r.Broken, table.AnyProperty, "a property"), r.Others, states}
}

func (s *jsonState) addNode(node table.Node) {
	s.Members, s.Unknown = node.States, node.Unknown
	for _, end := range node.Ends {
		s.Ends = append(s.Ends, newJSONResult(end.Result, end.States))
	}
	if node.Ahead != nil {
		s.Reachable = []jsonResult{}
	}
	for _, r := range node.Ahead {
		s.Reachable = append(s.Reachable, newJSONResult(r, 0))
	}
}

type jsonTransition struct {
	Transition
	Step   uint32       `json:"step"`
	Merged []jsonMerged `json:"merged,omitempty"` // in a view
}

type jsonMerged struct {
	Text        string   `json:"text"`
	Where       string   `json:"where,omitempty"`
	Runs        uint64   `json:"runs"`
	Probability *float64 `json:"probability"`
}

func newJSONTransition(t *table.Table, edge uint32) jsonTransition {
	j := jsonTransition{Transition: transition(t, t.Source(edge), edge), Step: t.Edges[edge].Step}
	if t.View == nil {
		return j
	}
	for _, m := range t.View.Merged[edge] {
		step := t.Full.Step(m.Edge)
		merged := jsonMerged{Text: m.Text, Where: step.Where, Runs: m.Runs}
		if t.View.Exact {
			merged.Probability = new(table.Round(m.Chance))
		}
		j.Merged = append(j.Merged, merged)
	}
	return j
}

// WriteJSON writes the whole graph as one JSON object, for other tools to read.
// It has a line for each state and transition, and is not held in memory.
func (g *Graph) WriteJSON(w io.Writer) error {
	t := table.Of(g)
	out := jsonWriter{Writer: bufio.NewWriter(w)}
	fmt.Fprintf(out, `{"format":"ravel-graph","version":%d`, jsonVersion)
	out.value(",\n\"summary\":", g.Summary())
	out.value(",\n\"setup\":", jsonStep(t, t.Setup))
	out.list("steps", len(t.Steps), func(i int) any { return jsonStep(t, t.Steps[i]) })
	distances, untaken := t.Distances(), t.Untaken()
	out.list("states", len(t.States), func(s int) any {
		state := jsonState{ID: s, Hash: fmt.Sprintf("%016x", t.States[s].ID), Depth: distances[s], Unexplored: untaken[s], Outcome: t.Outcome(uint32(s))}
		if t.View != nil {
			state.addNode(t.View.Nodes[s])
		}
		return state
	})
	out.list("transitions", len(t.Edges), func(e int) any { return newJSONTransition(t, uint32(e)) })
	fmt.Fprintln(out, "}")
	return cmp.Or(out.err, out.Flush())
}

func jsonStep(t *table.Table, step model.Step) model.Step {
	step.Tasks = slices.Clone(step.Tasks)
	for i, task := range step.Tasks {
		step.Tasks[i].Status = model.Status(t.StatusWord(task.Status))
	}
	return step
}

// A jsonWriter keeps the first error.
type jsonWriter struct {
	*bufio.Writer
	err error
}

func (w *jsonWriter) value(prefix string, v any) {
	encoded, err := json.Marshal(v)
	_, failed := fmt.Fprintf(w, "%s%s", prefix, encoded)
	w.err = cmp.Or(w.err, err, failed)
}

func (w *jsonWriter) list(key string, n int, item func(int) any) {
	fmt.Fprintf(w, ",\n%q:[", key)
	for i, separator := 0, "\n"; i < n && w.err == nil; i, separator = i+1, ",\n" {
		w.value(separator, item(i))
	}
	fmt.Fprint(w, "]")
}
