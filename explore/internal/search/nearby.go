package search

import (
	"cmp"
	"fmt"
	"iter"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/ravel/ravel/internal/model"
)

// This file searches the schedules nearest to one that was recorded before the program was edited.
//
// A schedule is a series of turns, in each of which one actor takes some steps. An edit mostly keeps
// the order of the turns that a failure needs. It changes how many steps they have, as a new lock does,
// or the places of tasks, as a new goroutine does. So those are what the search varies. The words of
// steps only guide it, as any edit or release may change them.

// A Nearby is the result of [Space.SearchNear].
type Nearby struct {
	Found *Counterexample
	Exact bool // that is the recorded schedule itself
	Runs  int  // how many different schedules were run to their end
}

// A NearbyPlan says what to search near, and for how long.
type NearbyPlan struct {
	Choices []model.Choice
	Marks   []byte // of the first choices
	MarkOf  func(model.Step) byte
	Kind    string        // of the violation that is wanted; another is returned only if no run has this one
	Time    time.Duration // after which no more runs start, unless it is 0
}

// SearchNear runs a schedule, and then others that are ever further from it, until its budget is spent.
func (s *Space) SearchNear(plan NearbyPlan) (*Nearby, error) {
	n := &nearbySearch{NearbyPlan: plan, runner: s.Runner(), seen: map[uint64]bool{}, start: time.Now()}
	n.maxSteps = 3*len(plan.Choices) + s.Budgets.NearbySteps
	n.left = s.Budgets.NearbyRuns
	if s.Info.External && !s.Info.Plans {
		n.left = s.Budgets.CostlyNearbyRuns
	}
	recorded := turnsOf(plan.Choices, plan.Marks)
	first, end := n.try(recorded)
	n.Exact = n.Found != nil && len(first) == len(plan.Choices) && shortfall(plan.Choices, first) == 0
	n.left = s.Budgets.Affordable(n.left, end.Cost)
	for turns := range variants(n.bestNumberings(recorded)) {
		if n.over() {
			break
		}
		n.try(turns)
	}
	return &n.Nearby, n.err
}

type nearbySearch struct {
	NearbyPlan
	Nearby
	runner   *Runner
	maxSteps int
	left     int // how many more runs it may make
	start    time.Time
	seen     map[uint64]bool // the hashes of the schedules that were run
	current  markSet         // see [realigner]
	err      error
}

func (n *nearbySearch) over() bool {
	found := n.Found != nil && n.Found.Violation.Kind == n.Kind
	late := n.Time > 0 && time.Since(n.start) > n.Time
	return found || late || n.left <= 0 || n.err != nil || n.runner.Stopped()
}

// try runs some turns, and returns the choices that this led to.
func (n *nearbySearch) try(turns []turn) ([]model.Choice, End) {
	return n.run(n.runner.newFollower(turns, uint64(n.left)))
}

func (n *nearbySearch) run(choose Strategy) ([]model.Choice, End) {
	n.left--
	run, end, err := n.runner.Record(choose, n.maxSteps)
	if MustStartOver(err) {
		n.err = err
	}
	if err != nil { // a run that cannot be made shows nothing, and the search that follows this one reports it
		return nil, end
	}
	if key := hashOfChoices(run.Choices); !n.seen[key] && !n.runner.Stopped() {
		n.seen[key] = true
		n.Runs++
	}
	if end.Broke.Found() && (n.Found == nil || end.Broke.Kind == n.Kind) {
		n.Found, n.Exact = run, false
	}
	return run.Choices, end
}

// A fit is some turns, and how many of their steps a run has failed to take.
type fit struct {
	turns     []turn
	shortfall int
}

// bestNumberings runs the recorded turns under other numberings of their tasks, and returns those that fit best first.
func (n *nearbySearch) bestNumberings(recorded []turn) (best [][]turn) {
	fits := n.fitsOf(numberings(recorded))
	if len(fits) > 1 { // there may be two new tasks
		fits = append(fits, n.fitsOf(numberings(fits[0].turns)[1:])...)
	}
	slices.SortStableFunc(fits, byShortfall)
	if len(fits) > 0 && !n.over() {
		n.realign(fits[0].turns) // to learn which marks the program has
	}
	const maxRealigned = 12
	for i, f := range fits {
		if i < maxRealigned && !n.over() {
			if realigned, gained := n.realign(f.turns); gained {
				best = append(best, realigned)
			}
		}
		best = append(best, f.turns)
	}
	return best
}

func byShortfall(a, b fit) int { return cmp.Compare(a.shortfall, b.shortfall) }

// fitsOf runs some turns, as far as a quarter of the budget goes, and puts the best first.
func (n *nearbySearch) fitsOf(all [][]turn) (fits []fit) {
	for _, turns := range all[:min(len(all), n.left/4+1)] {
		if n.over() {
			break
		}
		made, _ := n.try(turns)
		fits = append(fits, fit{turns, shortfall(choicesOf(turns), made)})
	}
	slices.SortStableFunc(fits, byShortfall)
	return fits
}

// shortfall returns how many of the wanted steps their actors have not taken, in any order.
func shortfall(wanted, made []model.Choice) (missing int) {
	steps := map[string]int{}
	for _, c := range made {
		steps[c.Actor]++
	}
	for _, c := range wanted {
		if steps[c.Actor]--; steps[c.Actor] < 0 {
			missing++
		}
	}
	return missing
}

// numberings returns some turns as they are, and then as they would be with one task more or less in the spawn tree.
func numberings(turns []turn) [][]turn {
	all, tried := [][]turn{turns}, map[string]bool{}
	for _, by := range []int{1, -1, 2} {
		for _, t := range turns {
			for place := t.actor; isTask(place); place, _ = parentOf(place) {
				key := fmt.Sprint(place, " ", by)
				if _, child := parentOf(place); !tried[key] && child+by > 0 && place != "1" {
					all = append(all, shifted(turns, place, by))
				}
				tried[key] = true
			}
		}
	}
	return all
}

func isTask(actor string) bool { return actor != "" && strings.Trim(actor, "0123456789.") == "" }

// parentOf cuts a task's place into that of its parent, which is "" for a first task, and its number there.
func parentOf(place string) (parent string, child int) {
	dot := strings.LastIndexByte(place, '.')
	child, _ = strconv.Atoi(place[dot+1:])
	return place[:max(dot, 0)], child
}

// shifted renumbers a task and its younger siblings, with their descendants.
func shifted(turns []turn, from string, by int) []turn {
	parent, eldest := parentOf(from)
	depth := strings.Count(from, ".")
	turns = slices.Clone(turns)
	for i, t := range turns {
		path := strings.Split(t.actor, ".")
		if !isTask(t.actor) || len(path) <= depth || strings.Join(path[:depth], ".") != parent {
			continue
		}
		if child, _ := strconv.Atoi(path[depth]); child >= eldest {
			path[depth] = strconv.Itoa(child + by)
			turns[i].actor = strings.Join(path, ".")
		}
	}
	return turns
}

// variants never ends, unless there are no turns. It takes turns between changes of one turn, in
// order, and changes of several, at random, so that a small budget gets some of each.
func variants(numberings [][]turn) iter.Seq[[]turn] {
	return func(yield func([]turn) bool) {
		if len(numberings) == 0 || len(numberings[0]) == 0 {
			return
		}
		var random model.Random
		random.Seed(0)
		atRandom := func() bool {
			// The smaller of two draws favours the numberings that fit best.
			count := int64(len(numberings))
			return yield(changeSeveral(numberings[min(random.Below(count), random.Below(count))], &random))
		}
		const bestFew, inOrderPerRandom = 4, 3
		made := 0
		for turns := range changesOfOne(numberings[:min(len(numberings), bestFew)]) {
			made++
			if !yield(turns) || made%inOrderPerRandom == 0 && !atRandom() {
				return
			}
		}
		for atRandom() {
			continue
		}
	}
}

// changesOfOne makes each turn longer or shorter, the smallest changes first. Meanwhile the other turns
// either stay as they are, or go on until they block, which is right for every turn that was not preempted.
func changesOfOne(numberings [][]turn) iter.Seq[[]turn] {
	return func(yield func([]turn) bool) {
		longest := slices.MaxFunc(numberings[0], func(a, b turn) int { return a.steps - b.steps }).steps
		changes := []int{0}
		for change := 1; change <= spareSteps(longest); change++ {
			changes = append(changes, change, -change)
		}
		for _, change := range changes {
			for _, turns := range numberings {
				for i, t := range turns {
					if t.steps+change < 0 || change > spareSteps(t.steps) {
						continue
					}
					alone, others := slices.Clone(turns), untilBlocked(turns)
					alone[i].steps += change
					others[i] = alone[i]
					if !yield(others) || change != 0 && !yield(alone) {
						return
					}
				}
			}
		}
	}
}

func untilBlocked(turns []turn) []turn {
	turns = slices.Clone(turns)
	for i := range turns {
		turns[i].goesOn = isTask(turns[i].actor)
	}
	return turns
}

// changeSeveral gives some turns the same few steps more, as an edit of code that several tasks run does.
func changeSeveral(turns []turn, random *model.Random) []turn {
	turns = slices.Clone(turns)
	shared := 1 + int(random.Below(4))
	keeps := random.Below(6) // the odds that a turn stays as it is
	for i := range turns {
		switch t := &turns[i]; random.Below(6 + keeps*keeps) {
		case 0, 1:
			t.goesOn = isTask(t.actor)
		case 2, 3, 4:
			t.steps += shared
		case 5:
			t.steps = max(t.steps+int(random.Below(9))-4, 0)
		}
	}
	return turns
}
