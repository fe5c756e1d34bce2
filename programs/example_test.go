package programs_test

import (
	"context"
	"fmt"

	"github.com/ravel/ravel/explore"
	"github.com/ravel/ravel/programs"
)

func ExampleAll() {
	for _, p := range programs.All()[:2] {
		found, err := explore.Explore(context.Background(), p, explore.Options{})
		if err != nil {
			panic(err)
		}
		fmt.Println(p.Name, "has", found.Summary.States, "states and", found.Summary.Schedules, "schedules")
	}
	// Output:
	// fib1 has 26 states and 64 schedules
	// fib2 has 74 states and 3036 schedules
}
