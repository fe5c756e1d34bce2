package disk

import (
	"errors"
	"io/fs"

	"github.com/ravel/ravel/sim"
)

const directory = "the directory"

// An operation changes the disk's state for one call. It returns its phrase for the trace.
type operation func(*state) (string, error)

// call makes a call that returns only an error.
func (d Disk) call(t *sim.Task, verb, name string, e operation) error {
	t.Before(verb + " " + name)
	return sim.Abstract(t, func() error { return d.apply(t, verb, name, e) })
}

func (d Disk) onFile(t *sim.Task, verb, name string, e func(*state, fileID) (string, error)) error {
	return d.call(t, verb, name, withFile(name, e))
}

func withFile(name string, e func(*state, fileID) (string, error)) operation {
	return func(s *state) (string, error) {
		id, exists := s.names()[name]
		if !exists {
			return "", fs.ErrNotExist
		}
		return e(s, id)
	}
}

func (d Disk) apply(t *sim.Task, verb, name string, e operation) error {
	s, phrase, err := d.state.Get(), "", error(nil)
	switch {
	case name == "":
		err = fs.ErrInvalid
	case d.errors.Strikes(t):
		err = ErrIO
	default:
		phrase, err = e(&s)
	}
	if err != nil {
		t.Scheduler().Note("cannot %s %s: %v", verb, name, err)
		if d.harsh && verb == "sync" && errors.Is(err, ErrIO) {
			d.afterFailedSync(t.Scheduler(), name)
		}
		return &fs.PathError{Op: verb, Path: name, Err: err}
	}
	t.Scheduler().Note("%s", phrase)
	d.state.Set(s)
	return nil
}

// abstractPair is [sim.Abstract] for two results.
func abstractPair[T any](t *sim.Task, body func() (T, error)) (T, error) {
	type results struct {
		value T
		err   error
	}
	r := sim.Abstract(t, func() (r results) {
		r.value, r.err = body()
		return r
	})
	return r.value, r.err
}
