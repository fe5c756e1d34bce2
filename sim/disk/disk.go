// Package disk simulates a disk with one directory of files, and what a crash
// does to it.
//
// Reads see every change at once, but a change is safe only once it is synced: a
// file's content by [Disk.Sync], and its name by [Disk.SyncDir]. In a
// [Disk.Crash], each unsynced write is lost, kept or torn at a sector, and of the
// unsynced changes to the directory the first few survive. These are all choices,
// so an exhaustive search tries every disk that a crash can leave.
//
// Each call that takes a task ends the step first, and takes no time.
package disk

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"

	"github.com/ravel/ravel/sim"
)

// SectorSize is the number of bytes that are written all or not at all.
const SectorSize = 512

// maxCapacity bounds a disk, since states hold copies of its content.
const maxCapacity = 64 << 20

// A call returns an [fs.PathError] that wraps one of these, [fs.ErrNotExist] or
// [fs.ErrInvalid]. A call that fails changes nothing, but see Config.Harsh.
var (
	ErrIO   = errors.New("input/output error")
	ErrFull = errors.New("no space left on device")
)

// Config describes a disk. The zero Config is an empty one that never fails.
type Config struct {
	Files    map[string]string // the content that it starts with, synced
	Capacity int               // of all files together, in bytes. 0 means the most there is: 64 MiB
	Errors   sim.Risk          // a call fails with ErrIO

	// Harsh lets a crash keep any of the sectors of an unsynced write, any of the changes to the
	// directory, and the size of a file that has grown without its data. A Sync that fails with
	// ErrIO may then also lose the unsynced writes for good: at once, or unseen until a crash.
	Harsh bool
}

// A Disk can be copied, and stored in Vars.
type Disk struct {
	state    sim.Var[state]
	capacity int
	errors   sim.Hazard
	harsh    bool
}

// New makes a disk, which traces show as a Var of that name. Only the set-up may call it.
func New(s *sim.Scheduler, name string, config Config) Disk {
	if config.Capacity < 0 || config.Capacity > maxCapacity {
		s.Failf("disk: the capacity of %s is %d bytes; it must be from 0 to %d", name, config.Capacity, maxCapacity)
	}
	d := Disk{capacity: config.Capacity, harsh: config.Harsh, errors: sim.NewHazard(s, name+" errors left", config.Errors)}
	if d.capacity == 0 {
		d.capacity = maxCapacity
	}
	initial := stateOf(config.Files)
	if initial.used() > d.capacity {
		s.Failf("disk: the files of %s take %d bytes, but its capacity is %d", name, initial.used(), d.capacity)
	}
	d.state = sim.NewVar(s, name, initial)
	if budget := config.Errors.Budget; budget > 0 {
		s.Assume(fmt.Sprintf("%s fails at most %d of its calls with an I/O error", name, budget))
	} else {
		s.Assume(name + " has no I/O errors")
	}
	return d
}

// String returns the disk's name.
func (d Disk) String() string { return d.state.String() }

// Create makes an empty file, or empties the one that has the name. Emptying
// counts as a write.
func (d Disk) Create(t *sim.Task, name string) error {
	return d.call(t, "create", name, func(s *state) (string, error) {
		if id, exists := s.names()[name]; exists {
			s.addWrite(id, write{truncate: true})
		} else {
			s.changes = append(s.changes, change{to: name, id: s.newFile()})
		}
		return "creates " + name, nil
	})
}

// Write writes to a file at an offset. Any gap before that holds zeros.
func (d Disk) Write(t *sim.Task, name string, offset int, data []byte) error {
	return d.write(t, name, data, func(int) int { return offset })
}

// Append writes at the end of a file.
func (d Disk) Append(t *sim.Task, name string, data []byte) error {
	return d.write(t, name, data, func(size int) int { return size })
}

func (d Disk) write(t *sim.Task, name string, data []byte, offsetIn func(size int) int) error {
	return d.onFile(t, "write", name, func(s *state, id fileID) (string, error) {
		size := len(s.files[id].content())
		offset := offsetIn(size)
		switch {
		case offset < 0:
			return "", fs.ErrInvalid
		case len(data) == 0:
		case offset-size > d.capacity-s.used()-len(data):
			return "", ErrFull
		default:
			s.addWrite(id, write{offset: offset, data: string(data)})
		}
		return fmt.Sprintf("writes %d B to %s", len(data), name), nil
	})
}

// Read returns the content of a file.
func (d Disk) Read(t *sim.Task, name string) ([]byte, error) {
	t.Before("read " + name)
	return abstractPair(t, func() (data []byte, err error) {
		err = d.apply(t, "read", name, withFile(name, func(s *state, id fileID) (string, error) {
			data = []byte(s.files[id].content())
			return fmt.Sprintf("reads %d B from %s", len(data), name), nil
		}))
		return data, err
	})
}

// Sync makes the content of a file safe, but not its name.
func (d Disk) Sync(t *sim.Task, name string) error {
	return d.onFile(t, "sync", name, func(s *state, id fileID) (string, error) {
		s.files[id] = s.files[id].afterSync()
		return "syncs " + name, nil
	})
}

// Rename gives a file another name, and replaces any file of that name. A crash
// keeps or loses it as a whole.
func (d Disk) Rename(t *sim.Task, from, to string) error {
	return d.onFile(t, "rename", from, func(s *state, id fileID) (string, error) {
		if to == "" {
			return "", fs.ErrInvalid
		}
		s.changes = append(s.changes, change{from, to, id})
		return "renames " + from + " to " + to, nil
	})
}

// Remove removes a file.
func (d Disk) Remove(t *sim.Task, name string) error {
	return d.onFile(t, "remove", name, func(s *state, _ fileID) (string, error) {
		s.changes = append(s.changes, change{from: name})
		return "removes " + name, nil
	})
}

// SyncDir makes the names of all files safe, but not their content.
func (d Disk) SyncDir(t *sim.Task) error {
	return d.call(t, "sync", directory, func(s *state) (string, error) {
		s.syncChanges()
		return "syncs " + directory, nil
	})
}

// List returns the names of the files, sorted.
func (d Disk) List(t *sim.Task) ([]string, error) {
	t.Before("list " + directory)
	return abstractPair(t, func() (names []string, err error) {
		err = d.apply(t, "list", directory, func(s *state) (string, error) {
			names = slices.Sorted(maps.Keys(s.names()))
			return "lists " + directory, nil
		})
		return names, err
	})
}

// Files returns the content of every file, as reads would see it. It is for
// properties and results: it does not end the step, and cannot fail.
func (d Disk) Files() map[string]string { return d.state.Get().contents() }
