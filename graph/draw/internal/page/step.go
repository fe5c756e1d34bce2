package page

import (
	"slices"

	"github.com/ravel/ravel/internal/model"
	"github.com/ravel/ravel/internal/table"
	"github.com/ravel/ravel/internal/words"
)

type step struct {
	Actor    string          `json:"actor"`
	Kind     model.ActorKind `json:"kind"`
	Name     string          `json:"name"`
	Text     string          `json:"text"`
	Sentence string          `json:"sentence"`
	Where    string          `json:"where,omitempty"`
	Source   string          `json:"source,omitempty"`
	Tasks    []task          `json:"tasks,omitempty"`
	Vars     []model.Var     `json:"vars,omitempty"`
	Locals   []model.Var     `json:"locals,omitzero"`
	Library  string          `json:"library,omitempty"`
	Routine  bool            `json:"routine,omitempty"`
	Messages []model.Message `json:"messages,omitempty"`
	Output   string          `json:"output,omitempty"`
}

type task struct {
	Place   string `json:"place"`
	Name    string `json:"name"`
	Status  string `json:"status"`
	Failed  bool   `json:"failed,omitempty"`
	Detail  string `json:"detail,omitempty"`
	Where   string `json:"where,omitempty"`
	Library string `json:"library,omitempty"`
}

// maxOutput is how many bytes of what a program prints a page keeps.
const maxOutput = 1 << 20

// stepNumber returns the index in Steps of the step of a table's edge, and adds it if it is new.
func (v *view) stepNumber(t *table.Table, edge uint32, colors Colors) int {
	detailed := t.Step(edge)
	if _, known := v.stepNumbers[detailed]; !known {
		v.stepNumbers[detailed] = len(v.Steps)
		v.Steps = append(v.Steps, v.newStep(t, &t.Steps[t.Edges[edge].Step], detailed, colors))
	}
	return v.stepNumbers[detailed]
}

// newStep keeps what the scripts read of a step.
func (v *view) newStep(t *table.Table, basic, detailed *model.Step, colors Colors) step {
	named := *basic
	named.Name = detailed.Name // as in the list of tasks, where equal names may have numbers
	s := step{
		Actor: basic.Actor, Kind: basic.Kind, Name: Plain(named.Name), Text: Plain(basic.Text),
		Sentence: Plain(table.StepText(&named)), Where: Plain(words.Line(detailed.Where)),
		Library: Plain(basic.Library), Routine: basic.Routine,
	}
	if details := t.Whole().Details; details != nil {
		s.Source = Plain(details.Source[detailed.Where])
	}
	v.Colors[s.Actor] = colors.Actors.Of(s.Actor)
	for _, one := range detailed.Tasks {
		v.Colors[one.Place] = colors.Actors.Of(one.Place)
		s.Tasks = append(s.Tasks, task{
			Place: one.Place, Name: Plain(one.Name), Status: t.StatusWord(one.Status), Failed: one.Failed,
			Detail: Plain(one.Detail), Where: Plain(words.Line(one.Where)), Library: Plain(one.Library),
		})
	}
	s.addVariables(basic, detailed)
	if v.Kind == table.FullView { // the other views show a run by the steps of this one
		// The keys of messages must fit those of all other steps, so they come from the search.
		s.Messages, s.Output = plainMessages(basic.Messages), v.keptOutput(detailed.Output)
	}
	return s
}

// addVariables takes those that only the step's details have for locals.
func (s *step) addVariables(basic, detailed *model.Step) {
	shown := func(x model.Var) model.Var { return model.Var{Key: x.Key, Name: Plain(x.Name), Value: Plain(x.Value)} }
	for _, variable := range basic.Vars {
		s.Vars = append(s.Vars, shown(variable))
	}
	if detailed == basic {
		return
	}
	s.Locals = []model.Var{} // as opposed to not known
	for _, variable := range detailed.Vars {
		if !slices.ContainsFunc(basic.Vars, func(other model.Var) bool { return other.Key == variable.Key }) {
			s.Locals = append(s.Locals, shown(variable))
		}
	}
}

func plainMessages(messages []model.Message) []model.Message {
	messages = slices.Clone(messages)
	for i := range messages {
		m := &messages[i]
		m.Text, m.From.Node, m.To.Node = Plain(m.Text), Plain(m.From.Node), Plain(m.To.Node)
	}
	return messages
}

// keptOutput returns a step's output while the page has room for it.
func (v *view) keptOutput(output string) string {
	v.outputRoom -= len(output)
	if output != "" && v.outputRoom < 0 {
		return "(this output is left out, as the page has no room for it)"
	}
	return output
}
