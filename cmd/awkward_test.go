package cmd

import (
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/ravel/ravel/sim"
)

// awkwardPrograms are a user's own, each hard on the command line in its way.
func awkwardPrograms() []sim.Program {
	single := func(name string, isolated bool, body func(*sim.Task) any) sim.Program {
		return sim.Program{Name: name, Isolated: isolated, Setup: func(s *sim.Scheduler, _ sim.Args) {
			sim.Start(s, "main", body)
		}}
	}
	return []sim.Program{
		single("panics", true, func(*sim.Task) any { panic("oh \x1b[31mno") }),
		single("forever", true, func(t *sim.Task) any {
			for {
				t.Yield()
			}
		}),
		single("flood", true, func(t *sim.Task) any {
			n := t.Choose(16)*16 + t.Choose(16)
			if n == 255 {
				t.Failf("the last one")
			}
			return fmt.Sprintf("%03d", n)
		}),
		single("shares", false, func(t *sim.Task) any { return t.Choose(2) }),
		{Name: "indiscreet", Isolated: true, Setup: func(s *sim.Scheduler, _ sim.Args) {
			key := os.Getenv("MY_TOKEN")
			stored := sim.NewVar(s, "stored "+key, []string{})
			sim.Start(s, "holder of "+key, func(t *sim.Task) any {
				stored.Set([]string{strings.Repeat(".", 20) + key})
				if t.Choose(2) == 1 {
					t.Failf("%s %q", key, key)
				}
				return key
			})
		}},
		// These two say when they have begun, so that a test knows when to interrupt.
		single("vast", true, func(t *sim.Task) any {
			announce()
			for range 60 {
				t.Choose(2)
				t.Yield()
			}
			return nil
		}),
		single("stubborn", true, func(*sim.Task) any {
			announce()
			time.Sleep(time.Hour)
			return nil
		}),
	}
}

func announce() {
	if file, err := os.OpenFile("begun", os.O_CREATE, 0o644); err == nil {
		file.Close()
	}
}
