package poll

// This file does the operations of a descriptor that is in memory.

import (
	"ravel/hook"
	"ravel/memio"
	"syscall"
	"time"
)

// RavelInit makes a descriptor stand for a socket or pipe in memory.
func (fd *FD) RavelInit(f *memio.File, isFile bool) {
	fd.Memory, fd.Sysfd, fd.isFile = f, hook.MemoryDescriptor, isFile
	fd.IsStream, fd.ZeroReadIsEOF = true, true
}

// RavelError returns the error that this package has for one of package memio.
func (fd *FD) RavelError(err syscall.Errno) error {
	switch err {
	case 0:
		return nil
	case memio.ErrClosed:
		return errClosing(fd.isFile)
	case memio.ErrTimeout:
		return ErrDeadlineExceeded
	}
	return err
}

func (fd *FD) ravelRead(p []byte) (int, error) {
	n, err := fd.Memory.Read(p)
	if len(p) == 0 {
		return 0, fd.RavelError(err)
	}
	return n, fd.eofError(n, fd.RavelError(err))
}

func (fd *FD) ravelWrite(p []byte) (int, error) {
	n, err := fd.Memory.Write(p)
	return n, fd.RavelError(err)
}

func (fd *FD) ravelWritev(buffers *[][]byte) (int64, error) {
	var joined []byte
	for _, b := range *buffers {
		joined = append(joined, b...)
	}
	n, err := fd.ravelWrite(joined)
	consume(buffers, int64(n))
	return int64(n), err
}

// ravelClose keeps its reference for ever, as there is no real descriptor to destroy.
func (fd *FD) ravelClose() error {
	err := fd.Memory.Close()
	fd.fdmu.increfAndClose()
	return fd.RavelError(err)
}

func (fd *FD) ravelSetDeadline(t time.Time, mode int) error {
	return fd.RavelError(fd.Memory.SetDeadline(t, mode != 'w', mode != 'r'))
}

// ravelSetOption accepts every option. Only the sizes of buffers have an effect.
func (fd *FD) ravelSetOption(level, name, value int) error {
	if level == syscall.SOL_SOCKET && (name == syscall.SO_SNDBUF || name == syscall.SO_RCVBUF) {
		return fd.RavelError(fd.Memory.SetBuffer(name == syscall.SO_SNDBUF, value))
	}
	return fd.RawControl(func(uintptr) {})
}

func (fd *FD) ravelStat(s *syscall.Stat_t) error {
	return fd.RawControl(func(uintptr) { *s = syscall.Stat_t{Mode: syscall.S_IFIFO | 0o600, Nlink: 1} })
}
