package model

import "github.com/ravel/ravel/internal/secret"

// Mask takes the secrets of the environment out of all that a program has said in a step.
func (s *Step) Mask() {
	mask := func(texts ...*string) {
		for _, text := range texts {
			*text = secret.Mask(*text)
		}
	}
	mask(&s.Name, &s.Text, &s.Caveat, &s.Apart)
	for i := range s.Tasks {
		mask(&s.Tasks[i].Name, &s.Tasks[i].Detail)
	}
	for i := range s.Vars {
		mask(&s.Vars[i].Name, &s.Vars[i].Value)
	}
	for _, lines := range [][]string{s.Traceback, s.Assumes, s.Hints, s.WithdrawnHints} {
		for i := range lines {
			mask(&lines[i])
		}
	}
}
