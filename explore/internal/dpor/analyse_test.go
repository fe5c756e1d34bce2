package dpor

import (
	"testing"

	"github.com/ravel/ravel/internal/planned"
)

// writers returns a run in which each of some tasks writes to one object, and could have at any time.
func writers(tasks int32) *planned.Run {
	run := &planned.Run{Steps: make([]planned.Step, tasks+1)}
	for task := int32(1); task <= tasks; task++ {
		own, from := planned.Span{From: task - 1, To: task}, int32(len(run.Options))
		for ready := task; ready <= tasks; ready++ {
			run.Options = append(run.Options, planned.Option{Task: ready, Case: planned.NoCase})
		}
		run.Steps[task-1].Options = planned.Span{From: from, To: int32(len(run.Options))}
		run.Steps[task] = planned.Step{Task: task, Accesses: own, After: own}
		run.After = append(run.After, task-1)
		run.Accesses = append(run.Accesses, planned.Access{Mode: planned.Write, Rivals: 1})
		run.Wants = append(run.Wants, planned.Want{Kind: 1, Case: planned.NoCase})
		run.Waits = append(run.Waits, planned.Wait{Task: task, Until: task, Wants: own})
	}
	return run
}

func TestAnAnalysisEndsSoonAfterItIsStopped(t *testing.T) {
	run := writers(100)
	whole := new(Analyser).Analyse(&Branch{}, run)
	asked := 0
	stopping := Analyser{Stopped: func() bool { asked++; return asked > 10 }}
	part := stopping.Analyse(&Branch{}, run)
	if len(whole.demands) < 4950 || len(part.demands) > 100 {
		t.Errorf("%d demands in all, and %d when stopped", len(whole.demands), len(part.demands))
	}
}
