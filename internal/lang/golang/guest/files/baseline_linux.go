package files

import (
	"errors"
	"slices"
	"syscall"
)

// A baseline is the files as initialisation has left them.
type baseline struct {
	state
	umask   int
	files   []savedFile    // the private ones, each folder before its entries
	byPath  map[string]int // places in files, by real path
	content map[uint64]*savedContent
	spares  map[int]spare // by the descriptor that each can take the place of
	memory  []savedMemory

	usedByC bool // C code has a file open, and may remember what is in it
	broken  bool // something could not be recorded
}

type savedFile struct {
	realPath string
	stat     syscall.Stat_t
}

// savedContent says what has become of a private file. Its content is saved when a run first changes it.
type savedContent struct {
	saved, changed bool
	mapped         bool // it can change with no system call
}

// A spare is a second descriptor for a file that is open in the baseline.
type spare struct {
	fd     int
	offset int64
}

type savedMemory struct {
	at      []byte
	content string
}

// maxSavedMemory is how much mapped memory is compared after each run. With more, a new process is quicker.
const maxSavedMemory = 64 << 20

func (b *baseline) has(number uint64) bool {
	return b != nil && slices.ContainsFunc(b.files, func(f savedFile) bool { return f.stat.Ino == number })
}

func (l *layer) freeze() {
	b := &baseline{byPath: map[string]int{}, content: map[uint64]*savedContent{}, spares: map[int]spare{}}
	l.baseline = b
	b.umask = syscall.Umask(0)
	syscall.Umask(b.umask)
	err := l.saveTree(l.temporary)
	if err == nil && len(l.merged) > 0 {
		err = l.saveTree(l.copies)
	}
	for number, node := range l.inodes {
		if err == nil && !node.isFolder && b.content[number] == nil {
			err = l.saveTree(l.keptPath(number)) // it has no name now, but may be open, or an original's other name may lead to it
		}
	}
	if err == nil {
		err = l.saveDescriptors()
	}
	b.broken = err != nil || !l.saveMappings()
	b.state, l.run = l.clone(), effects{}
}

func (l *layer) saveTree(realPath string) error {
	b, file := l.baseline, savedFile{realPath: realPath}
	if err := syscall.Lstat(realPath, &file.stat); err != nil {
		return err
	}
	l.stampIfUnseen(realPath, &file.stat)
	b.byPath[realPath], b.files = len(b.files), append(b.files, file)
	number := file.stat.Ino
	if file.stat.Mode&syscall.S_IFMT != syscall.S_IFDIR {
		b.content[number] = new(savedContent)
		if _, known := l.inodes[number]; known {
			return nil
		}
		return l.remember(realPath, number, inode{identity: identityOf(&file.stat), user: file.stat.Uid, group: file.stat.Gid})
	}
	return unnoticed(realPath, func(*syscall.Stat_t) error {
		entries, err := list(realPath)
		for _, name := range entries.names() {
			if err == nil {
				err = l.saveTree(realPath + "/" + name)
			}
		}
		return err
	})
}

func (l *layer) saveDescriptors() error {
	const outOfTheWay = 100 // so that the program's own descriptors get the usual numbers
	b := l.baseline
	inherited := []int{0, 1, 2}
	for fd, d := range l.descriptors {
		b.usedByC = b.usedByC || d.fromC
		if fd > 2 {
			inherited = append(inherited, fd)
		}
	}
	for _, fd := range inherited {
		other, err := control(fd, syscall.F_DUPFD_CLOEXEC, outOfTheWay)
		if errors.Is(err, syscall.EBADF) {
			continue
		} else if err != nil {
			return err
		}
		offset, _ := syscall.Seek(fd, 0, 1) // only those of regular files are used
		b.spares[fd] = spare{other, offset}
	}
	return nil
}

func (l *layer) saveMappings() bool {
	b, size := l.baseline, 0
	for i := range l.mappings {
		m := &l.mappings[i]
		m.inherited = true
		switch {
		case m.protection&syscall.PROT_WRITE == 0:
		case m.flags&syscall.MAP_ANON != 0:
			if size += len(m.memory()); size > maxSavedMemory {
				return false
			}
			b.memory = append(b.memory, savedMemory{m.memory(), string(m.memory())})
		case m.writesToFile() && b.content[m.file.number] != nil && l.willChangeContent(m.file.number) == nil:
			b.content[m.file.number].mapped = true
		default:
			return false
		}
	}
	return true
}

// willChangeContent is called before each change to the content of a private file.
func (l *layer) willChangeContent(number uint64) error {
	l.run.changed = true
	if l.baseline == nil {
		return nil
	}
	content := l.baseline.content[number]
	if content == nil {
		for _, d := range l.baseline.descriptors {
			l.run.irreversible = l.run.irreversible || d.private && d.file.number == number // it is open, but has no name
		}
		return nil
	}
	content.changed = true
	if content.saved {
		return nil
	}
	err := unnoticed(l.keptPath(number), func(*syscall.Stat_t) error { return copyContent(l.keptPath(number), l.savedPath(number)) })
	if err != nil {
		return Refusal("changes a file from its initialisation that ravel cannot save (" + err.Error() + ")")
	}
	content.saved = true
	return nil
}

func (l *layer) savedPath(number uint64) string { return l.keptPath(number) + ".saved" }
