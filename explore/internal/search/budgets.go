package search

import "time"

// Budgets say how much work goes into each part of a check, beside the user's [Limits]. Except for
// those that are times or shares of the timeout, they count steps, runs and states, so a result is the same on any machine.
// A budget that ends or narrows the search for a verdict is named in the result when it does.
type Budgets struct {
	// A planner is checked in stages. Each stage after the first costs as much as all before it.
	FirstSeeds   int // how many seeds each strategy runs in the first stage
	RunsPerSeed  int // how many runs DPOR makes in the first stage for each of those seeds
	StageCost    int // the most steps that one stage may take
	ProofCost    int // DPOR gets little time if it seems to need more steps than this
	CheapRun     int // a run that costs more steps than this makes samples smaller
	MergedStates int // the most states that a merged search keeps, unless the user has set the limit
	LastSeeds    int // once there can be no proof, the search ends when the samples have so many runs
	CutRuns      int // it also ends when so many runs have reached the limit on steps
	LongRun      int // the default limit on steps is raised for a test that ends within so many steps

	// Other programs are sampled before or beside their search.
	ProbeSeeds     int        // seeds to run before a DFS, which may never come back to a failure near its root
	SimulatorSide  SideBudget // the sample beside a BFS of a program on package sim
	ExternalSide   SideBudget // the same for a program in another process, whose steps cost about a thousand times as much
	StaleSideRuns  int        // the sample before a BFS ends after so many runs in a row that meet no new state
	TrialStates    int        // the size of the trial that tells whether a program of rules gains by reduction
	NearStates     int        // states to list before a symbolic search, which judges nothing until it is complete
	FIFOLoopStates int        // states of first-in-first-out order to search for a loop, after a limit has cut the search

	// A clean search is followed by stalls, variations and real runs.
	StallStates          int           // the most states that the search of stalls visits, unless the user has set the limit
	PlannedStallStates   int           // the same for a planner, whose DPOR counts a state each time that it comes there
	CheapStep            int           // PlannedStallStates is divided by n if a step costs n times this, as one through net/http does
	MaxCostFactor        int           // the largest such n
	StallFactor          int           // further states for the search of stalls, for each state that was visited without a stall
	StallSeeds           int           // seeds with stalls to run in place of that search, if there can be no proof
	Variations           int           // how many variations a planner is sampled under
	CostlyVariations     int           // the same for any other program, as each variation may start an interpreter
	VariationSeeds       int           // seeds to run under each variation of a planner
	CostlyVariationSeeds int           // the same for any other program
	VariationShare       int           // variations take at most about the timeout divided by this
	MidwayStage          int           // after this stage, a planner's search pauses once to sample stalls and variations
	MidwayStates         int           // a BFS makes that pause after so many states
	RealRuns             int           // the most real runs
	RealTime             time.Duration // the time for all real runs together
	RealShare            int           // they get the timeout divided by this, if that is less
	RealRepeatTime       time.Duration // no further real run starts after this time

	// Before a proof, live runs test that a memoised program is as isolated as it declares.
	LiveSteps       int // the steps that live runs may take along any graph
	LiveEdgeShare   int // they may take one more step for every so many edges
	UnreducedStates int // states of the full graph to confirm, beside a reduced graph

	// A recorded schedule that does not fail is followed by those near it, and in a replay by a check.
	NearbyRuns       int // the most schedules to try near the recorded one
	CostlyNearbyRuns int // the same for a program in another process that is no planner
	NearbySteps      int // a run may take so many steps beyond three times the recorded ones
	SavedShare       int // in a check, saved schedules take at most about the timeout divided by this
	ReplayCheckTime  time.Duration

	// A claim of symmetry is tested before the search that relies on it, and again along its graph.
	SymmetryRuns       int // random runs on which the claim is tested before the search
	SymmetryStepsFirst int // the steps that this first test may take
	SymmetrySteps      int // the steps that the test along the graph may take, besides one for each edge

	// These explain a verdict, and never change it.
	StatesAfterViolation int // states to visit beyond a violation, to tell its odds and its last chance
	EarlyFIFOStates      int // states of first-in-first-out order to search as soon as there is a failure
	ExtraStates          int // states to visit for a shortest schedule, or for a picture of the full graph
	ExternalStates       int // takes the place of ExtraStates and PictureStates for a failing program in another process
	ShorterCost          int // the steps that the search for a planner's shortest schedule may take
	PictureStates        int // the most states in the picture of a planner's graph
	PictureCost          int // the steps that the search for those states may take
	SurroundRuns         int // runs to add around the failing one, if the picture cannot have all states
	SurroundSteps        int // each may take so many steps beyond twice those of the failing run
	ShrinkAttempts       int
	ShrinkSteps          int
	OddsSeeds            int
	OddsSteps            int
	OddsTime             time.Duration // for a program whose steps compute for long; the report gives the seeds that ran
	GrowthSeeds          int           // seeds to run, to show what makes a space large
	GrowthSteps          int           // the most steps in each of those runs
}

// A SideBudget is the extent of a [SideSample], in steps.
type SideBudget struct {
	Run      int // the most steps in one run
	Opening  int // the steps to take before the search begins
	PerState int // further steps for each state that the search visits
}

// Affordable returns a number of runs, or fewer if each has a high cost in steps.
func (b Budgets) Affordable(runs, cost int) int { return max(runs/(1+cost/b.CheapRun), 2) }

// DefaultBudgets returns the budgets of every command.
func DefaultBudgets() Budgets {
	return Budgets{
		FirstSeeds: 16, RunsPerSeed: 8, StageCost: 2_000_000, ProofCost: 400_000_000, CheapRun: 1500,
		MergedStates: 1_000_000, LastSeeds: 3000, CutRuns: 64, LongRun: 300_000,

		ProbeSeeds: 1000, StaleSideRuns: 12, NearStates: 1000, TrialStates: 2000, FIFOLoopStates: 5000,
		SimulatorSide: SideBudget{Run: 400, Opening: 30_000, PerState: 4},
		ExternalSide:  SideBudget{Run: 1000, Opening: 300, PerState: 2},

		StallStates: 5000, PlannedStallStates: 100_000, StallFactor: 4, StallSeeds: 128,
		Variations: 4, CostlyVariations: 2, VariationSeeds: 64, CostlyVariationSeeds: 8, VariationShare: 5,
		CheapStep: 10, MaxCostFactor: 20, MidwayStage: 2, MidwayStates: 2000,
		RealRuns: 3, RealTime: 5 * time.Second, RealShare: 5, RealRepeatTime: 300 * time.Millisecond,

		LiveSteps: 50_000, LiveEdgeShare: 20, UnreducedStates: 5000,
		SymmetryRuns: 20, SymmetryStepsFirst: 20_000, SymmetrySteps: 400_000,

		NearbyRuns: 1000, CostlyNearbyRuns: 200, NearbySteps: 1000, SavedShare: 4, ReplayCheckTime: 10 * time.Second,

		StatesAfterViolation: 5000, ExtraStates: 100_000, ExternalStates: 2000, ShorterCost: 300_000,
		PictureStates: 20_000, PictureCost: 10_000_000, ShrinkAttempts: 3000, ShrinkSteps: 1_000_000,
		SurroundRuns: 2000, SurroundSteps: 1000, EarlyFIFOStates: 500,
		OddsSeeds: 1000, OddsSteps: 20_000, OddsTime: 10 * time.Second, GrowthSeeds: 10, GrowthSteps: 500,
	}
}
