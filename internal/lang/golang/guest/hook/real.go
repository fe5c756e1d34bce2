package hook

// Real is set if the process is for a real run. No goroutine is then a task, so [Call] answers 0, and
// clocks, hashes and package testing are Go's own. Files and sockets stay private, and [Refuse] still works.
var Real bool

// RealVariable is in the environment of such a process. The runtime must know before it can be told.
const RealVariable = "RAVEL_REAL=1"
