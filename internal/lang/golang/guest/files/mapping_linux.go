package files

import (
	"syscall"
	"unsafe"
)

// This file keeps track of the memory that a program maps for itself.

// A mapping is a stretch of pages.
type mapping struct {
	from, to          uintptr
	protection, flags uintptr
	file              identity // the real one, unless the mapping is anonymous
	offset            uintptr
	inherited         bool // it is part of the baseline
}

func (m *mapping) memory() []byte {
	return unsafe.Slice(*(**byte)(unsafe.Pointer(&m.from)), m.to-m.from)
}

func (m *mapping) writesToFile() bool {
	return m.flags&syscall.MAP_ANON == 0 && m.flags&syscall.MAP_SHARED != 0 && m.protection&syscall.PROT_WRITE != 0
}

func endOf(address, length uintptr) uintptr {
	page := uintptr(syscall.Getpagesize())
	return (address + length + page - 1) &^ (page - 1)
}

func (l *layer) addMapping(c *Call) (uintptr, error) {
	m := mapping{protection: c.args[2], flags: c.args[3], offset: c.args[5]}
	if d, known := l.descriptors[c.integer(4)]; known && m.flags&syscall.MAP_ANON == 0 {
		m.file = d.file
		if d.private && m.writesToFile() {
			if err := l.willChangeContent(d.file.number); err != nil {
				return 0, err
			}
		}
	}
	address, err := c.run()
	if err == nil {
		m.from, m.to = address, endOf(address, c.args[1])
		l.cutOut(m.from, m.to)
		l.mappings = append(l.mappings, m)
	}
	return address, err
}

// changeMapping does munmap, mremap and mprotect.
func (l *layer) changeMapping(c *Call) (uintptr, error) {
	result, err := c.run()
	if err != nil {
		return 0, err
	}
	for _, m := range l.cutOut(c.args[0], endOf(c.args[0], c.args[1])) {
		switch c.number {
		case syscall.SYS_MUNMAP:
			continue
		case syscall.SYS_MREMAP:
			m.from, m.to = result, endOf(result, c.args[2])
		case syscall.SYS_MPROTECT:
			m.protection = c.args[2]
		}
		l.mappings = append(l.mappings, m)
	}
	return result, nil
}

// cutOut takes some pages out of the mappings, and returns them.
func (l *layer) cutOut(from, to uintptr) (cut []mapping) {
	var left []mapping
	part := func(list []mapping, m mapping, from, to uintptr) []mapping {
		if from, to = max(from, m.from), min(to, m.to); from >= to {
			return list
		}
		m.from, m.to, m.offset = from, to, m.offset+from-m.from
		return append(list, m)
	}
	for _, m := range l.mappings {
		left = part(part(left, m, m.from, from), m, to, m.to)
		cut = part(cut, m, from, to)
	}
	for _, m := range cut {
		l.run.irreversible = l.run.irreversible || m.inherited
	}
	l.mappings = left
	return cut
}

// remap makes the shared mappings of an original show its copy. Private ones need not see changes.
func (l *layer) remap(original identity, realPath string, copied *syscall.Stat_t) error {
	for i := range l.mappings {
		m := &l.mappings[i]
		if m.file != original || m.flags&syscall.MAP_SHARED == 0 {
			continue
		}
		if err := l.fill(copied.Ino); err != nil {
			return err
		}
		fd, err := syscall.Open(realPath, syscall.O_RDONLY|syscall.O_NOATIME|syscall.O_CLOEXEC, 0)
		if err != nil {
			return err
		}
		_, _, errno := syscall.Syscall6(syscall.SYS_MMAP, m.from, m.to-m.from, m.protection, m.flags|syscall.MAP_FIXED, uintptr(fd), m.offset)
		if closeFile(fd); errno != 0 {
			return errno
		}
		m.file = identityOf(copied)
		l.run.irreversible = l.run.irreversible || m.inherited
	}
	return nil
}
