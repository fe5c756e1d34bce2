package wire

// Points is a set of kinds of operation that are steps only in a program that has been seen to need them.
type Points uint8

// The kinds.
const (
	// Settings is reading a setting of the standard library, such as the default logger. It is needed if one
	// goroutine reads a setting that another changes.
	Settings Points = 1 << iota
	// Lives is the start and the end of a goroutine. It is needed if the program counts its goroutines.
	Lives

	// The next three are no steps. Each is a part of a state that its hash leaves out until the program is seen to depend on it.

	// Times is what the clock shows, and not only how long each timer has left. It is needed if the program reads that.
	Times
	// MapLayouts is the slots in which maps have their entries. It is needed if the program can see the order of a loop.
	MapLayouts
	// KeyOrders is the order in which keys that hold addresses were stored, for a loop over a large map of them.
	KeyOrders

	// Meetings is no step and no detail, but an exact rule for when two selects can meet. It is needed if a run has had a
	// meeting that Go does not allow, and so that run does not count even if it has failed.
	Meetings

	// EarlyClock makes the steps that use the clock conflict, if a timer may fire at any step and so move it.
	// It is needed if the program reads the time.
	EarlyClock

	// Details are the parts of a state.
	Details = Times | MapLayouts | KeyOrders
)
