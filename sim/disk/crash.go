package disk

import (
	"fmt"
	"maps"
	"slices"

	"github.com/ravel/ravel/sim"
	"github.com/ravel/ravel/sim/internal/kernel"
)

// Crash cuts the power: it chooses what becomes of each unsynced change, and
// leaves all that survives synced. A torn write keeps its part before one of the
// sector boundaries within it; Config.Harsh allows more. In a task, Crash ends the step first. It stops
// no task; package node does both.
func (d Disk) Crash(in sim.Scope) {
	in.Before("crash " + d.String())
	s := in.Scheduler()
	sim.Abstract(s, func() bool {
		disk, contents := d.state.Get(), map[string]string{}
		if d.harsh {
			kernel.EngineOf(s).Relies(d.harshAssumption())
			disk.changes = survivingChanges(s, disk.changes)
		} else {
			kernel.EngineOf(s).Relies(fmt.Sprintf("a crash of %v keeps all that was synced; each unsynced write is lost, kept or "+
				"cut short at a %d-byte boundary, and changes to the directory reach the disk in order", d, SectorSize))
			disk.changes = firstChanges(s, disk.changes)
		}
		disk.syncChanges()
		for _, name := range slices.Sorted(maps.Keys(disk.synced)) {
			if f := disk.files[disk.synced[name]]; d.harsh {
				contents[name] = afterHarshCrash(s, name, f)
			} else {
				contents[name] = afterCrash(s, name, f).content()
			}
		}
		d.state.Set(stateOf(contents))
		return true
	})
}

// firstChanges chooses how many of the changes to the directory survive.
func firstChanges(s *sim.Scheduler, changes []change) []change {
	surviving := len(changes) - int(s.Random(int64(len(changes))+1))
	if surviving < len(changes) {
		s.Note("keeps %d of %d changes to the directory", surviving, len(changes))
	}
	return changes[:surviving]
}

// What a crash can do to a write. The first is the one that shrinking prefers.
const (
	kept = iota
	lost
	torn
)

func afterCrash(s *sim.Scheduler, name string, f file) file {
	left := file{synced: f.synced}
	for _, w := range f.writes {
		first := w.offset/SectorSize + 1
		boundaries := max((w.offset+len(w.data)-1)/SectorSize-first+1, 0)
		switch s.Choose(torn + min(boundaries, 1)) {
		case lost:
			s.Note("loses a write to %s", name)
			continue
		case torn:
			end := (first + int(s.Random(int64(boundaries)))) * SectorSize
			s.Note("tears a write to %s at byte %d", name, end)
			w.data = w.data[:end-w.offset]
		case kept:
		}
		left.writes = append(left.writes, w)
	}
	return left
}
