package sim_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/ravel/ravel/sim"
	"github.com/ravel/ravel/sim/disk"
	"github.com/ravel/ravel/sim/network"
)

func TestCallsFromOtherGoroutinesPanic(t *testing.T) {
	s := newScheduler(t, 0)
	jobs, d := sim.NewChan[int](s, "jobs", 1), disk.New(s, "disk", disk.Config{})
	endpoint := network.New[int](s, network.Config{}).Listen(s, "a")
	s.Spawn("host", func(task *sim.Task) {
		for want, call := range map[string]func(){
			"sim: Spawn was called from a goroutine":               func() { s.Spawn("x", func(*sim.Task) {}) },
			"sim: CallAfter was called from a goroutine":           func() { s.CallAfter(1, func() {}) },
			"sim: Yield was called from a goroutine":               task.Yield,
			"sim: send on jobs was called from a goroutine":        func() { jobs.Send(task, 1) },
			"sim: try to send on jobs was called from a goroutine": func() { jobs.TrySend(s, 1) },
			"sim: close jobs was called from a goroutine":          func() { jobs.Close(task) },
			"sim: send to b was called from a goroutine":           func() { endpoint.Send(task, "b", 1) },
			"sim: create log was called from a goroutine":          func() { _ = d.Create(task, "log") },
			"sim: RunUntilQuiescent was called while":              func() { _, _ = s.RunUntilQuiescent(1, 1) },
		} {
			message := make(chan string)
			go func() {
				defer func() { message <- fmt.Sprint(recover()) }()
				call()
			}()
			if got := <-message; !strings.HasPrefix(got, want) {
				t.Errorf("got the panic %q, want %q", got, want)
			}
		}
	})
	report := runAll(t, s)
	equal(t, []any{report.Reason, report.Steps, jobs.Len()}, []any{sim.Quiescent, 1, 0})
}
