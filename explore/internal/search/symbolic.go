package search

import (
	"errors"
	"fmt"

	"github.com/ravel/ravel/explore/internal/symbolic"
	"github.com/ravel/ravel/internal/model"
	"github.com/ravel/ravel/internal/table"
)

// whyNotSymbolic returns what keeps a symbolic search from the program, as far as that is known yet.
func (s *Space) whyNotSymbolic() error {
	switch {
	case s.Mode.Live:
		return errors.New("--live runs one schedule at a time")
	case !s.Info.Slots && s.Info.External:
		return errors.New("only programs on package sim can be")
	case !s.Info.Slots || !s.VisitsStates():
		return errors.New("it is not declared Isolated")
	case s.Mode.FIFO:
		return errors.New("under --order fifo every step depends on all tasks")
	case s.session.clocked:
		return errors.New("it reads the clock")
	}
	for _, p := range s.Info.Properties {
		if s.Mode.Check && p.Kind == model.Eventually {
			return fmt.Errorf("%q is an Eventually property", p.Name)
		} else if s.Mode.Check && p.Kind == model.LeadsTo {
			return fmt.Errorf("%q is a LeadsTo property", p.Name)
		}
	}
	return s.machines.list[0].(model.SlotMachine).Unsupported()
}

// SuggestsSymbolic reports whether a symbolic search may get past a limit that another search has met.
func (s *Space) SuggestsSymbolic(limit table.Limit) bool {
	return (limit == table.MaxStates || limit == table.MaxMemory || limit == table.Timeout) && s.whyNotSymbolic() == nil
}

// Symbolic does a symbolic search with a machine of its own, or says why the program allows none.
func Symbolic[R any](s *Space, work func(model.SlotMachine, symbolic.Limits) (R, error)) (result R, err error) {
	reason := s.whyNotSymbolic()
	if reason == nil {
		var m model.Machine
		if m, err = s.model.NewMachine(); err != nil {
			return result, err
		}
		poll := func(stored int) table.Limit {
			s.session.states.Store(int64(stored))
			return s.session.StoppedBy()
		}
		result, err = work(m.(model.SlotMachine), symbolic.Limits{MaxSteps: s.Limits.MaxSteps, MaxStored: s.Limits.MaxStates, Poll: poll})
		reason = s.whyNotSymbolic()
		if reason == nil { // which the search may just have found
			return result, err
		}
	}
	return result, fmt.Errorf("%s cannot be searched symbolically: %w; leave out --symbolic", s.Title(), reason)
}
