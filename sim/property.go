package sim

import "github.com/ravel/ravel/internal/model"

// Always declares that a condition holds in every state.
//
// Properties are judged by a check, and ignored otherwise. Only the set-up may
// declare them, up to 64. A condition may read Vars, and must change nothing.
func (s *Scheduler) Always(name string, holds func() bool) {
	s.engine.Property("Always", model.Property{Kind: model.Always, Name: name}, holds)
}

// AtEnd declares that a condition holds whenever a run has returned.
func (s *Scheduler) AtEnd(name string, holds func() bool) {
	s.engine.Property("AtEnd", model.Property{Kind: model.AtEnd, Name: name}, holds)
}

// Sometimes declares that some run reaches a state in which a condition holds.
func (s *Scheduler) Sometimes(name string, holds func() bool) {
	s.engine.Property("Sometimes", model.Property{Kind: model.Sometimes, Name: name}, holds)
}

// Eventually declares that every run reaches a state in which a condition holds.
// An endless run counts only if it is weakly fair: no task, rule or timer can move
// all the time and yet never does. Loops need [Task.Checkpoint] to be judged.
func (s *Scheduler) Eventually(name string, holds func() bool) {
	s.engine.Property("Eventually", model.Property{Kind: model.Eventually, Name: name}, holds)
}

// LeadsTo declares that each time premise holds, goal holds then or later, in every
// run that counts for [Scheduler.Eventually]. If the premise never holds, a check is
// inconclusive. It takes two of a program's 64 properties.
func (s *Scheduler) LeadsTo(name string, premise, goal func() bool) {
	s.engine.Property("LeadsTo", model.Property{Kind: model.Premise, Name: "its premise never holds"}, premise)
	s.engine.Property("LeadsTo", model.Property{Kind: model.LeadsTo, Name: name}, goal)
}

// Assume declares a limit on what the program models, in words that
// complete "assuming that": "the network loses at most 1 message". A proof lists
// its assumptions. Only the set-up may declare them.
func (s *Scheduler) Assume(assumption string) { s.engine.Assume(assumption) }
