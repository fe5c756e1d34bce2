// Package signup is a service that gives each name to one user.
package signup

import (
	"net/http"
	"sync"
)

// Service remembers the names that are taken.
type Service struct{ names sync.Map }

// Handler serves the route that has a bug, and the one that repairs it.
func (s *Service) Handler() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("POST /register/{name}", s.register)
	mux.HandleFunc("POST /claim/{name}", s.claim)
	return mux
}

func (s *Service) register(w http.ResponseWriter, r *http.Request) {
	if _, taken := s.names.Load(r.PathValue("name")); taken {
		w.WriteHeader(http.StatusConflict)
		return
	}
	s.names.Store(r.PathValue("name"), true)
}

func (s *Service) claim(w http.ResponseWriter, r *http.Request) {
	if _, taken := s.names.LoadOrStore(r.PathValue("name"), true); taken {
		w.WriteHeader(http.StatusConflict)
	}
}
