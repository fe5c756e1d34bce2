package programs

import (
	"strings"

	"github.com/ravel/ravel/sim"
	"github.com/ravel/ravel/sim/disk"
	"github.com/ravel/ravel/sim/node"
)

// The rename can reach the disk before the data does, and a crash then leaves the
// file empty or torn. The repair is to sync the data first.
func renameNoSync() sim.Program {
	before, after := strings.Repeat("old ", 256), strings.Repeat("new ", 256) // two sectors each
	return sim.Program{
		Name: "rename-no-sync", About: "write a temporary file, rename it, and crash", Isolated: true,
		Params: []sim.Param{sim.Bool("fixed")},
		Setup: func(s *sim.Scheduler, args sim.Args) {
			d := disk.New(s, "disk", disk.Config{Files: map[string]string{"config": before}})
			must := func(err error) {
				if err != nil {
					s.Failf("%v", err)
				}
			}
			machine := node.Config{Disks: []disk.Disk{d}, Crashes: sim.Risk{Budget: 1, Probability: 0.5}, Downtime: node.Forever}
			node.Start(s, "editor", machine, func(t *sim.Task) {
				must(d.Create(t, "tmp"))
				must(d.Append(t, "tmp", []byte(after)))
				if args.Bool("fixed") {
					must(d.Sync(t, "tmp"))
				}
				must(d.Rename(t, "tmp", "config"))
			})

			config := func() any {
				switch d.Files()["config"] {
				case before:
					return "old"
				case after:
					return "new"
				case "":
					return "empty"
				}
				return "torn"
			}
			s.Result(config)
			s.Always("config is the old one or the new one", func() bool { return config() == "old" || config() == "new" })
		},
	}
}
