package cmd

import (
	"fmt"
	"strings"
	"testing"

	"github.com/ravel/ravel/cmd/internal/exit"
	"github.com/ravel/ravel/internal/testenv"
	"github.com/ravel/ravel/internal/text"
)

func TestNarrowTerminal(t *testing.T) {
	var transcript []byte
	for _, command := range []string{
		"list fib1 lost-update:fixed=true",
		"compare fib1 fib2-mixed fib2 lost-update:fixed=true",
		"compare fib1 fib2 --sweep n=3..4 --seeds 100",
		"compare quorum:fixed=true quorum --exhaustive",
		"check fib2",
		"run lost-update",
	} {
		for _, columns := range []int{44, 60, 80} {
			stdout, _ := inProcess(t, columns, exit.Done, strings.Fields(command)...)
			for line := range strings.SplitSeq(stdout, "\n") {
				if text.Width(line) > columns {
					t.Errorf("%s prints more than %d columns:\n%s", command, columns, line)
				}
			}
			if columns == 60 && strings.Contains(command, "fib1 fib2") {
				transcript = fmt.Appendf(transcript, "$ ravel %s\n%s", command, stdout)
			}
		}
	}
	testenv.Golden(t, "testdata/narrow.txt", transcript)
}
