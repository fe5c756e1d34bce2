package graph

import (
	"bufio"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"slices"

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
}

type jsonTransition struct {
	Transition
	Step uint32 `json:"step"`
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
		return jsonState{s, fmt.Sprintf("%016x", t.States[s].ID), distances[s], untaken[s], t.Outcome(uint32(s))}
	})
	out.list("transitions", len(t.Edges), func(e int) any {
		return jsonTransition{transition(t, t.Source(uint32(e)), uint32(e)), t.Edges[e].Step}
	})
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
