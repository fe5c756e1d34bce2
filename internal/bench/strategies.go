//go:build unix

package main

import (
	"context"
	"fmt"
	"slices"

	"github.com/ravel/ravel/explore"
	"github.com/ravel/ravel/internal/bench/needle"
	"github.com/ravel/ravel/programs"
	"github.com/ravel/ravel/sim"
)

// Each strategy gets so many trials, of so many seeds.
const (
	trials     = 21
	trialSeeds = 10_000
)

func (b *bench) strategies() {
	fmt.Printf("seeds to the first failure: the median of %d trials of %d seeds\n%-18s %10s %10s\n", trials, trialSeeds, "", "uniform", "pct")
	for _, p := range append(programs.All(), needle.Program()) {
		if p.Name == "paxos" || p.Name == "raft-election" {
			continue // so many of their runs would take a quarter of an hour
		}
		if must(explore.Check(context.Background(), p, explore.Options{NoGraph: true})).Failure != nil {
			fmt.Printf("%-18s %10s %10s\n", p.Name, seedsToFail(p, false), seedsToFail(p, true))
		}
	}
}

func seedsToFail(p sim.Program, pct bool) string {
	var needed []uint64
	for trial := range uint64(trials) {
		// MaxStates does not limit the seeds. It cuts short the shrinking of a failure, which is of no use here.
		o := explore.Options{Seeds: trialSeeds, FirstSeed: trial * trialSeeds, PCT: pct, NoGraph: true, MaxStates: 1}
		if r := must(explore.Check(context.Background(), p, o)); r.Failure != nil {
			needed = append(needed, r.Seeds)
		} else if missed := int(trial) + 1 - len(needed); missed > trials/2 {
			return "none"
		}
	}
	slices.Sort(needed)
	return fmt.Sprint(needed[trials/2])
}
