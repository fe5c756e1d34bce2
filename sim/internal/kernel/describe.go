package kernel

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/ravel/ravel/internal/hash"
	"github.com/ravel/ravel/internal/model"
	"github.com/ravel/ravel/internal/text"
)

// A stepRecord is what a step did. With the store's journal it gives the step's
// description, which is put into words only on demand.
type stepRecord struct {
	actor *actor       // nil for the clock
	rule  *declaration // if the actor is a rule
	timer string       // the model's name for the clock's move
	ticks int64        // that passed
	calls []call

	orderedActions bool // it ran an action ahead of another only because that was scheduled later
	orderedByTime  bool // a timer that was pending could not fire first, as timers are exact
}

type call struct {
	op     *op
	answer answer
}

func (r *stepRecord) add(o *op, a answer) {
	r.calls = append(r.calls, call{o, a})
}

// Key implements [model.Machine].
func (m *machine) Key() uint64 {
	var key uint64
	if m.last.actor != nil {
		key = m.last.actor.hash
	} else {
		key = hash.Join(hash.String(m.last.timer), uint64(m.last.ticks))
	}
	for i := range m.last.calls {
		c := &m.last.calls[i]
		key = (key+c.op.label)*0x9e3779b97f4a7c15 + c.answer.key
	}
	// The journal's order depends on the path, so its entries are added up.
	for _, c := range m.store.journal {
		now := &m.store.slots[c.slot]
		key += now.op.label * (uint64(now.flags)<<3 | uint64(c.effect(now))<<1 | 1)
	}
	if m.program.settings.Check {
		return hash.Join(key, m.remarksKey())
	}
	return hash.Join(key, 0)
}

type effect uint8

const (
	unchanged effect = iota
	changed
	made
)

func (c change) effect(now *slot) effect {
	switch {
	case c.op == nil:
		return made
	case c.op.kind == opWrite && c.op.idTerm == now.idTerm:
		return unchanged
	}
	return changed
}

// Describe implements [model.Machine].
func (m *machine) Describe() model.Step {
	step := m.describe(true)
	phrases := m.clockPhrases(step.Tasks)
	worded := make([]*op, len(phrases)) // the call of each phrase
	for _, c := range m.last.calls {
		if phrase := c.phrase(); phrase != "" {
			step.LeadsUp = c.op.leadsUp && len(phrases) == 0 && m.isReported()
			phrases, worded = append(phrases, phrase), append(worded, c.op)
		}
	}
	if m.isReported() {
		markTold(step.Vars, shortened(worded, nil))
	}
	step.Text, step.Messages = sentence(phrases, step.Kind), m.describeMessages()
	step.Mask()
	return step
}

// markTold marks the variables whose new values are in the phrases of some calls.
func markTold(vars []model.Var, worded []*op) {
	for i, v := range vars {
		vars[i].Told = slices.ContainsFunc(worded, func(o *op) bool {
			return o != nil && o.kind == opWrite && o.target.String() == v.Key && o.value.Labelled() == v.Value
		})
	}
}

// isReported reports whether steps may go into a report, which needs some fields that no saved graph has.
func (m *machine) isReported() bool { return m.program.settings.Check || m.program.settings.Lines }

// Outline implements [model.SlotMachine].
func (m *machine) Outline() model.Step {
	step := m.describe(false)
	step.Mask()
	return step
}

func (m *machine) describe(withValues bool) model.Step {
	step := model.Step{Kind: model.ClockActor, Name: "clock"}
	step.Actor = m.last.timer
	if by := m.last.actor; by != nil {
		step.Actor, step.Name = by.id(), by.name
		if by.kind == setupActor && m.program.chooses && !m.beforeSetup() {
			step.Actor = setupMove
		}
		step.Kind = [...]model.ActorKind{setupActor: model.SetupActor, taskActor: model.TaskActor, ruleActor: model.RuleActor}[by.kind]
	}
	m.describeChanges(&step, withValues)
	for _, c := range m.last.calls {
		step.Where = cmp.Or(c.op.where(), step.Where)
	}
	step.Picks, step.Caveat = m.lastPicks(), m.caveat()
	if m.program.settings.Check {
		m.addRemarks(&step)
	}
	return step
}

func (m *machine) lastPicks() (picks []model.Pick) {
	for _, c := range m.last.calls {
		if c.op.kind == opPick {
			pick := c.op.extra.pick
			pick.Value = int64(c.answer.key)
			picks = append(picks, pick)
		}
	}
	return picks
}

// maxPhrases keeps the text of a step short. The last phrase says how it ended.
const maxPhrases = 8

// shortened puts a gap in place of the phrases that there is no room for.
func shortened[T any](phrases []T, gap T) []T {
	if len(phrases) > maxPhrases {
		return slices.Replace(phrases, maxPhrases-2, len(phrases)-1, gap)
	}
	return phrases
}

func sentence(phrases []string, by model.ActorKind) string {
	phrases = shortened(phrases, "…")
	switch {
	case len(phrases) > 0:
		return strings.Join(phrases, ", ")
	case by == model.TaskActor:
		return "runs"
	}
	return "fires"
}

func (m *machine) caveat() string {
	for _, c := range m.last.calls {
		if c.op.kind == opPick && c.op.extra.pick.Wide {
			return fmt.Sprintf("%s draws a random number among %s; only draws among at most %d are all tried",
				c.op.noun, text.Count(c.op.number, "value"), model.MaxChoices)
		}
	}
	return ""
}

func (m *machine) clockPhrases(changed []model.Task) (phrases []string) {
	if m.last.actor != nil {
		return nil
	}
	if m.last.ticks > 0 {
		phrases = append(phrases, "advances "+text.Count(m.last.ticks, "tick"))
	}
	for _, task := range changed {
		if task.Status == model.Runnable && !task.Born {
			phrases = append(phrases, "wakes "+task.Name)
		}
	}
	return phrases
}

func (m *machine) describeChanges(step *model.Step, withValues bool) {
	seen := map[int32]bool{}
	for _, c := range m.store.journal {
		if seen[c.slot] {
			continue
		}
		seen[c.slot] = true
		switch now := &m.store.slots[c.slot]; {
		case now.op.kind == opWrite:
			if withValues && now.op.noun != "" && c.effect(now) != unchanged {
				step.Vars = append(step.Vars, model.Var{Key: now.op.target.String(), Name: now.op.noun, Value: now.op.value.Labelled()})
			}
		case now.op.actor.kind == taskActor && !m.shownByFailure(c.slot):
			task := m.describeTask(now)
			if withValues && now.op.kind == opReturn {
				task.Detail = joinWords("returned", now.op.value.String())
			}
			task.Born = c.op == nil && c.slot != failureSlot
			step.Tasks = append(step.Tasks, task)
		}
	}
	if m.program.settings.Check {
		for _, waiter := range m.waitersWithNewHolders() {
			if !seen[waiter] {
				step.Tasks = append(step.Tasks, m.describeTask(&m.store.slots[waiter]))
			}
		}
	}
	slices.SortFunc(step.Tasks, func(a, b model.Task) int { return model.ComparePlaces(a.Place, b.Place) })
}

// shownByFailure reports whether the slot is that of a task that has failed, which the failure slot describes.
func (m *machine) shownByFailure(slot int32) bool {
	return slot != failureSlot && m.failure() != nil && m.failure().actor.place.slot == slot
}

func (m *machine) describeTask(s *slot) model.Task {
	by := s.op.actor
	task := model.Task{Place: by.place.String(), Name: by.name, Daemon: by.daemon, Status: model.Done}
	switch {
	case s.flags&killed != 0:
		task.Detail, task.Killed = "killed", m.isReported()
	case s.flags&blocked != 0:
		task.Status, task.Detail, task.Where = model.Blocked, joinWords(s.op.verb, s.op.noun), s.op.where()
		if m.program.settings.Check {
			task.Holders = m.holderPlaces(s)
		}
	case s.op.kind == opReturn:
		task.Detail = "returned"
	case s.op.kind == opCancelled:
		task.Detail = "cancelled"
	case s.op.kind == opFail:
		task.Detail, task.Failed = "failed: "+s.op.noun, true
	default:
		task.Status = model.Runnable
	}
	return task
}

func joinWords(verb, noun string) string {
	if verb == "" || noun == "" {
		return verb
	}
	return verb + " " + noun
}

// phrase describes a call, or returns "" for one that people need not see.
func (c call) phrase() string {
	switch o := c.op; o.kind {
	case opSpawn:
		return "starts " + o.child.actor.name
	case opRead:
		if o.noun != "" {
			return fmt.Sprintf("reads %s = %v", o.noun, c.answer.value.Labelled())
		}
	case opWrite:
		if o.noun != "" && o.verb != "" {
			return fmt.Sprintf("sets %s = %v", o.noun, o.value.Labelled())
		}
	case opCancel:
		return "cancels " + o.noun
	case opKill:
		if o.noun != "" {
			return "kills " + o.noun
		}
	case opPick:
		if o.verb != "" {
			return fmt.Sprintf("%s %d", o.verb, c.answer.key)
		}
	case opNote, opYield, opAwait, opSuspend:
		if o.extra != nil && o.extra.labelled != "" {
			return o.extra.labelled
		}
		return joinWords(o.verb, o.noun)
	case opReturn:
		return joinWords("returns", o.value.Labelled())
	case opCancelled:
		return "is cancelled"
	case opFail:
		return "fails: " + o.noun
	}
	return ""
}
