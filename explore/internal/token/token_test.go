package token_test

import (
	"os"
	"testing"

	"github.com/ravel/ravel/explore"
	"github.com/ravel/ravel/explore/internal/token"
	"github.com/ravel/ravel/programs"
)

func FuzzParse(f *testing.F) {
	file, err := os.ReadFile("../../testdata/v1.replay")
	if err != nil {
		f.Fatal(err)
	}
	sample, err := token.Parse(file)
	if err != nil {
		f.Fatal(err)
	}
	f.Add(file)
	f.Add([]byte(sample.Token()))
	f.Add(token.Payload(sample.Token()))
	all := programs.All()
	f.Fuzz(func(t *testing.T, data []byte) {
		// A right checksum lets the fuzzer reach what lies behind it.
		for _, input := range [][]byte{data, []byte(token.WithChecksum(data))} {
			schedule, err := explore.ParseSchedule(input)
			if err != nil {
				continue
			}
			again, err := explore.ParseSchedule([]byte(schedule.Token()))
			if err != nil || again.Token() != schedule.Token() {
				t.Fatalf("%q does not survive a round trip: %v", input, err)
			}
			if schedule.Params = nil; len(input) < 1000 {
				if _, err := explore.Replay(t.Context(), all[len(input)%len(all)], schedule); err != nil {
					t.Fatal(err)
				}
			}
		}
	})
}
