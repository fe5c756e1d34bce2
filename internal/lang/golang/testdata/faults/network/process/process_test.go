// Package process has pairs of tests with signals, pipes and data races around sockets.
package process

import (
	"context"
	"fmt"
	"io"
	"net"
	"os"
	"os/signal"
	"syscall"
	"testing"
	"time"
)

// The signal can come before the service asks for it, and then ends the process.
func terminate(t *testing.T, waitUntilReady bool) {
	ready, done := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(done)
		ctx, stop := signal.NotifyContext(context.Background(), syscall.SIGTERM)
		defer stop()
		close(ready)
		<-ctx.Done()
	}()
	if waitUntilReady {
		<-ready
	}
	self, _ := os.FindProcess(os.Getpid())
	if err := self.Signal(syscall.SIGTERM); err != nil {
		t.Fatal(err)
	}
	<-done
}

func TestBuggyEarlySignal(t *testing.T) { terminate(t, false) }
func TestFixedEarlySignal(t *testing.T) { terminate(t, true) }

// Package signal drops a signal for which a channel has no room.
func reload(room int) {
	signals := make(chan os.Signal, room)
	signal.Notify(signals, syscall.SIGHUP)
	defer signal.Stop(signals)
	syscall.Kill(syscall.Getpid(), syscall.SIGHUP)
	<-signals
}

func TestBuggyLostSignal(*testing.T) { reload(0) }
func TestFixedLostSignal(*testing.T) { reload(1) }

func TestFixedIgnoredSignal(t *testing.T) {
	if signal.Ignored(syscall.SIGINT) {
		t.Fatal("it is still ignored from the last run")
	}
	signal.Ignore(syscall.SIGINT)
	syscall.Kill(syscall.Getpid(), syscall.SIGINT)
	syscall.Kill(syscall.Getpid(), syscall.SIGUSR1)
}

// Libraries add colours if their output is a character device. Under go test it is a pipe.
func TestFixedOutputIsNoTerminal(t *testing.T) {
	if info, err := os.Stdout.Stat(); err != nil || info.Mode()&os.ModeCharDevice != 0 {
		t.Error(info, err)
	}
}

// Output that is captured must be read while it is written, or the pipe fills up.
func capture(t *testing.T, readMeanwhile bool) {
	r, w, _ := os.Pipe()
	defer r.Close()
	stdout := os.Stdout
	os.Stdout = w
	defer func() { os.Stdout = stdout }()
	output := make(chan []byte, 1)
	read := func() {
		all, _ := io.ReadAll(r)
		output <- all
	}
	if readMeanwhile {
		go read()
	}
	fmt.Printf("%70000s", "")
	if w.Close(); !readMeanwhile {
		read()
	}
	if n := len(<-output); n != 70000 {
		t.Errorf("got %d bytes", n)
	}
}

func TestBuggyCapture(t *testing.T) { capture(t, false) }
func TestFixedCapture(t *testing.T) { capture(t, true) }

// For Go's race detector, bytes that arrive order two goroutines. A connection or a close does not.
func publish(t *testing.T, tell func(net.Conn)) {
	listener, _ := net.Listen("tcp", "127.0.0.1:0")
	defer listener.Close()
	var shared int
	go func() {
		shared = 1
		conn, _ := net.Dial("tcp", listener.Addr().String())
		tell(conn)
		conn.Close()
	}()
	conn, _ := listener.Accept()
	defer conn.Close()
	conn.SetDeadline(time.Now().Add(time.Minute))
	conn.Read(make([]byte, 1))
	if shared != 1 {
		t.Error("not published")
	}
}

func TestBuggyRace(t *testing.T) { publish(t, func(net.Conn) {}) }
func TestFixedRace(t *testing.T) { publish(t, func(c net.Conn) { c.Write([]byte{1}) }) }

// A Read fills its buffer, which nobody else may touch meanwhile.
func TestBuggySharedBuffer(*testing.T) {
	r, w, _ := os.Pipe()
	buffer, done := make([]byte, 1), make(chan struct{})
	w.Write([]byte{1})
	go func() { r.Read(buffer); close(done) }()
	buffer[0] = 2
	<-done
}
