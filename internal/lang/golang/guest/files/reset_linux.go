package files

import (
	"errors"
	"syscall"
	"unsafe"
)

// This file goes back to the baseline after a run.

func (l *layer) reset() bool {
	b, run := l.baseline, l.run
	l.run = effects{}
	if b.broken || run.irreversible || run.calledC && b.usedByC {
		return false
	}
	for _, m := range b.memory {
		if unsafe.String(&m.at[0], len(m.at)) != m.content {
			copy(m.at, m.content)
		}
	}
	for _, m := range b.mappings {
		run.changed = run.changed || m.writesToFile()
	}
	if !run.used && !run.changed {
		return true
	}
	syscall.Umask(b.umask)
	ok := l.resetDescriptors(run.replaced) && (!run.changed || l.resetTree() == nil)
	for _, m := range l.mappings {
		if !m.inherited {
			_, _, _ = syscall.Syscall(syscall.SYS_MUNMAP, m.from, m.to-m.from, 0) // it cannot fail for a whole mapping
		}
	}
	moved := l.workingFolder != b.workingFolder || l.workingIsGone
	l.state = b.clone()
	if realPath, _ := l.locate(l.workingFolder); moved {
		return ok && syscall.Chdir(orRoot(realPath)) == nil
	}
	return ok
}

func (l *layer) resetDescriptors(replaced bool) bool {
	b := l.baseline
	for fd, d := range l.descriptors {
		if _, inherited := b.spares[fd]; inherited {
			continue
		}
		if d.fromC {
			return false // C code may still use it
		}
		closeFile(fd)
	}
	for fd, s := range b.spares {
		if replaced && syscall.Dup3(s.fd, fd, 0) != nil {
			return false
		}
		if b.descriptors[fd].kind == syscall.S_IFREG && s.offset >= 0 {
			if _, err := syscall.Seek(fd, s.offset, 0); err != nil {
				return false
			}
		}
	}
	return true
}

func (l *layer) resetTree() error {
	b := l.baseline
	if err := l.removeNew(l.temporary); err != nil {
		return err
	}
	if len(l.merged) > 0 {
		if err := l.removeNew(l.copies); err != nil {
			return err
		}
	}
	for number, node := range l.inodes {
		if _, old := b.inodes[number]; !old && !node.isFolder {
			_ = syscall.Unlink(l.keptPath(number)) // if it stays, it only takes space
		}
	}
	for number, content := range b.content {
		if content.changed {
			content.changed = content.mapped
			err := unnoticed(l.keptPath(number), func(*syscall.Stat_t) error { return copyContent(l.savedPath(number), l.keptPath(number)) })
			if err != nil {
				return err
			}
		}
	}
	for i := range b.files {
		if err := l.putBack(&b.files[i]); err != nil {
			return err
		}
	}
	for i := len(b.files) - 1; i >= 0; i-- { // a folder may be closed only after its entries are done
		if err := b.files[i].restoreAttributes(); err != nil {
			return err
		}
	}
	return nil
}

// removeNew removes whatever is not in its place in the baseline, and leaves the other folders open to changes.
func (l *layer) removeNew(realPath string) error {
	var stat syscall.Stat_t
	if err := syscall.Lstat(realPath, &stat); err != nil {
		return err
	}
	i, isOld := l.baseline.byPath[realPath]
	if isOld {
		old := &l.baseline.files[i].stat
		isOld = old.Ino == stat.Ino && old.Mode&syscall.S_IFMT == stat.Mode&syscall.S_IFMT
	}
	if stat.Mode&syscall.S_IFMT != syscall.S_IFDIR {
		if isOld {
			return nil
		}
		return syscall.Unlink(realPath)
	}
	if stat.Mode&syscall.S_IRWXU != syscall.S_IRWXU {
		_ = syscall.Chmod(realPath, stat.Mode|syscall.S_IRWXU) // if this fails, so does the listing
	}
	entries, err := list(realPath)
	for _, name := range entries.names() {
		if err == nil {
			err = l.removeNew(realPath + "/" + name)
		}
	}
	if err != nil || isOld {
		return err
	}
	return syscall.Rmdir(realPath)
}

// putBack gives a file of the baseline its name again. That cannot be done for a folder.
func (l *layer) putBack(file *savedFile) error {
	var stat syscall.Stat_t
	err := syscall.Lstat(file.realPath, &stat)
	if errors.Is(err, syscall.ENOENT) && file.stat.Mode&syscall.S_IFMT != syscall.S_IFDIR {
		return syscall.Link(l.keptPath(file.stat.Ino), file.realPath)
	}
	return err
}

func (f *savedFile) restoreAttributes() error {
	var stat syscall.Stat_t
	err := syscall.Lstat(f.realPath, &stat)
	if err == nil && (stat.Uid != f.stat.Uid || stat.Gid != f.stat.Gid) {
		err = syscall.Lchown(f.realPath, int(f.stat.Uid), int(f.stat.Gid))
	}
	if err == nil && stat.Mode != f.stat.Mode {
		err = syscall.Chmod(f.realPath, f.stat.Mode)
	}
	if err == nil && (stat.Atim != f.stat.Atim || stat.Mtim != f.stat.Mtim) {
		err = setTimes(f.realPath, f.stat.Atim, f.stat.Mtim)
	}
	return err
}
