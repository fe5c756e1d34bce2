package steps

import (
	"io"
	"os"
	"strconv"
	"sync"
	"syscall"
	"testing"
)

func twice(f func(i int)) {
	var wg sync.WaitGroup
	for i := range 2 {
		wg.Go(func() { f(i) })
	}
	wg.Wait()
}

// The other's seek can come between a seek and its read.
func TestSeekThenRead(t *testing.T) {
	os.WriteFile("records", []byte("01"), 0o600)
	f, _ := os.Open("records")
	twice(func(i int) {
		var b [1]byte
		f.Seek(int64(i), io.SeekStart)
		if f.Read(b[:]); int(b[0]-'0') != i {
			t.Errorf("record %d is %q", i, b)
		}
	})
}

func TestEnvironment(t *testing.T) {
	var first [2]bool
	twice(func(i int) {
		if first[i] = os.Getenv("CLAIMED") == ""; first[i] {
			os.Setenv("CLAIMED", "yes")
		}
	})
	if first[0] && first[1] {
		t.Fatal("both were first")
	}
}

func TestDirectCalls(t *testing.T) {
	twice(func(int) {
		if syscall.Access("marker", 0) != nil {
			if err := syscall.Mkdir("marker", 0o700); err != nil {
				t.Error(err)
			}
		}
	})
}

func lock(name string) *os.File {
	f, _ := os.OpenFile(name, os.O_CREATE|os.O_RDWR, 0o600)
	syscall.Flock(int(f.Fd()), syscall.LOCK_EX)
	return f
}

func TestLocksInTwoOrders(t *testing.T) {
	twice(func(i int) {
		defer lock(strconv.Itoa(i)).Close()
		defer lock(strconv.Itoa(1 - i)).Close()
	})
}

func TestLockedCounter(t *testing.T) {
	twice(func(int) {
		f := lock("counter")
		defer f.Close()
		info, _ := f.Stat()
		f.Truncate(info.Size() + 1)
	})
	if info, _ := os.Stat("counter"); info.Size() != 2 {
		t.Error("lost update")
	}
}

// Reads of different open files commute. If they did not, there would be too many orders for a proof.
func TestReadersOfTheirOwn(t *testing.T) {
	twice(func(int) {
		f, _ := os.Open("more_test.go")
		defer f.Close()
		for range 30 {
			f.Read(make([]byte, 1))
		}
	})
}
