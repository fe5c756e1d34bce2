package testing

// In a real run package testing works as under go test, but has only the tests that ravel names.

import (
	"slices"
	"strconv"
	"strings"
)

// ravelKeepWanted leaves a call of m.Run with the tests that ravelServe would run in it.
// The result gives it back the others, for the next call.
func (m *M) ravelKeepWanted() (undo func()) {
	tests, fuzzTargets, examples := m.tests, m.fuzzTargets, m.examples
	tops := ravelReadWanted()
	if !ravelCountRound() {
		tops = nil
	}
	seen := map[string]int{}
	unwanted := func(name string) bool {
		nth := seen[name]
		seen[name]++
		return !slices.ContainsFunc(tops, func(top string) bool {
			wanted, number, _ := strings.Cut(top, "#")
			n, _ := strconv.Atoi(number)
			return wanted == name && n == nth
		})
	}
	m.tests = slices.DeleteFunc(slices.Clone(tests), func(test InternalTest) bool { return unwanted(test.Name) })
	m.fuzzTargets = slices.DeleteFunc(slices.Clone(fuzzTargets), func(target InternalFuzzTarget) bool { return unwanted(target.Name) })
	m.examples = slices.DeleteFunc(slices.Clone(examples), func(example InternalExample) bool { return unwanted(example.Name) })
	m.benchmarks = nil
	return func() { m.tests, m.fuzzTargets, m.examples = tests, fuzzTargets, examples }
}
