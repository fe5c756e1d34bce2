package disk

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ravel/ravel/sim"
)

// garbage is the byte that a harsh disk leaves where a file has grown and the data has not arrived.
const garbage = "\xa5"

func (d Disk) harshAssumption() string {
	return fmt.Sprintf("a crash of %v keeps all that was synced; each %d-byte sector of an unsynced write, and each change "+
		"to the directory, is lost or kept on its own, and a file that has grown may end in garbage", d, SectorSize)
}

// survivingChanges chooses any of the changes to the directory.
func survivingChanges(s *sim.Scheduler, changes []change) (surviving []change) {
	for _, c := range changes {
		if s.Choose(2) == kept {
			surviving = append(surviving, c)
			continue
		}
		switch {
		case c.from == "":
			s.Note("loses the new name %s", c.to)
		case c.to == "":
			s.Note("loses the removal of %s", c.from)
		default:
			s.Note("loses the renaming of %s to %s", c.from, c.to)
		}
	}
	return surviving
}

// afterHarshCrash chooses any of the sectors of each write, and whether the file's size has got ahead of its data.
func afterHarshCrash(s *sim.Scheduler, name string, f file) string {
	var surviving []write
	for _, w := range f.writes {
		if w.offset == onlyCached {
			continue
		}
		parts := w.sectors()
		for _, part := range parts {
			switch {
			case s.Choose(2) == kept:
				surviving = append(surviving, part)
			case len(parts) == 1:
				s.Note("loses a write to %s", name)
			default:
				s.Note("loses %d B at byte %d of %s", len(part.data), part.offset, name)
			}
		}
	}
	clean, size := file{f.synced, surviving}.content(), len(f.content())
	// The garbage lies under the writes since the file was last emptied.
	start, old := 0, len(f.synced)
	for i, w := range surviving {
		if w.truncate {
			start, old = i+1, 0
		}
	}
	filler := write{offset: old, data: strings.Repeat(garbage, max(size-old, 0))}
	if dirty := (file{f.synced, slices.Insert(surviving, start, filler)}).content(); dirty != clean && s.Choose(2) == 1 {
		s.Note("leaves garbage in %s", name)
		return dirty
	}
	return clean
}

// sectors splits a write at the boundaries of sectors.
func (w write) sectors() (parts []write) {
	for room := SectorSize - w.offset%SectorSize; len(w.data) > room; room = SectorSize {
		parts = append(parts, write{offset: w.offset, data: w.data[:room]})
		w.offset, w.data = w.offset+room, w.data[room:]
	}
	return append(parts, w)
}

// afterFailedSync chooses whether the unsynced writes to a file are still to be written, or never will be.
func (d Disk) afterFailedSync(s *sim.Scheduler, name string) {
	disk := d.state.Get()
	id, exists := disk.names()[name]
	f := disk.files[id]
	if !exists || len(f.writes) == 0 {
		return
	}
	switch s.Choose(3) {
	case 0:
		return
	case 1:
		s.Note("loses the unsynced writes to %s", name)
		f.writes = nil
	default:
		s.Note("will never write what is unsynced in %s, though reads still see it", name)
		f.writes = []write{{offset: onlyCached, data: f.content()}}
	}
	disk.files[id] = f
	d.state.Set(disk)
}
