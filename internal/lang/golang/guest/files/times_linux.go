package files

import (
	"syscall"
	"unsafe"
)

// This file gives files the times of the program's clock. After each change, the time
// that the kernel has set is replaced.

func (l *layer) now() syscall.Timespec { return syscall.NsecToTimespec(l.Now()) }

// shifted returns the time that the program sees for an original's.
func (l *layer) shifted(t syscall.Timespec) syscall.Timespec {
	const year2000 = 946684800 // earlier times stand for none, as in archives and package stores
	if t.Sec < year2000 {
		return t
	}
	return syscall.NsecToTimespec(t.Nano() + l.Shift)
}

func (l *layer) stampNew(realPath string) error {
	if l.Now == nil {
		return nil
	}
	return setTimes(realPath, l.now(), l.now())
}

// stampFolderOf notes that the entries of a folder have changed.
func (l *layer) stampFolderOf(e *entry) {
	if folder, _ := split(e.realPath); l.Now != nil && e.path != l.temporary {
		_ = setTimes(folder, syscall.Timespec{Nsec: timeOmit}, l.now()) // if this fails, disguise still hides the real time
	}
}

// stampOpen notes that an open file was written to, or made.
func (l *layer) stampOpen(fd int, isNew bool) {
	if l.Now == nil {
		return
	}
	times := [2]syscall.Timespec{{Nsec: timeOmit}, l.now()}
	if isNew {
		times[0] = times[1]
	}
	_, _, _ = syscall.Syscall6(syscall.SYS_UTIMENSAT, uintptr(fd), 0, uintptr(unsafe.Pointer(&times)), 0, 0, 0) // as above
}

// hasUnseenWrite reports whether the kernel was the last to set a private file's time. That
// is so after a write that did not come to the layer: one by C code, or to a mapping.
func hasUnseenWrite(stat *syscall.Stat_t) bool { return stat.Mtim == stat.Ctim }

// stampIfUnseen must come before any other change to a private file, after which such a write could not be told.
func (l *layer) stampIfUnseen(realPath string, stat *syscall.Stat_t) {
	if l.Now != nil && stat.Mode&syscall.S_IFMT == syscall.S_IFREG && hasUnseenWrite(stat) {
		stat.Mtim = l.now()
		_ = syscall.UtimesNano(realPath, []syscall.Timespec{stat.Atim, stat.Mtim}) // at worst the real time shows
	}
}

// useClock replaces each "now" among the times of utimensat.
func (l *layer) useClock(c *Call) {
	if l.Now == nil {
		return
	}
	times := [2]syscall.Timespec{{Nsec: timeNow}, {Nsec: timeNow}}
	if given := (*[2]syscall.Timespec)(c.pointer(2)); given != nil {
		times = *given
	}
	for i := range times {
		if times[i].Nsec == timeNow {
			times[i] = l.now()
		}
	}
	c.setTimes(times)
}
