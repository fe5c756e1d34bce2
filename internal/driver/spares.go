package driver

import (
	"slices"
	"sync"
)

// Spares gives one test the processes that earlier tests of its file have left idle, so that it need not
// start and import again. Tests may run at the same time. A nil one holds no processes.
type Spares struct {
	shared *idleSet
	file   int // counts the files of the suite, in the order in which their tests start

	reserved []*process // no other test may take these; the mutex of shared guards them
}

// An idleSet holds the idle processes of the last file whose tests have begun. They end with ravel at the latest.
type idleSet struct {
	mutex sync.Mutex
	file  int
	idle  []*process
}

// NewSpares returns the spares for each test of a suite.
func NewSpares(tests []ListedTest) []*Spares {
	all, shared, file := make([]*Spares, len(tests)), new(idleSet), 0
	for i := range tests {
		if i > 0 && tests[i].File != tests[i-1].File {
			file++
		}
		all[i] = &Spares{shared: shared, file: file}
	}
	return all
}

// reserve sets aside a process for the search and one for real runs, and reports whether there are both.
func (s *Spares) reserve() (hasBoth bool) {
	s.shared.mutex.Lock()
	defer s.shared.mutex.Unlock()
	hasBoth = true
	isReal := func(p *process) bool { return p.isReal }
	isPlain := func(p *process) bool { return !p.isReal && len(p.env) == 0 }
	for _, wanted := range []func(*process) bool{isReal, isPlain} {
		if p := s.remove(wanted); p != nil {
			s.reserved = append(s.reserved, p)
		} else {
			hasBoth = false
		}
	}
	return hasBoth
}

// take returns a process of the wanted kind that has run a test of the file, or nil.
func (s *Spares) take(env []string, isReal bool) *process {
	if s == nil {
		return nil
	}
	s.shared.mutex.Lock()
	defer s.shared.mutex.Unlock()
	return s.remove(func(p *process) bool { return p.isReal == isReal && slices.Equal(p.env, env) })
}

// remove prefers a reserved process. As no test of an earlier file will start any more, it ends their processes.
func (s *Spares) remove(wanted func(*process) bool) *process {
	shared := s.shared
	if s.file > shared.file {
		for _, p := range shared.idle {
			p.Close()
		}
		shared.file, shared.idle = s.file, nil
	}
	lists := []*[]*process{&s.reserved}
	if s.file == shared.file {
		lists = append(lists, &shared.idle)
	}
	for _, list := range lists {
		for i, p := range slices.Backward(*list) {
			if wanted(p) {
				*list = slices.Delete(*list, i, i+1)
				return p
			}
		}
	}
	return nil
}

// keep reports whether it has taken over a process, which must be waiting for a request.
func (s *Spares) keep(p *process) bool {
	if s == nil || !p.child.Release() {
		return false
	}
	s.shared.mutex.Lock()
	defer s.shared.mutex.Unlock()
	s.reserved = append(s.reserved, p)
	return true
}

// release leaves the test's processes to the other tests of its file.
func (s *Spares) release() {
	if s == nil {
		return
	}
	s.shared.mutex.Lock()
	defer s.shared.mutex.Unlock()
	for _, p := range s.reserved {
		if s.file == s.shared.file {
			s.shared.idle = append(s.shared.idle, p)
		} else {
			p.Close()
		}
	}
	s.reserved = nil
}
