package model

import (
	"strings"

	"github.com/dustin/go-humanize/english"
)

// A Symmetry is a program's claim that some of its members are interchangeable.
type Symmetry struct {
	Groups   [][]string // the names of the members that can stand for each other
	Unusable string     // why no search may rely on it, if that is so; the functions are then nil

	// Mirrors returns the means to test the claim.
	Mirrors func() Mirrors
	// WithImages adds to some properties, given as in State.Holds, those that renamings make of them.
	WithImages func(properties uint64) uint64
}

// Members lists the names of each group, as in "a, b and c", with some words between the groups.
func (s *Symmetry) Members(between string) string {
	var groups []string
	for _, group := range s.Groups {
		groups = append(groups, english.WordSeries(group, "and"))
	}
	return strings.Join(groups, between)
}

// Mirrors are one [Mirror] for each of some ways to rename the members. Only one may be used at a time.
type Mirrors struct {
	Count int
	Basic int  // so many of the first renamings are enough to put each member in the place of each other one
	All   bool // these are all the ways to rename the members
	New   func(index int) Mirror
}

// A Mirror tests a [Symmetry] under one renaming.
type Mirror interface {
	// Follow compares each state of a run with its image: their properties, and all steps from them.
	// It returns an [Asymmetry] if they differ. It does not compare again what an earlier run began with.
	Follow(run []Choice) error
	// SoFar returns how many states it has compared with their images, and about how many steps that took.
	SoFar() (states, steps int)
}

// An Asymmetry is the error for a false claim of [Symmetry], with the evidence.
type Asymmetry string

func (a Asymmetry) Error() string { return string(a) }
