package explain

import (
	"cmp"
	"maps"
	"slices"

	"github.com/ravel/ravel/explore/internal/search"
	"github.com/ravel/ravel/internal/model"
)

// Growth says what makes a state space large.
type Growth struct {
	Runs, Steps int      // how many runs show it, and the most steps that each may have taken
	Runnable    []string // the most tasks that were runnable at once
	Tasks       []Count  // those with the most steps to new states in one run
	Vars        []Count  // those with the most values
}

// A Count is a figure of something that has a name.
type Count struct {
	Name string
	N    int
}

// growthCounts count what varies in a few runs.
type growthCounts struct {
	values      map[string]map[string]bool // by Var
	steps       map[string]int             // by task: the most in one run
	maxRunnable []string                   // the most tasks that were runnable at once
}

// FindGrowth looks at a few runs, for as long as the limits allow.
func FindGrowth(space *search.Space) Growth {
	defer func(judge search.Judge) { space.Judge = judge }(space.Judge)
	space.Judge = nil // these runs go on past any violation
	runner, choose := space.ReportRunner(), search.Uniform()
	growth := Growth{Steps: min(space.Budgets.GrowthSteps, space.Limits.MaxStates)}
	counts := growthCounts{values: map[string]map[string]bool{}, steps: map[string]int{}}
	for ; growth.Runs < space.Budgets.GrowthSeeds && !runner.Stopped(); growth.Runs++ {
		choose.Seed(uint64(growth.Runs))
		run, _ := runner.Describe(choose, growth.Steps) // the steps up to an error count too
		counts.add(run.Events)
	}
	values := map[string]int{}
	for name, seen := range counts.values {
		values[name] = len(seen)
	}
	growth.Runnable, growth.Tasks, growth.Vars = counts.maxRunnable, largest(counts.steps), largest(values)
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
			runnable[task.Place] = task.Name
			if task.Status != model.Runnable {
				delete(runnable, task.Place)
			}
		}
		if len(runnable) > len(c.maxRunnable) {
			c.maxRunnable = slices.Sorted(maps.Values(runnable))
		}
	}
}

// largest returns the three highest counts above 1.
func largest(counts map[string]int) (list []Count) {
	for name, n := range counts {
		if n > 1 {
			list = append(list, Count{name, n})
		}
	}
	slices.SortFunc(list, func(a, b Count) int { return cmp.Or(cmp.Compare(b.N, a.N), cmp.Compare(a.Name, b.Name)) })
	return list[:min(len(list), 3)]
}
