package model

import (
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"slices"

	"github.com/ravel/ravel/internal/hash"
)

// traceVersion is the version of the JSON Lines form of a trace.
const traceVersion = 1

// A Digest sums up a run: two runs have the same digest if they took the same
// steps through the same states.
type Digest uint64

// Add takes in a machine's last step.
func (d *Digest) Add(m Machine) {
	*d = Digest(hash.Join(hash.Join(uint64(*d), m.Key()), m.State().ID))
}

func (d Digest) String() string { return fmt.Sprintf("%016x", uint64(d)) }

// An Event is a step of a trace. Number 0 is the set-up.
type Event struct {
	Number int    `json:"step"`
	Time   int64  `json:"time"`
	State  string `json:"state"`
	Step
}

// LastEvent returns a run's last step.
func (r *Run) LastEvent() Event {
	m := r.Machine
	return Event{Number: r.Steps, Time: m.Now(), State: fmt.Sprintf("%016x", m.State().ID), Step: m.Describe()}
}

// TasksAfter returns the tasks as some events leave them, in the order of the spawn tree.
func TasksAfter(events []Event) []*Task {
	byPlace := map[string]*Task{}
	for _, e := range events {
		for i := range e.Tasks {
			byPlace[e.Tasks[i].Place] = &e.Tasks[i]
		}
	}
	return slices.SortedFunc(maps.Values(byPlace), func(a, b *Task) int { return ComparePlaces(a.Place, b.Place) })
}

// A TraceWriter writes a trace as JSON Lines: a header, the events, and a line
// for each time the run stopped. After an error it writes nothing more.
type TraceWriter struct {
	encoder *json.Encoder
	err     error
}

// NewTraceWriter writes the header.
func NewTraceWriter(w io.Writer, program string, seed uint64) *TraceWriter {
	t := &TraceWriter{encoder: json.NewEncoder(w)}
	t.write(struct {
		Format  string `json:"format"`
		Version int    `json:"version"`
		Program string `json:"program,omitempty"`
		Seed    uint64 `json:"seed"`
	}{"ravel-trace", traceVersion, program, seed})
	return t
}

// Event writes a step.
func (t *TraceWriter) Event(e Event) { t.write(e) }

// Stop writes how the run stopped, and returns the first error of any write.
func (t *TraceWriter) Stop(outcome Outcome, digest string) error {
	t.write(struct {
		Outcome Outcome `json:"outcome"`
		Digest  string  `json:"digest"`
	}{outcome, digest})
	return t.err
}

func (t *TraceWriter) write(line any) {
	if t.err == nil {
		t.err = t.encoder.Encode(line)
	}
}
