package narrate

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/ravel/ravel/internal/lang/golang/host/process"
	"github.com/ravel/ravel/internal/model"
)

var (
	crashLine = regexp.MustCompile(`(?m)^(panic: .*?|fatal error: .*?)( \[recovered.*\])?$`)
	// A message of package testing starts with its place, and its further lines are indented more.
	testMessage = regexp.MustCompile(`(?m)^ +(\S+\.go:\d+: .*(\n {8}.*)*)`)
)

// RealFailure finds the reason for which a real run has failed in its output. The number of processors is 0 for the machine's own.
func RealFailure(run process.RealRun, processors int) model.Outcome {
	outcome := model.Outcome{Kind: model.Failed, Cause: model.Assertion}
	crash, messages := crashLine.FindStringSubmatch(run.Output), testMessage.FindAllStringSubmatch(run.Output, -1)
	switch {
	case crash != nil:
		outcome.Cause, outcome.Value = model.Panic, crash[1]
	case messages != nil && strings.Contains(run.Output, "--- FAIL"):
		outcome.Value = strings.Join(strings.Fields(messages[len(messages)-1][1]), " ")
	default:
		outcome.Value = strings.TrimSuffix(run.State.String()+": "+lastLines(run.Output), ": ")
	}
	if processors != 0 {
		outcome.Value += fmt.Sprintf(" (with GOMAXPROCS=%d)", processors)
	}
	return outcome
}

// lastLines returns the end of some output on one line, without the closing word of package testing.
func lastLines(output string) string {
	const shown = 5
	var lines []string
	for line := range strings.Lines(output) {
		if line = strings.TrimSpace(line); line != "" && line != "PASS" && line != "FAIL" {
			lines = append(lines, line)
		}
	}
	return strings.Join(lines[max(len(lines)-shown, 0):], " / ")
}
