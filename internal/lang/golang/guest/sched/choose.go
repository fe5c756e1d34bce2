package sched

import (
	"math/bits"
	"slices"

	"github.com/ravel/ravel/internal/lang/golang/guest/hook"
	"github.com/ravel/ravel/internal/planned"
)

// A chooser follows a plan.
type chooser struct {
	plan   *planned.Plan
	policy planned.Policy
	prefix []planned.Choice // what is left of it
	given  []int64          // the picks that are left for this step
	forced bool             // this step is of the prefix
	stream pcg

	staller staller

	last   *task // under Steady
	streak int

	salt    uint64 // under Priority
	drops   []int32
	dropped []uint64

	ranking ranking // under PartialOrder
}

const (
	longestStreak = 32 // steps that Steady gives a task while others wait
	maxDrops      = 2
)

func (c *chooser) start(plan *planned.Plan) {
	*c = chooser{plan: plan, policy: plan.Policy, prefix: plan.Prefix, stream: pcg{plan.Seed, planned.Mix(plan.Seed, 0)}}
	if plan.Policy != planned.Steady && proc.MaxStall != 0 {
		c.planStall()
	}
	if plan.Policy == planned.PartialOrder {
		c.planRanking()
	}
	if plan.Policy == planned.Priority {
		c.salt = planned.Mix(plan.Seed, 1)
		for range plan.Seed % (maxDrops + 1) {
			c.drops = append(c.drops, int32(c.stream.below(int64(plan.Length))))
		}
	}
}

// improvise goes on at random, in the same way for any plan.
func (c *chooser) improvise() {
	c.policy, c.prefix, c.stream, c.staller = planned.Uniform, nil, pcg{}, staller{}
}

// choose returns the number of the option to take, or -1 if all are asleep.
func (r *run) choose() int {
	chosen := r.follow()
	if r.forced = chosen >= 0; !r.forced {
		r.given = nil
		switch chosen = r.chooseForStall(); {
		case chosen >= 0:
		case r.policy == planned.Steady:
			chosen = r.chooseSteadily()
		case r.policy == planned.Priority && int(r.step) < r.plan.Horizon:
			chosen = r.chooseByPriority()
		case r.policy == planned.PartialOrder && int(r.step) < r.plan.Horizon:
			chosen = r.chooseByRank()
		default:
			chosen = r.chooseUniformly()
		}
	}
	if chosen >= 0 {
		if r.streak++; r.options[chosen].task != r.last {
			r.last, r.streak = r.options[chosen].task, 0
		}
	}
	return chosen
}

func (o option) place() uint64 {
	if o.stalls() {
		return planned.StallPlace
	}
	if o.task == nil {
		return planned.ClockPlace
	}
	return o.task.place
}

// follow makes the next choice of the prefix that can be made.
func (r *run) follow() int {
	for len(r.prefix) > 0 {
		choice := &r.prefix[0]
		r.prefix, r.given, r.forced = r.prefix[1:], choice.Picks, true
		if choice.Place != 0 {
			if first := slices.IndexFunc(r.options, func(o option) bool { return o.place() == choice.Place }); first >= 0 {
				return r.among(first)
			}
		} else if int(choice.Option) < len(r.options) {
			for _, i := range choice.Asleep {
				if int(i) < len(r.options) && r.options[i].task != nil {
					r.putToSleep(r.options[i])
				}
			}
			return int(choice.Option)
		}
	}
	return -1
}

// next returns the first option of the next task.
func (r *run) next(first int) int {
	end := first + 1
	for end < len(r.options) && r.options[end].place() == r.options[first].place() {
		end++
	}
	return end
}

// among picks one of the options of a task, given its first.
func (r *run) among(first int) int {
	if n := r.next(first) - first; n > 1 {
		return first + int(r.value(planned.Pick{Of: int64(n)}))
	}
	return first
}

// chooseUniformly draws exactly as model.Random does, so a seed is the same schedule for both.
func (r *run) chooseUniformly() int {
	tasks, first := int64(0), 0
	for i := 0; i < len(r.options) && !r.options[i].stalls(); i = r.next(i) {
		tasks++
	}
	for range r.stream.below(tasks) {
		first = r.next(first)
	}
	return r.among(first)
}

func (r *run) chooseByPriority() int {
	if slices.Contains(r.drops, r.step) {
		r.dropped = append(r.dropped, r.options[r.highest()].place())
	}
	return r.among(r.highest())
}

func (r *run) highest() (best int) {
	var most int64
	for i := 0; i < len(r.options) && !r.options[i].stalls(); i = r.next(i) {
		place := r.options[i].place()
		priority := int64(planned.Mix(r.salt, place) >> 1)
		for k, dropped := range r.dropped {
			if dropped == place {
				priority = int64(-1 - k)
			}
		}
		if i == 0 || priority > most {
			best, most = i, priority
		}
	}
	return best
}

// chooseSteadily stays with a task for a while, and then takes the one that has waited
// longest. A program exits, and then a run stalls, only when nothing else is left to try.
func (r *run) chooseSteadily() int {
	best, records := -1, planned.In(r.Options, r.Steps[r.step].Options)
	var least int64
	for i, o := range r.options {
		var rank int64
		switch t := o.task; {
		case records[i].Asleep:
			continue
		case o.stalls():
			rank = 1<<62 + 1<<32
		case t == nil:
		case t.call.op == hook.Exit:
			rank = 1 << 62
		case r.plan.SafeFirst && seldomConflicts(t.call.op):
			rank = -1 << 33
		case r.plan.SafeFirst:
			rank = int64(i) << 16
		case t == r.last && r.streak < longestStreak && t.call.op != hook.Yield:
			rank = -1 << 32
		default:
			rank = int64(t.last) << 16
		}
		if o.task != nil && o.task.steps > longestStreak {
			rank += int64(planned.Mix(o.task.steps, uint64(i)) >> 48) // a long loop must not take one case for ever
		}
		if best < 0 || rank < least {
			best, least = i, rank
		}
	}
	return best
}

// seldomConflicts reports whether an operation can nearly always go first with no other order being tried.
func seldomConflicts(op hook.Op) bool {
	switch op {
	case hook.Start, hook.Unlock, hook.ReadUnlock, hook.WriteUnlock, hook.GroupAdd:
		return true
	}
	return false
}

// pick makes and records a choice within a step.
func (r *run) pick(question planned.Pick) int64 {
	if question.Of < 2 {
		return 0
	}
	question.Value = r.value(question)
	r.Picks = append(r.Picks, question)
	r.fold(uint64(question.Value))
	return question.Value
}

func (r *run) value(question planned.Pick) (value int64) {
	const scale = 1 << 53
	switch {
	case len(r.given) > 0:
		if value, r.given = r.given[0], r.given[1:]; value >= question.Of {
			return 0
		}
	case r.forced || r.policy == planned.Steady:
	case !question.Fault:
		value = r.stream.below(question.Of)
	case r.stream.below(scale) < planned.FaultChance*scale:
		value = 1
	}
	return value
}

// pcg gives the numbers that math/rand/v2's PCG does. That package cannot be used before it is initialised.
type pcg struct{ high, low uint64 }

func (p *pcg) below(n int64) int64 {
	const timesHigh, timesLow, plusHigh, plusLow = 2549297995355413924, 4865540595714422341, 6364136223846793005, 1442695040888963407
	high, low := bits.Mul64(p.low, timesLow)
	high += p.high*timesLow + p.low*timesHigh
	low, carry := bits.Add64(low, plusLow, 0)
	p.high, p.low = high+plusHigh+carry, low
	x := (p.high ^ p.high>>32) * 0xda942042e4dd58b5
	x, _ = bits.Mul64((x^x>>48)*(low|1), uint64(n))
	return int64(x)
}
