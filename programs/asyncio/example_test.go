package asyncio_test

import (
	"context"
	"fmt"

	"github.com/ravel/ravel/explore"
	"github.com/ravel/ravel/programs/asyncio"
)

// This example has no checked output, as it needs Python.
func ExampleProgram() {
	program := asyncio.Program{Path: "examples/lost_update.py"}
	report, err := explore.Check(context.Background(), program, explore.Options{})
	if err != nil {
		fmt.Println(err)
		return
	}
	fmt.Println(report.Verdict, report.Failure.Message)
}
