package refused

import (
	"net"
	"os"
	"os/exec"
	"os/signal"
	"runtime"
	"testing"
)

func TestSocket(*testing.T) { net.Listen("tcp", "127.0.0.1:0") }

func TestSubprocess(*testing.T) { exec.Command(os.Args[0]).Run() }

func TestSignal(*testing.T) { signal.Notify(make(chan os.Signal, 1), os.Interrupt) }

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
