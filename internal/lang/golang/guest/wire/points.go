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
)
