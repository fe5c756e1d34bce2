package files

import (
	"syscall"
	"unsafe"
)

// What package syscall lacks. The numbers are the same on amd64 and arm64.
const (
	workingFolder = -100 // AT_FDCWD

	atNoFollow  = 0x100
	atRemoveDir = 0x200
	atFollow    = 0x400
	atEmptyPath = 0x1000

	openPath      = 0x200000 // O_PATH
	openTemporary = 0x400000 // the bit that O_TMPFILE adds to O_DIRECTORY

	renameExchange = 2

	mayRead    = 4
	mayWrite   = 2
	mayExecute = 1

	timeNow  = 1<<30 - 1 // UTIME_NOW
	timeOmit = 1<<30 - 2

	sysPidfdSendSignal = 424
	sysIOUringSetup    = 425
	sysOpenTree        = 428
	sysMoveMount       = 429
	sysFsopen          = 430
	sysFspick          = 433
	sysClone3          = 435
	sysCloseRange      = 436
	sysOpenat2         = 437
	sysFaccessat2      = 439
	sysMountSetattr    = 442
	sysFchmodat2       = 452
	sysSetxattrat      = 463
	sysGetxattrat      = 464
	sysListxattrat     = 465
	sysRemovexattrat   = 466
	sysFileSetattr     = 469

	lastSystemCall = sysFileSetattr // of those that this package knows
)

// closeFile closes a descriptor of the layer's own, with which nothing can be lost.
func closeFile(fd int) { _ = syscall.Close(fd) }

func decimal(n uint64) string {
	var digits [20]byte
	for i := len(digits) - 1; ; i-- {
		digits[i] = '0' + byte(n%10)
		if n /= 10; n == 0 {
			return string(digits[i:])
		}
	}
}

func descriptorPath(fd int) string { return "/proc/self/fd/" + decimal(uint64(fd)) }

func readLink(path string) (string, error) {
	for size := 256; ; size *= 4 {
		target := make([]byte, size)
		n, err := syscall.Readlink(path, target)
		if n < size {
			return string(target[:max(n, 0)]), err
		}
	}
}

func errorOf(errno syscall.Errno) error {
	if errno == 0 {
		return nil
	}
	return errno
}

func control(fd, command, argument int) (int, error) {
	result, _, errno := syscall.Syscall(syscall.SYS_FCNTL, uintptr(fd), uintptr(command), uintptr(argument))
	return int(result), errorOf(errno)
}

// setTimes sets the times of a file, or of a symbolic link itself.
func setTimes(path string, accessed, modified syscall.Timespec) error {
	name, times, at := append([]byte(path), 0), [2]syscall.Timespec{accessed, modified}, workingFolder
	_, _, errno := syscall.Syscall6(syscall.SYS_UTIMENSAT,
		uintptr(at), uintptr(unsafe.Pointer(&name[0])), uintptr(unsafe.Pointer(&times)), atNoFollow, 0, 0)
	return errorOf(errno)
}

// A listing is a row of the records that getdents64 gives.
type listing []byte

// cut returns the first record, its name, and the rest.
func (s listing) cut() (record listing, name string, rest listing) {
	const lengthAt, nameAt = 16, 19
	length := int(s[lengthAt]) | int(s[lengthAt+1])<<8
	end := nameAt
	for s[end] != 0 {
		end++
	}
	return s[:length], string(s[nameAt:end]), s[length:]
}

// names returns all the names but "." and "..".
func (s listing) names() []string {
	_, _, names := syscall.ParseDirent(s, -1, nil)
	return names
}

// listRest reads an open folder to its end.
func listRest(fd int) (all listing, err error) {
	const room = 1024
	for {
		if cap(all)-len(all) < room/2 {
			all = append(make(listing, 0, 2*len(all)+room), all...)
		}
		n, err := syscall.ReadDirent(fd, all[len(all):cap(all)])
		if n <= 0 {
			return all, err
		}
		all = all[:len(all)+n]
	}
}

func list(folder string) (listing, error) {
	fd, err := syscall.Open(orRoot(folder), syscall.O_RDONLY|syscall.O_DIRECTORY|syscall.O_CLOEXEC, 0)
	if err != nil {
		return nil, err
	}
	defer closeFile(fd)
	return listRest(fd)
}
