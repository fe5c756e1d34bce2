package programs

import (
	"fmt"

	"github.com/ravel/ravel/sim"
)

func fib1(t *sim.Task, n int) int {
	if n < 2 {
		return 1
	}
	left := invoke(t, "fib1", fib1, n-1).Await(t)
	right := invoke(t, "fib1", fib1, n-2).Await(t)
	return left + right
}

func fib2(t *sim.Task, n int) int {
	if n < 2 {
		return 1
	}
	left := invoke(t, "fib2", fib2, n-1)
	right := invoke(t, "fib2", fib2, n-2)
	return left.Await(t) + right.Await(t)
}

func fib2Mixed(t *sim.Task, n int) int {
	if n < 2 {
		return 1
	}
	left := invoke(t, "fib1", fib1, n-1)
	right := invoke(t, "fib1", fib1, n-2)
	return left.Await(t) + right.Await(t)
}

type fib func(t *sim.Task, n int) int

// invoke calls f(n) as a new task.
func invoke(t *sim.Task, name string, f fib, n int) sim.Future[int] {
	return sim.Async(t, fmt.Sprintf("%s(%d)", name, n), func(t *sim.Task) int { return f(t, n) })
}

func fibProgram(name, about string, f fib) sim.Program {
	return sim.Program{
		Name: name, About: about, Isolated: true,
		Params: []sim.Param{sim.Int("n", 3, 0, 90)},
		Setup: func(s *sim.Scheduler, args sim.Args) {
			n := args.Int("n")
			sim.Start(s, fmt.Sprintf("%s(%d)", name, n), func(t *sim.Task) int { return f(t, n) })
		},
	}
}
