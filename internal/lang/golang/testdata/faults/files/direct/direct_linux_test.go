// Package direct uses files without package os.
package direct

import (
	"os"
	"testing"

	"golang.org/x/sys/unix"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestMappedWrite(t *testing.T) {
	fd, err := unix.Open("data.txt", unix.O_RDWR, 0)
	check(t, err)
	check(t, unix.Flock(fd, unix.LOCK_EX|unix.LOCK_NB))
	memory, err := unix.Mmap(fd, 0, 8, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_SHARED)
	check(t, err)
	memory[0]--
	if content, _ := os.ReadFile("data.txt"); string(content) != "nriginal\n" {
		t.Errorf("%q", content)
	}
}

func TestExchange(t *testing.T) {
	var before, after unix.Statx_t
	check(t, unix.Statx(unix.AT_FDCWD, "data.txt", 0, unix.STATX_BASIC_STATS, &before))
	check(t, unix.Renameat2(unix.AT_FDCWD, "data.txt", unix.AT_FDCWD, "../restore", unix.RENAME_EXCHANGE))
	check(t, unix.Statx(unix.AT_FDCWD, "../restore", 0, unix.STATX_BASIC_STATS, &after))
	check(t, unix.Access("data.txt/config.txt", unix.R_OK))
	if before.Ino != after.Ino || before.Nlink != after.Nlink || before.Mtime != after.Mtime || before.Dev_minor != after.Dev_minor {
		t.Errorf("%+v became %+v", before, after)
	}
}

func TestDescriptorOfAnOriginal(t *testing.T) {
	fd, err := unix.Open("data.txt", unix.O_RDONLY, 0)
	check(t, err)
	check(t, unix.Fchmod(fd, 0o700))
	check(t, unix.Futimes(fd, make([]unix.Timeval, 2)))
	if info, _ := os.Stat("data.txt"); info.Mode() != 0o700 || info.ModTime().Unix() != 0 {
		t.Error(info.Mode(), info.ModTime())
	}
}

// An argument on the stack must stay good when the call makes the stack grow.
func TestAtEveryDepthOfStack(t *testing.T) {
	var descend func(depth int)
	descend = func(depth int) {
		var room [2048]byte
		var stat unix.Stat_t
		if check(t, unix.Stat("data.txt", &stat)); stat.Size != 9 {
			t.Fatalf("at depth %d the size is %d", depth, stat.Size)
		}
		if depth < 150 {
			descend(depth + 1 + int(room[depth]))
		}
	}
	descend(0)
}

func TestPlacesThatKeepNothing(t *testing.T) {
	check(t, os.WriteFile(os.DevNull, []byte("x"), 0))
	if err := os.Mkdir("/proc/missing", 0o700); !os.IsNotExist(err) {
		t.Error(err)
	}
}
