package disk_test

import (
	"errors"
	"fmt"
	"io/fs"
	"math"
	"strings"
	"testing"

	"github.com/ravel/ravel/internal/model"
	"github.com/ravel/ravel/sim"
	"github.com/ravel/ravel/sim/disk"
	"github.com/ravel/ravel/sim/internal/simtest"
)

// using returns a set-up that runs a script on a disk that holds the file f.
func using(config disk.Config, script func(*sim.Task, disk.Disk) any) func(*sim.Scheduler) {
	config.Files = map[string]string{"f": "old"}
	return func(s *sim.Scheduler) {
		d := sim.NewVar(s, "copy", disk.New(s, "disk", config))
		sim.Start(s, "root", func(t *sim.Task) any { return script(t, d.Get()) })
	}
}

// crashing returns a set-up whose result is the files after a script and a crash.
// Each run of equal bytes is shown by its length, and a zero as a dot.
func crashing(script func(*sim.Task, disk.Disk) []error) func(*sim.Scheduler) {
	return using(disk.Config{}, func(t *sim.Task, d disk.Disk) any {
		if err := errors.Join(script(t, d)...); err != nil {
			return err
		}
		d.Crash(t)
		d.Crash(t) // which finds nothing left to lose
		names, _ := d.List(t)
		for i, name := range names {
			data, _ := d.Read(t, name)
			names[i] += "=" + abridge(strings.ReplaceAll(string(data), "\x00", "."))
		}
		return "(" + strings.Join(names, " ") + ")"
	})
}

func abridge(content string) (short string) {
	for content != "" {
		rest := strings.TrimLeft(content, content[:1])
		if short += content[:1]; len(content)-len(rest) > 1 {
			short += fmt.Sprint(len(content) - len(rest))
		}
		content = rest
	}
	return short
}

func x(n int) []byte { return []byte(strings.Repeat("x", n)) }

func TestWhatACrashLeaves(t *testing.T) {
	type calls = func(t *sim.Task, d disk.Disk) []error
	var cases []simtest.Case
	add := func(name, want string, script calls) {
		cases = append(cases, simtest.Case{Name: name, Want: want, Setup: crashing(script)})
	}
	add("a write within a sector is not torn", "(f=old) | (f=oldx509)", func(t *sim.Task, d disk.Disk) []error {
		return []error{d.Append(t, "f", x(509))}
	})
	add("a longer one is, at each boundary", "(f=old) | (f=oldx509) | (f=oldx1021) | (f=oldx1022)", func(t *sim.Task, d disk.Disk) []error {
		return []error{d.Append(t, "f", x(1022))}
	})
	add("whole sectors", "(f=old) | (f=old.509x512) | (f=old.509x1024)", func(t *sim.Task, d disk.Disk) []error {
		return []error{d.Write(t, "f", 512, x(1024))}
	})
	add("each write has its own fate", "(f=old) | (f=olda) | (f=old.b) | (f=oldab)", func(t *sim.Task, d disk.Disk) []error {
		return []error{d.Append(t, "f", []byte("a")), d.Append(t, "f", []byte("b"))}
	})
	add("a sync covers the writes before it", "(f=olda) | (f=oldab)", func(t *sim.Task, d disk.Disk) []error {
		return []error{d.Append(t, "f", []byte("a")), d.Sync(t, "f"), d.Append(t, "f", []byte("b"))}
	})
	add("overwriting in place", "(f=old) | (f=) | (f=xld) | (f=x)", func(t *sim.Task, d disk.Disk) []error {
		return []error{d.Create(t, "f"), d.Append(t, "f", x(1))}
	})
	add("a sync does not cover the name", "(f=old) | (f=old g=x)", func(t *sim.Task, d disk.Disk) []error {
		return []error{d.Create(t, "g"), d.Append(t, "g", x(1)), d.Sync(t, "g")}
	})
	add("a directory sync does not cover the content", "(f=old g=) | (f=old g=x)", func(t *sim.Task, d disk.Disk) []error {
		return []error{d.Create(t, "g"), d.Append(t, "g", x(1)), d.SyncDir(t)}
	})
	add("directory changes survive as a prefix", "(f=old) | (g=old) | (f= g=old) | (f=)", func(t *sim.Task, d disk.Disk) []error {
		return []error{d.Rename(t, "f", "g"), d.Create(t, "f"), d.Remove(t, "g")}
	})
	add("a safe replacement", "(f=x600)", func(t *sim.Task, d disk.Disk) []error {
		return []error{d.Create(t, "g"), d.Append(t, "g", x(600)), d.Sync(t, "g"), d.Rename(t, "g", "f"), d.Rename(t, "f", "f"), d.SyncDir(t)}
	})
	simtest.Run(t, cases)
}

func TestCallsThatFail(t *testing.T) {
	simtest.Run(t, []simtest.Case{
		{Name: "capacity", Want: "true <nil> true <nil> true <nil> <nil> map[g:x]", Setup: using(disk.Config{Capacity: 5}, func(t *sim.Task, d disk.Disk) any {
			full := func(err error) bool { return errors.Is(err, disk.ErrFull) }
			_ = d.Create(t, "g")
			return fmt.Sprint(full(d.Append(t, "f", x(3))), d.Append(t, "f", x(2)), full(d.Append(t, "g", x(1))), d.Write(t, "f", 0, x(5)),
				full(d.Write(t, "f", math.MaxInt, x(1))), d.Remove(t, "f"), d.Append(t, "g", x(1)), d.Files())
		})},
		{Name: "bad names and offsets", Want: "read g: file does not exist true true true", Setup: using(disk.Config{}, func(t *sim.Task, d disk.Disk) any {
			invalid := func(err error) bool { return errors.Is(err, fs.ErrInvalid) }
			_, err := d.Read(t, "g")
			return fmt.Sprint(err, invalid(d.Create(t, "")), invalid(d.Rename(t, "f", "")), invalid(d.Write(t, "f", -1, x(1))))
		})},
		{
			Name: "an injected error changes nothing", Want: "false false oldab | true false oldb | false true olda",
			Setup: using(disk.Config{Errors: sim.Risk{Budget: 1}}, func(t *sim.Task, d disk.Disk) any {
				fails := func(data string) bool { return errors.Is(d.Append(t, "f", []byte(data)), disk.ErrIO) }
				return fmt.Sprint(fails("a"), fails("b"), " ", d.Files()["f"])
			}),
		},
	})
}

func TestBadConfigsAreRefused(t *testing.T) {
	simtest.Refuses(t, using(disk.Config{Capacity: -1}, nil), "the capacity of disk is -1 bytes")
	simtest.Refuses(t, using(disk.Config{Capacity: 2}, nil), "take 3 bytes, but its capacity is 2")
}

func TestTheBudgetIsAssumed(t *testing.T) {
	p := simtest.Program(using(disk.Config{Errors: sim.Risk{Budget: 2}}, func(*sim.Task, disk.Disk) any { return nil }))
	if got := model.Texts(simtest.Open(t, p).Info().Notes, model.Assumption); got[len(got)-1] != "disk fails at most 2 of its calls with an I/O error" {
		t.Errorf("got %q", got)
	}
}
