package search

import "time"

// Budgets say how much work goes into each part of a check, beside the user's [Limits]. But for
// those that are times or shares of the timeout, they count steps, runs and states, so a result is the same on any machine.
// A budget that ends or narrows the search for a verdict is named in the result when it does.
type Budgets struct {
	// A planner is checked in stages. Each stage after the first costs as much as all before it.
	FirstSeeds   int // of each strategy in the first stage
	RunsPerSeed  int // that DPOR gets in it
	StageCost    int // the most that a stage grows to, in steps
	ProofCost    int // DPOR gets little time if it seems to need more steps than this
	CheapRun     int // a run that costs more steps than this makes samples smaller
	MergedStates int // that a search of states from memory may keep, unless the user has set the limit
	LastSeeds    int // once there can be no proof, the search ends when the samples have so many runs
	CutRuns      int // or so many that have reached the limit on steps
	LongRun      int // the default limit on steps is raised for a test that ends within so many

	// Other programs are sampled before or beside their search.
	ProbeSeeds     int        // before a DFS, which may never come back to a failure near its root
	SimulatorSide  SideBudget // beside a BFS
	ExternalSide   SideBudget // the same, where a step costs about a thousand times as much
	StaleSideRuns  int        // so many runs in a row that meet no new state end the opening
	TrialStates    int        // of a reduced search tell whether a program of rules gains by reduction
	NearStates     int        // are enumerated before a symbolic search, which judges nothing until it is complete
	FIFOLoopStates int        // of first-in-first-out order are searched for a loop, after a limit has cut the search

	// A clean search is followed by stalls, variations and real runs.
	StallStates          int // that the search of stalls may visit, unless the user has set the limit
	PlannedStallStates   int // the same for a planner, whose DPOR counts a state each time that it comes there
	CheapStep            int // a step that costs n times this, as one through net/http does, divides those states by n
	MaxCostFactor        int // but by no more than this
	StallFactor          int // and so many more for each state that has no stall
	StallSeeds           int // in place of that search, if there can be no proof
	Variations           int
	CostlyVariations     int // for a program that is no planner, as each may start an interpreter
	VariationSeeds       int // under each
	CostlyVariationSeeds int
	VariationShare       int // they take about one part in so many of the timeout, at most
	MidwayStage          int // after which a planner's search pauses once, for samples of both
	MidwayStates         int // after which a BFS does
	RealRuns             int
	RealTime             time.Duration // for all of them
	RealShare            int           // or one part in so many of the timeout, if that is less
	RealRepeatTime       time.Duration // after which no more of them start

	// Live runs test the word of a memoised program before a proof.
	LiveSteps       int // and one more for every LiveEdgeShare edges of the graph
	LiveEdgeShare   int
	UnreducedStates int // of the full graph are confirmed beside a reduced one

	// A recorded schedule that does not fail is followed by those near it, and in a replay by a check.
	NearbyRuns       int
	CostlyNearbyRuns int // for a program in another process that is no planner
	NearbySteps      int // that a run may take beyond three times the recorded ones
	SavedShare       int // in a check, they take about one part in so many of the timeout, at most
	ReplayCheckTime  time.Duration

	// A claim of symmetry is tested before the search that relies on it, and again along its graph.
	SymmetryRuns       int // before it
	SymmetryStepsFirst int // that the test of those runs may take
	SymmetrySteps      int // that the test along the graph may take, and one more for each edge

	// These explain a verdict, and never change it.
	StatesAfterViolation int // tell how likely it is, and how it could have been avoided
	EarlyFIFOStates      int // of first-in-first-out order are searched before all the rest
	ExtraStates          int // for a shortest schedule, or a picture of the full graph
	ExternalStates       int // in place of both, after a sampled failure of a program in another process
	ShorterCost          int // in steps, for a planner's shortest schedule
	PictureStates        int // of a planner's graph
	PictureCost          int // in steps, for those
	SurroundRuns         int // around the failing run, if those states are not all
	SurroundSteps        int // that each may take beyond twice the failing run's
	ShrinkAttempts       int
	ShrinkSteps          int
	OddsSeeds            int
	OddsSteps            int
	OddsTime             time.Duration // for a program whose steps compute for long; the report gives the seeds that ran
	GrowthSeeds          int           // show what makes a space large
	GrowthSteps          int           // in each of them
}

// A SideBudget is the extent of a [SideSample], in steps.
type SideBudget struct {
	Run      int // the most in one run
	Opening  int // before the search begins
	PerState int // for each state that the search visits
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
