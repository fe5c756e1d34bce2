// Package racereport reads what Go's race detector prints.
package racereport

import (
	"regexp"
	"strconv"
	"strings"
)

// An Access is one side of a data race.
type Access struct {
	Verb   string  // "read", "write", "atomic read" or "atomic write"
	Frames []Frame // innermost first; there are none if the detector has lost them
}

// A Frame is a line of a function.
type Frame struct {
	Function, File string
	Line           int
}

var (
	access = regexp.MustCompile(`(?mi)^(?:previous )?((?:atomic )?(?:read|write)) at 0x.*:\n((?: .*\n)*)`)
	frame  = regexp.MustCompile(`(?m)^  (\S.*)\(\)\n {6}(.*):(\d+)`)
)

// Parse returns the two sides of the first race in some output, the later one first.
// It returns fewer if the output has no whole report.
func Parse(output string) (sides []Access) {
	_, report, _ := strings.Cut(output, "WARNING: DATA RACE\n")
	for _, match := range access.FindAllStringSubmatch(report, 2) {
		side := Access{Verb: strings.ToLower(match[1])}
		for _, f := range frame.FindAllStringSubmatch(match[2], -1) {
			line, _ := strconv.Atoi(f[3]) // the pattern allows only digits
			side.Frames = append(side.Frames, Frame{f[1], f[2], line})
		}
		sides = append(sides, side)
	}
	return sides
}
