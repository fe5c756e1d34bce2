package child

import (
	"slices"
	"sync"
)

// A Set holds the processes of one program, in whatever type talks to them, so that they can be
// ended together. It is safe for concurrent use, and the zero value is empty.
type Set[P interface{ Close() }] struct {
	mutex sync.Mutex
	list  []P
	ended bool
}

// Add takes in a process that was started. After EndAll it closes the process at once.
func (s *Set[P]) Add(p P) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.ended {
		p.Close()
		return
	}
	s.list = append(s.list, p)
}

// Claim returns the first process for which claim returns true. No other call of the set's methods runs meanwhile.
func (s *Set[P]) Claim(claim func(P) bool) (p P, found bool) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if i := slices.IndexFunc(s.list, claim); i >= 0 {
		return s.list[i], true
	}
	return p, false
}

// Forget leaves some processes to the caller.
func (s *Set[P]) Forget(which func(P) bool) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.list = slices.DeleteFunc(s.list, which)
}

// End closes some processes, and waits for them.
func (s *Set[P]) End(which func(P) bool) {
	s.Forget(func(p P) bool {
		ends := which(p)
		if ends {
			p.Close()
		}
		return ends
	})
}

// EndAll closes every process.
func (s *Set[P]) EndAll() {
	s.mutex.Lock()
	s.ended = true
	s.mutex.Unlock()
	s.End(func(P) bool { return true })
}
