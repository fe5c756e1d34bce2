package check

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/ravel/ravel/explore/internal/search"
	"github.com/ravel/ravel/internal/model"
	"github.com/ravel/ravel/internal/text"
)

// The sample from which growth is judged, and how many causes of each kind are named.
const (
	growthSeeds  = 10
	growthSteps  = 500
	growthCauses = 3
)

// Growth says what makes a state space large.
type Growth struct {
	Causes      []string // as sentences
	Runs, Steps int      // how many runs show them, and the most steps that each may have taken
}

// growthCounts count what varies in a few runs.
type growthCounts struct {
	values      map[string]map[string]bool // by Var
	steps       map[string]int             // by task: the most in one run
	maxRunnable []string                   // the most tasks that were runnable at once
}

// findGrowth looks at a few runs, for as long as the limits allow.
func (c *checker) findGrowth() Growth {
	c.space.Judge = nil // these runs go on past any violation
	defer func() { c.space.Judge = c.judge }()
	runner, choose := c.space.ReportRunner(), search.Uniform()
	growth := Growth{Steps: min(growthSteps, c.space.Limits.MaxStates)}
	counts := growthCounts{values: map[string]map[string]bool{}, steps: map[string]int{}}
	for ; growth.Runs < growthSeeds && !runner.Stopped(); growth.Runs++ {
		choose.Seed(uint64(growth.Runs))
		run, _ := runner.Describe(choose, growth.Steps) // the steps up to an error count too
		counts.add(run.Events)
	}
	growth.Causes = counts.sentences()
	return growth
}

func (c *growthCounts) add(run []model.Event) {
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
		if len(runnable) > len(c.maxRunnable) {
			c.maxRunnable = slices.Sorted(maps.Values(runnable))
		}
	}
}

func (c *growthCounts) sentences() (list []string) {
	if names := slices.Compact(slices.Clone(c.maxRunnable)); len(c.maxRunnable) > 1 {
		if len(names) > growthCauses {
			names = append(names[:growthCauses], "…")
		}
		list = append(list, fmt.Sprintf("up to %d tasks can run at once: %s", len(c.maxRunnable), strings.Join(names, ", ")))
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
