package refused

import (
	"net"
	"os"
	"os/exec"
	"runtime"
	"syscall"
	"testing"
)

func TestSocket(*testing.T) { net.ListenPacket("udp", "127.0.0.1:0") }

func TestSubprocess(*testing.T) { exec.Command(os.Args[0]).Run() }

func TestSignal(*testing.T) { syscall.Kill(os.Getppid(), 0) }

func TestEndless(*testing.T) {
	for {
	}
}

func TestSkip(t *testing.T) { t.Skip() }

func TestTable(t *testing.T) { t.Run("one", func(*testing.T) {}) }

func TestHeap(t *testing.T) {
	runtime.ReadMemStats(new(runtime.MemStats))
	t.Error("too many allocations")
}
