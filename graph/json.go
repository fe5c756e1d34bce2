package graph

import (
	"bufio"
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
		state := jsonState{ID: s, Hash: fmt.Sprintf("%016x", t.States[s].ID), Depth: distances[s], Unexplored: untaken[s]}
		if end := t.States[s].End; end != 0 {
			state.Outcome = &t.Outcomes[end-1]
		}
		return state
	})
	from := uint32(0)
	out.list("transitions", len(t.Edges), func(e int) any {
		for t.First[from+1] <= uint32(e) {
			from++
		}
		return jsonTransition{transition(t, from, uint32(e)), t.Edges[e].Step}
	})
	if out.err != nil {
		return out.err
	}
	fmt.Fprintln(out, "}")
	return out.Flush()
}

func jsonStep(t *table.Table, step model.Step) model.Step {
	step.Tasks = slices.Clone(step.Tasks)
	for i, task := range step.Tasks {
		step.Tasks[i].Status = model.Status(t.StatusWord(task.Status))
	}
	return step
}

// A jsonWriter writes no more values after an error.
type jsonWriter struct {
	*bufio.Writer
	err error
}

func (w *jsonWriter) value(prefix string, v any) {
	if w.err != nil {
		return
	}
	var encoded []byte
	if encoded, w.err = json.Marshal(v); w.err == nil {
		fmt.Fprint(w, prefix)
		_, w.err = w.Write(encoded)
	}
}

func (w *jsonWriter) list(key string, n int, item func(int) any) {
	fmt.Fprintf(w, ",\n%q:[", key)
	for i, separator := 0, "\n"; i < n && w.err == nil; i, separator = i+1, ",\n" {
		w.value(separator, item(i))
	}
	fmt.Fprint(w, "]")
}
