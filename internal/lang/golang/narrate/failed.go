package narrate

import (
	"slices"

	"github.com/ravel/ravel/internal/lang/golang/guest/wire"
	"github.com/ravel/ravel/internal/model"
)

// rootTask runs the test or the main function.
const rootTask = 1

// endFailedTasks completes the last step of a failed run, which stops where it fails. The record
// still has the test, and the task that took the step, as able to go on.
func (n *Narrator) endFailedTasks(s *model.Step, step int32) {
	if end := n.run.End; step == 0 || end != wire.Failed && end != wire.Panicked && end != wire.Raced {
		return
	}
	stop := func(task int32, detail string) {
		if ended := n.run.Tasks[task].Ended; ended != 0 && ended < step {
			return
		}
		done := n.task(task, standing{status: model.Done}, false)
		done.Detail, done.Failed = detail, true
		s.Tasks = append(slices.DeleteFunc(s.Tasks, func(t model.Task) bool { return t.Place == done.Place }), done)
	}
	if actor := n.run.Steps[step].Task; actor > rootTask && n.run.Tasks[actor].Ended == 0 {
		stop(actor, "was running at the failure")
	}
	stop(rootTask, "failed")
}
