package narrate

import (
	"testing"

	"github.com/ravel/ravel/internal/lang/golang/guest/wire"
	"github.com/ravel/ravel/internal/lang/golang/host/process"
	"github.com/ravel/ravel/internal/planned"
)

func TestAFailureIsOneLine(t *testing.T) {
	const testify = "a_test.go:8: \n\tError Trace:\t/src/a_test.go:8\n\tError:      \tNot equal: \n\t            \texpected: [2]\n" +
		"\t            \tactual: [1]\n\t            \t\n\t            \tDiff:\n\t            \t--- Expected\n\t            \t+++ Actual\n" +
		"\tTest:       \tTestA\n\tMessages:   \tcount\n"
	for _, c := range []struct {
		message string
		status  int32
		want    string
	}{
		{testify, 0, "a_test.go:8: Not equal: expected: [2] actual: [1] Messages: count"},
		{"got 0xc000012345", 0, "got 0x…"},
		{"2026/01/01 00:00:00 count is 1\n", 1, "exit status 1: count is 1"},
		{"", 3, "exit status 3"},
	} {
		ending := wire.Ending{End: wire.Failed, Exited: c.status != 0, Status: c.status, Message: planned.Span{To: int32(len(c.message))}}
		run := &process.Run{Run: wire.Run{Ending: ending, Text: []byte(c.message)}}
		if got := New(nil, Program{Test: true}, run).Outcome().Value; got != c.want {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}
