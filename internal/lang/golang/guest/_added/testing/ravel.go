package testing

// This file runs one test again and again under ravel's scheduler.

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"ravel/hook"
	_ "ravel/sched"
	"runtime"
	"strings"
	"time"
	"unsafe"
)

var (
	ravelWanted string // "TestName" or "TestName/sub"
	ravelFound  bool   // it has started in this run
)

func ravelSay(op hook.Op, text string) { hook.Call(op, unsafe.Pointer(&text), nil, 0, 0) }

// ravelServe takes the place of running all the tests. It does not return.
func (m *M) ravelServe() {
	ravelWanted = rewrite(os.Getenv("RAVEL_TEST"))
	name, _, _ := strings.Cut(ravelWanted, "/")
	pattern := os.Getenv("RAVEL_ALLOW_LEAK")
	excuses := func(function string) bool {
		matches, _ := m.deps.MatchString(pattern, function)
		return pattern != "" && matches
	}
	excuses("") // compiles the pattern, so that runs only read it
	for _, test := range m.tests {
		if test.Name == name {
			run := func() { ravelRun(test, m.deps) }
			hook.Call(hook.Serve, unsafe.Pointer(&run), unsafe.Pointer(&excuses), 0, 0)
		}
	}
	ravelSay(hook.Refuse, "has no such test")
}

func ravelRun(test InternalTest, deps testDeps) {
	root := &T{
		common: common{w: io.Discard, modulePath: deps.ModulePath(), importPath: deps.ImportPath()},
		tstate: newTestState(1<<30, allMatcher()),
	}
	root.tstate.deadline = time.Now().Add(10 * time.Minute) // the default of go test
	ravelFound = false
	root.Run(test.Name, test.F)
}

// ravelSkips reports whether a subtest is neither the one wanted, nor above or below it.
//
//go:norace
func ravelSkips(name string) bool {
	ravelFound = ravelFound || name == ravelWanted
	return !strings.HasPrefix(ravelWanted+"/", name+"/") && !strings.HasPrefix(name, ravelWanted+"/")
}

// ravelStart runs the top test on this goroutine, so that it is the first task, and
// reports whether it did. A subtest is about to get a goroutine of its own.
//
//go:norace
func (t *T) ravelStart(f func(*T)) bool {
	if t.level > 1 {
		ravelSay(hook.Label, t.name)
		return false
	}
	defer t.ravelEnd()
	tRunner(t, f)
	return true
}

//go:norace
func (t *T) ravelEnd() {
	if t.parent.done = true; t.skipped {
		ravelSay(hook.Result, "skipped")
	} else if !ravelFound {
		ravelSay(hook.Refuse, "has no such subtest")
	}
}

// ravelHelpers are the functions that have called Helper, by one of their program counters.
var ravelHelpers []ravelFunction

type ravelFunction struct {
	pc   uintptr
	name string
}

//go:norace
func ravelHelper() {
	var pc [1]uintptr
	runtime.Callers(3, pc[:])
	for _, known := range ravelHelpers {
		if known.pc == pc[0] {
			return
		}
	}
	ravelHelpers = append(ravelHelpers, ravelFunction{pc[0], pcToName(pc[0])})
}

// ravelLogs keeps a message, in case the test fails next.
//
//go:norace
func (c *common) ravelLogs(message string) {
	hook.Call(hook.TestLog, unsafe.Pointer(c), nil, 0, 0)
	running := c
	for running != nil && running.done {
		running = running.parent
	}
	if running == nil {
		panic("Log in goroutine after " + c.name + " has completed: " + message)
	}
	c.ravelLog = ravelCallSite() + message
}

// ravelCallSite returns the innermost line that is not in a helper, or else the outermost one.
//
//go:norace
func ravelCallSite() (site string) {
	var pcs [maxStackLen]uintptr
	frames := runtime.CallersFrames(pcs[:runtime.Callers(3, pcs[:])])
	for more, helper := true, true; more && helper; {
		var frame runtime.Frame
		if frame, more = frames.Next(); strings.HasPrefix(frame.Function, "testing.") || strings.HasPrefix(frame.Function, "runtime.") {
			continue
		}
		site, helper = fmt.Sprintf("%s:%d: ", filepath.Base(frame.File), frame.Line), false
		for _, known := range ravelHelpers {
			helper = helper || known.name == frame.Function
		}
	}
	return site
}

// ravelFail ends the run. A T that a test has made for itself, to see it fail, has no level.
//
//go:norace
func (c *common) ravelFail() {
	if c.level > 0 {
		ravelSay(hook.Fail, c.ravelLog)
	}
}

func ravelPanicked(value any) {
	if value != nil {
		ravelSay(hook.Panic, fmt.Sprint("panic: ", value))
	}
}

// ravelNeedsCancel notes that a test's context was asked for, or that its clean-up
// has begun, and reports whether both have happened. Cancelling a context is a
// step, which a test that never uses its own is spared.
//
//go:norace
func (c *common) ravelNeedsCancel(asked, ended bool) bool {
	c.ravelAsked, c.ravelEnded = c.ravelAsked || asked, c.ravelEnded || ended
	return c.ravelAsked && c.ravelEnded && c.cancelCtx != nil
}
