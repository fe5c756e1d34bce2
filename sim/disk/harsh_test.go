package disk_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/ravel/ravel/sim"
	"github.com/ravel/ravel/sim/disk"
	"github.com/ravel/ravel/sim/internal/simtest"
)

// harshly is a set-up that uses a harsh disk with one file, f, and then crashes it. Its result has
// what the body returned, and each file's name with the first byte of each of its sectors.
func harshly(content string, errors int, body func(*sim.Task, disk.Disk) string) func(*sim.Scheduler) {
	return func(s *sim.Scheduler) {
		d := disk.New(s, "d", disk.Config{Harsh: true, Files: map[string]string{"f": content}, Errors: sim.Risk{Budget: errors}})
		sim.Start(s, "root", func(t *sim.Task) string {
			result := body(t, d)
			d.Crash(t)
			files := d.Files()
			for _, name := range slices.Sorted(maps.Keys(files)) {
				result += name + ":"
				for sector := range slices.Chunk([]byte(files[name]), disk.SectorSize) {
					result += strings.NewReplacer("\xa5", "?", "\x00", "0").Replace(string(sector[:1]))
				}
			}
			return result
		})
	}
}

func TestHarsh(t *testing.T) {
	sectors := func(letter string, n int) string { return strings.Repeat(letter, n*disk.SectorSize) }
	write := func(offset int, data string) func(*sim.Task, disk.Disk) string {
		return func(t *sim.Task, d disk.Disk) string { _ = d.Write(t, "f", offset, []byte(data)); return "" }
	}
	simtest.Run(t, []simtest.Case{
		{Name: "any sectors", Setup: harshly(sectors("o", 2), 0, write(0, sectors("n", 2))), Want: "f:oo | f:on | f:no | f:nn"},
		{
			Name: "garbage", Setup: harshly(sectors("o", 1), 0, write(disk.SectorSize, sectors("n", 2))),
			Want: "f:o | f:on | f:o0n | f:onn | f:o?? | f:on? | f:o?n",
		},
		{Name: "names out of order", Want: "f:o | a:f:o | b:f:o | a:b:f:o", Setup: harshly("o", 0, func(t *sim.Task, d disk.Disk) string {
			_, _ = d.Create(t, "a"), d.Create(t, "b")
			return ""
		})},
		{Name: "what is synced stays", Want: "g:n", Setup: harshly("o", 0, func(t *sim.Task, d disk.Disk) string {
			_, _, _, _ = d.Write(t, "f", 0, []byte("n")), d.Sync(t, "f"), d.Rename(t, "f", "g"), d.SyncDir(t)
			return ""
		})},
		{
			Name: "a second Sync does not make up for one that failed", Want: "no failure f:o | no failure f:n | read n f:n | read o f:o | read n f:o",
			Setup: harshly("o", 1, func(t *sim.Task, d disk.Disk) string {
				if d.Write(t, "f", 0, []byte("n")) != nil || d.Sync(t, "f") == nil {
					return "no failure "
				}
				_ = d.Sync(t, "f")
				return fmt.Sprint("read ", d.Files()["f"], " ")
			}),
		},
	})
}
