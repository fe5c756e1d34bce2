package disk

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// A state is what is safe on a disk, and the changes on top of that.
type state struct {
	files   map[fileID]file
	synced  map[string]fileID
	changes []change // to the directory, oldest first
}

// A fileID stands for a file, whatever its name.
type fileID int

// A change to the directory takes away one name and adds another. Either may be empty.
type change struct {
	from, to string
	id       fileID
}

type file struct {
	synced string
	writes []write // oldest first
}

type write struct {
	offset   int
	data     string
	truncate bool
}

// onlyCached is the offset of a write that stands for the whole content after a failed Sync. Reads see it, but it never reaches the disk.
const onlyCached = -1

func (f file) afterSync() file {
	durable := file{f.synced, slices.DeleteFunc(slices.Clone(f.writes), func(w write) bool { return w.offset == onlyCached })}
	after := file{synced: durable.content()}
	if len(durable.writes) < len(f.writes) && after.synced != f.content() {
		after.writes = []write{{offset: onlyCached, data: f.content()}}
	}
	return after
}

func (f file) content() string {
	var content []byte
	for _, w := range append([]write{{data: f.synced}}, f.writes...) {
		if w.truncate || w.offset == onlyCached {
			content, w.offset = nil, 0
		}
		content = append(content, make([]byte, max(w.offset+len(w.data)-len(content), 0))...)
		copy(content[w.offset:], w.data)
	}
	return string(content)
}

// stateOf numbers files by name, so that equal disks are equal states.
func stateOf(contents map[string]string) state {
	s := state{files: map[fileID]file{}, synced: map[string]fileID{}}
	for i, name := range slices.Sorted(maps.Keys(contents)) {
		s.synced[name], s.files[fileID(i)] = fileID(i), file{synced: contents[name]}
	}
	return s
}

// names returns the directory as reads see it.
func (s state) names() map[string]fileID {
	names := maps.Clone(s.synced)
	for _, c := range s.changes {
		delete(names, c.from)
		if c.to != "" {
			names[c.to] = c.id
		}
	}
	return names
}

func (s state) contents() map[string]string {
	contents := map[string]string{}
	for name, id := range s.names() {
		contents[name] = s.files[id].content()
	}
	return contents
}

func (s state) used() (bytes int) {
	for _, content := range s.contents() {
		bytes += len(content)
	}
	return bytes
}

func (s state) newFile() (id fileID) {
	for _, taken := s.files[id]; taken; _, taken = s.files[id] {
		id++
	}
	s.files[id] = file{}
	return id
}

func (s state) addWrite(id fileID, w write) {
	s.files[id] = file{s.files[id].synced, append(s.files[id].writes, w)}
}

// syncChanges makes the changes to the directory safe, and drops any file that is left with no name.
func (s *state) syncChanges() {
	s.synced, s.changes = s.names(), nil
	named := map[fileID]file{}
	for _, id := range s.synced {
		named[id] = s.files[id]
	}
	s.files = named
}

// longestShown is the size up to which traces show the content of a file.
const longestShown = 32

func (s state) String() string {
	names := s.names()
	var parts []string
	for _, name := range slices.Sorted(maps.Keys(names)) {
		f := s.files[names[name]]
		part := fmt.Sprintf("%s: %d B", name, len(f.content()))
		if content := f.content(); len(content) <= longestShown {
			part = fmt.Sprintf("%s: %q", name, content)
		}
		if len(f.writes) > 0 {
			part += " unsynced"
		}
		parts = append(parts, part)
	}
	if len(parts) == 0 {
		parts = []string{"no files"}
	}
	if len(s.changes) > 0 {
		parts = append(parts, "directory unsynced")
	}
	return strings.Join(parts, ", ")
}
