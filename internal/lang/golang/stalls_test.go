package golang_test

import (
	"testing"

	"github.com/ravel/ravel/internal/testenv"
)

func TestStallsAndTime(t *testing.T) {
	testenv.Go(t)
	testenv.Faults{Folder: "testdata/faults/late"}.Run(t)
}
