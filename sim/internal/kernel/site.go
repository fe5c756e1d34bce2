package kernel

import (
	"path"
	"runtime"
	"slices"
	"strconv"
	"strings"
)

// A site is a line of the user's code.
type site runtime.Frame

const simPackage = "github.com/ravel/ravel/sim"

// callSite returns the innermost line of the running actor that is not in the
// simulator, or else the zero site.
func callSite() site {
	var callers [48]uintptr
	frames := runtime.CallersFrames(callers[:runtime.Callers(2, callers[:])])
	for more := true; more; {
		var f runtime.Frame
		f, more = frames.Next()
		if f.Function == simPackage+"/internal/kernel.(*thread).run" {
			break
		}
		inSim := strings.HasPrefix(f.Function, simPackage+".") || strings.HasPrefix(f.Function, simPackage+"/")
		inRuntime := strings.HasPrefix(f.Function, "runtime.") || strings.HasPrefix(f.Function, "internal/")
		if !inSim && !inRuntime || strings.HasSuffix(f.File, "_test.go") {
			return site(f)
		}
	}
	return site{}
}

// panicking reports whether the caller is within a deferred call that runs because of a panic.
func panicking() bool {
	var callers [256]uintptr
	return slices.ContainsFunc(callers[:runtime.Callers(2, callers[:])], func(pc uintptr) bool {
		return runtime.FuncForPC(pc-1).Name() == "runtime.gopanic"
	})
}

// short returns "fib.go:12", which is the same wherever the program was built.
func (s site) short() string {
	if s.File == "" {
		return ""
	}
	return path.Base(s.File) + ":" + strconv.Itoa(s.Line)
}
