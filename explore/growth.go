package explore

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/ravel/ravel/internal/model"
	"github.com/ravel/ravel/internal/table"
	"github.com/ravel/ravel/internal/text"
)

// The sample from which growth is judged, and how many causes of each kind are named.
const (
	growthSeeds  = 10
	growthSteps  = 500
	growthCauses = 3
)

// A census counts what varies in a few runs.
type census struct {
	values map[string]map[string]bool // by Var
	steps  map[string]int             // by task: the most in one run
	crowd  []string                   // the most tasks that were runnable at once
}

// findGrowth says what makes a state space large, as sentences.
func (s *search) findGrowth() []string {
	if s.stoppedBy() == table.Interrupt {
		return nil
	}
	// The limit that ended the search must not end these few runs.
	sample := new(search).newRunner(s.machines[0])
	c := census{values: map[string]map[string]bool{}, steps: map[string]int{}}
	choose := uniform()
	for seed := range uint64(growthSeeds) {
		choose.Seed(seed)
		told, _ := sample.tell(choose, growthSteps) // the steps up to an error count too
		c.add(told.story)
	}
	return c.sentences()
}

func (c *census) add(run story) {
	steps, runnable, states := map[string]int{}, map[string]string{}, map[string]bool{}
	for _, e := range run {
		// A loop that comes back to a state adds nothing.
		if e.Kind == model.TaskActor && !states[e.State] {
			steps[e.Actor]++
			c.steps[e.Name] = max(c.steps[e.Name], steps[e.Actor])
		}
		states[e.State] = true
		for _, v := range e.Vars {
			if c.values[v.Name] == nil {
				c.values[v.Name] = map[string]bool{}
			}
			c.values[v.Name][v.Value] = true
		}
		for _, task := range e.Tasks {
			if runnable[task.Place] = task.Name; task.Status != model.Runnable {
				delete(runnable, task.Place)
			}
		}
		if len(runnable) > len(c.crowd) {
			c.crowd = slices.Sorted(maps.Values(runnable))
		}
	}
}

func (c *census) sentences() (list []string) {
	if names := slices.Compact(slices.Clone(c.crowd)); len(c.crowd) > 1 {
		if len(names) > growthCauses {
			names = append(names[:growthCauses], "…")
		}
		list = append(list, fmt.Sprintf("up to %d tasks can run at once: %s", len(c.crowd), strings.Join(names, ", ")))
	}
	for _, task := range largest(c.steps) {
		list = append(list, fmt.Sprintf("task %s takes up to %s, each to a new state", task, text.Count(c.steps[task], "step")))
	}
	counts := map[string]int{}
	for name, values := range c.values {
		counts[name] = len(values)
	}
	for _, name := range largest(counts) {
		list = append(list, fmt.Sprintf("%s takes at least %s", name, text.Count(counts[name], "value")))
	}
	return list
}

// largest returns the few keys with the highest counts above 1.
func largest(counts map[string]int) []string {
	keys := slices.SortedFunc(maps.Keys(counts), func(a, b string) int {
		return cmp.Or(cmp.Compare(counts[b], counts[a]), cmp.Compare(a, b))
	})
	return slices.DeleteFunc(keys[:min(len(keys), growthCauses)], func(key string) bool { return counts[key] < 2 })
}
