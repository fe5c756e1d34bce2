// Package sockets has one table of behaviours, which must pass both with real loopback sockets and under ravel.
package sockets

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"
)

// A script notes what each call gives.
type script struct {
	*testing.T
	network string
	notes   []string
}

var varying = regexp.MustCompile(`:\d+|/\S*/s\b`)

func (s *script) note(values ...any) {
	s.notes = append(s.notes, varying.ReplaceAllString(strings.TrimSpace(fmt.Sprintln(values...)), ""))
}

// cause notes an error without its addresses.
func (s *script) cause(err error) {
	if op, ok := errors.AsType[*net.OpError](err); ok {
		s.note(op.Op+":", op.Err)
	} else {
		s.note(err)
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func (s *script) listen() net.Listener {
	address := "127.0.0.1:0"
	if s.network == "unix" {
		folder := must(os.MkdirTemp("", ""))
		s.Cleanup(func() { os.RemoveAll(folder) })
		address = filepath.Join(folder, "s")
	}
	return s.listenOn(s.network, address)
}

func (s *script) listenOn(network, address string) net.Listener {
	l := must(net.Listen(network, address))
	s.Cleanup(func() { l.Close() })
	return l
}

type conn interface {
	net.Conn
	syscall.Conn
	CloseRead() error
	CloseWrite() error
	SetWriteBuffer(int) error
}

func (s *script) keep(c net.Conn, err error) conn {
	must(c, err)
	s.Cleanup(func() { c.Close() })
	return c.(conn)
}

func (s *script) dial(l net.Listener) conn { return s.keep(net.Dial(s.network, l.Addr().String())) }

func (s *script) pair() (client, server conn) {
	l := s.listen()
	return s.dial(l), s.keep(l.Accept())
}

func (s *script) pipe() (r, w *os.File) {
	r, w, err := os.Pipe()
	must(r, err)
	s.Cleanup(func() { r.Close(); w.Close() })
	return r, w
}

func (s *script) read(r io.Reader, size int) {
	b := make([]byte, size)
	if n, err := r.Read(b); err != nil {
		s.cause(err)
	} else {
		s.note(fmt.Sprintf("%q", b[:n]))
	}
}

func (s *script) write(w io.Writer, text string) {
	if n, err := io.WriteString(w, text); err != nil {
		s.cause(err)
	} else {
		s.note(n)
	}
}

// settle lets what was sent arrive. Linux delivers on loopback before the call returns, so this is only a margin.
func settle() { time.Sleep(5 * time.Millisecond) }

// meanwhile runs wait, and interrupts it. The result is the same if the interruption comes first.
func meanwhile(wait, interrupt func()) {
	var group sync.WaitGroup
	group.Go(func() { settle(); interrupt() })
	wait()
	group.Wait()
}

const (
	closed  = "use of closed network connection"
	reset   = "read: read: connection reset by peer"
	broken  = "write: write: broken pipe"
	refused = "dial: connect: connection refused"
)

// The results are for each kind of socket, and a behaviour is not tried on one that has none.
var behaviours = []struct {
	name      string
	run       func(*script)
	tcp, unix string
}{
	{"types and addresses", func(s *script) {
		l := s.listen()
		client, server := s.dial(l), s.keep(l.Accept())
		s.note(fmt.Sprintf("%T %T %T", l, client, client.LocalAddr()), client.LocalAddr().Network())
		s.note(client.RemoteAddr().String() == l.Addr().String(), server.LocalAddr().String() == l.Addr().String())
		s.note(client.LocalAddr(), client.LocalAddr().String() == server.RemoteAddr().String())
	}, "*net.TCPListener *net.TCPConn *net.TCPAddr tcp | true true | 127.0.0.1 true", "*net.UnixListener *net.UnixConn *net.UnixAddr unix | true true | @ true"},
	{"writes join and reads split", func(s *script) {
		client, server := s.pair()
		s.write(client, "ab")
		s.write(client, "cde")
		settle()
		s.read(server, 4)
		s.read(server, 0)
		s.read(server, 4)
		s.write(client, "")
	}, `2 | 3 | "abcd" | "" | "e" | 0`, "same"},
	{"bytes come before the end", func(s *script) {
		client, server := s.pair()
		s.write(client, "a")
		client.Close()
		s.read(server, 4)
		s.read(server, 4)
		s.read(server, 4)
	}, `1 | "a" | EOF | EOF`, "same"},
	{"use after Close", func(s *script) {
		client, _ := s.pair()
		s.note(client.Close())
		s.cause(client.Close())
		s.read(client, 1)
		s.read(client, 0)
		s.write(client, "a")
		s.cause(client.CloseWrite())
		s.note(errors.Is(client.SetDeadline(time.Time{}), net.ErrClosed), errors.Is(client.SetWriteBuffer(1), net.ErrClosed))
	}, "<nil> | close: " + closed + " | read: " + closed + " | read: " + closed + " | write: " + closed + " | close: " + closed + " | true true", "same"},
	{"Close ends a Read", func(s *script) {
		client, _ := s.pair()
		meanwhile(func() { s.read(client, 1) }, func() { client.Close() })
	}, "read: " + closed, "same"},
	{"Close ends an Accept", func(s *script) {
		l := s.listen()
		meanwhile(func() { _, err := l.Accept(); s.cause(err) }, func() { l.Close() })
		s.cause(l.Close())
	}, "accept: " + closed + " | close: " + closed, "same"},
	{"writing to a closed peer", func(s *script) {
		client, server := s.pair()
		server.Close()
		settle()
		s.write(client, "a")
		settle()
		s.write(client, "b")
		s.read(client, 1)
	}, "1 | " + broken + " | EOF", broken + " | " + broken + " | EOF"},
	{"unread bytes reset a reader", func(s *script) {
		client, server := s.pair()
		s.write(client, "a")
		s.write(server, "b")
		settle()
		server.Close()
		settle()
		s.read(client, 1)
		s.read(client, 1)
		s.read(client, 1)
		s.write(client, "c")
	}, `1 | 1 | "b" | ` + reset + " | EOF | " + broken, "same"},
	{"unread bytes reset a writer", func(s *script) {
		client, server := s.pair()
		s.write(client, "a")
		settle()
		server.Close()
		settle()
		s.write(client, "b")
		s.write(client, "c")
		s.read(client, 1)
	}, "1 | write: write: connection reset by peer | " + broken + " | EOF", "1 | " + broken + " | " + broken + " | " + reset},
	{"a reset after the end", func(s *script) {
		client, server := s.pair()
		s.write(client, "a")
		server.CloseWrite()
		settle()
		server.Close()
		settle()
		s.read(client, 1)
		s.write(client, "b")
	}, "1 | EOF | " + broken, "1 | " + reset + " | " + broken},
	{"no linger", func(s *script) {
		client, server := s.pair()
		server.(*net.TCPConn).SetLinger(0)
		server.Close()
		s.read(client, 1)
	}, reset, ""},
	{"CloseWrite", func(s *script) {
		client, server := s.pair()
		s.note(client.CloseWrite())
		s.read(server, 1)
		s.write(server, "a")
		s.read(client, 1)
		s.write(client, "b")
	}, `<nil> | EOF | 1 | "a" | ` + broken, "same"},
	{"CloseRead", func(s *script) {
		client, server := s.pair()
		s.note(client.CloseRead())
		s.read(client, 1)
		s.write(server, "a")
		s.write(client, "b")
	}, "<nil> | EOF | 1 | 1", "<nil> | EOF | " + broken + " | 1"},
	{"a deadline passes and is lifted", func(s *script) {
		client, server := s.pair()
		start := time.Now()
		client.SetReadDeadline(start.Add(10 * time.Millisecond))
		_, err := client.Read(make([]byte, 1))
		s.note(errors.Is(err, os.ErrDeadlineExceeded), err.(net.Error).Timeout(), time.Since(start) >= 10*time.Millisecond)
		s.write(server, "a")
		settle()
		s.read(client, 1)
		s.write(client, "b")
		client.SetReadDeadline(time.Time{})
		s.read(client, 1)
	}, `true true true | 1 | read: i/o timeout | 1 | "a"`, "same"},
	{"a deadline in the past ends a Read", func(s *script) {
		client, _ := s.pair()
		meanwhile(func() { s.read(client, 1) }, func() { client.SetDeadline(time.Unix(1, 0)) })
		s.write(client, "a")
	}, "read: i/o timeout | write: i/o timeout", "same"},
	{"a deadline is put off", func(s *script) {
		client, server := s.pair()
		client.SetReadDeadline(time.Now().Add(time.Millisecond))
		client.SetReadDeadline(time.Now().Add(time.Hour))
		meanwhile(func() { s.read(client, 1) }, func() { io.WriteString(server, "a") })
	}, `"a"`, "same"},
	{"a deadline on Accept", func(s *script) {
		l := s.listen()
		l.(interface{ SetDeadline(time.Time) error }).SetDeadline(time.Now().Add(time.Millisecond))
		_, err := l.Accept()
		s.cause(err)
	}, "accept: i/o timeout", "same"},
	{"a full buffer", func(s *script) {
		client, server := s.pair()
		client.SetWriteBuffer(4096)
		client.SetWriteDeadline(time.Now().Add(300 * time.Millisecond))
		n, err := client.Write(make([]byte, 2<<20))
		s.cause(err)
		client.Close()
		s.note(n > 0, len(must(io.ReadAll(server))) == n)
	}, "write: i/o timeout | true true", "same"},
	{"a hundred kilobytes fit", func(s *script) {
		client, _ := s.pair()
		s.write(client, strings.Repeat("a", 100_000))
	}, "100000", "same"},
	{"large writes do not mix", func(s *script) {
		client, server := s.pair()
		client.SetWriteBuffer(64 << 10)
		const size = 300_000
		var group sync.WaitGroup
		for _, letter := range []string{"a", "b"} {
			group.Go(func() { io.WriteString(client, strings.Repeat(letter, size)) })
		}
		got := make([]byte, 2*size)
		io.ReadFull(server, got)
		group.Wait()
		s.note(bytes.Count(got[:size], got[:1]))
	}, "300000", "same"},
	{"a closed listener", func(s *script) {
		l := s.listen()
		waiting := s.dial(l)
		settle()
		l.Close()
		s.read(waiting, 1)
		_, err := net.Dial(s.network, l.Addr().String())
		s.cause(err)
	}, reset + " | " + refused, reset + " | dial: connect: no such file or directory"},
	{"an address in use", func(s *script) {
		l := s.listen()
		_, err := net.Listen(s.network, l.Addr().String())
		s.cause(err)
		s.note(errors.Is(err, syscall.EADDRINUSE))
		l.Close()
		s.dial(s.listenOn(s.network, l.Addr().String()))
	}, "listen: bind: address already in use | true", "same"},
	{"a socket file that is left", func(s *script) {
		l := s.listen()
		l.(*net.UnixListener).SetUnlinkOnClose(false)
		l.Close()
		_, err := net.Dial("unix", l.Addr().String())
		s.cause(err)
		_, err = net.Listen("unix", l.Addr().String())
		s.cause(err)
	}, "", refused + " | listen: bind: address already in use"},
	{"connections are accepted in order", func(s *script) {
		l := s.listen()
		s.write(s.dial(l), "a")
		s.write(s.dial(l), "b")
		s.read(s.keep(l.Accept()), 1)
		s.read(s.keep(l.Accept()), 1)
	}, `1 | 1 | "a" | "b"`, "same"},
	{"every address", func(s *script) {
		l := s.listenOn("tcp4", ":0")
		_, port, _ := net.SplitHostPort(l.Addr().String())
		s.note(l.Addr(), port != "0")
		for _, host := range []string{"localhost", "127.0.0.1", ""} {
			s.note(s.keep(net.Dial("tcp", host+":"+port)).RemoteAddr(), s.keep(l.Accept()).RemoteAddr())
		}
		_, err := net.Listen("tcp", "127.0.0.1:"+port)
		s.cause(err)
	}, "0.0.0.0 true" + strings.Repeat(" | 127.0.0.1 127.0.0.1", 3) + " | listen: bind: address already in use", ""},
	{"a cancelled dial", func(s *script) {
		ctx, cancel := context.WithCancel(context.Background())
		cancel()
		_, err := new(net.Dialer).DialContext(ctx, s.network, s.listen().Addr().String())
		s.note(errors.Is(err, context.Canceled))
	}, "true", "same"},
	{"options", func(s *script) {
		dialer := net.Dialer{Control: func(network, _ string, c syscall.RawConn) error {
			return c.Control(func(fd uintptr) {
				s.note(network, syscall.SetsockoptInt(int(fd), syscall.SOL_SOCKET, syscall.SO_KEEPALIVE, 1))
			})
		}}
		c := s.keep(dialer.Dial("tcp", s.listen().Addr().String())).(*net.TCPConn)
		s.note(c.SetNoDelay(false), c.SetKeepAlive(true), c.SetKeepAlivePeriod(time.Minute), c.SetReadBuffer(1<<16))
	}, "tcp4 <nil> | <nil> <nil> <nil> <nil>", ""},
	{"raw reads", func(s *script) {
		client, server := s.pair()
		b := make([]byte, 4)
		must(client.SyscallConn()).Read(func(fd uintptr) bool {
			n, err := syscall.Read(int(fd), b)
			if s.note(n, err); err != nil {
				io.WriteString(server, "ab")
				settle()
			}
			return err == nil
		})
	}, "-1 resource temporarily unavailable | 2 <nil>", "same"},
	{"copies", func(s *script) {
		first, middle := s.pair()
		onward, last := s.pair()
		s.note((&net.Buffers{[]byte("ab"), nil, []byte("c")}).WriteTo(first))
		first.Close()
		s.note(io.Copy(onward, middle))
		s.note(io.CopyN(onward, must(os.Open("sockets_test.go")), 2))
		onward.Close()
		s.note(string(must(io.ReadAll(last))))
	}, "3 <nil> | 3 <nil> | 2 <nil> | abc//", "same"},
	{"a pipe", func(s *script) {
		r, w := s.pipe()
		s.write(w, "abc")
		s.read(r, 2)
		s.write(r, "a")
		s.read(w, 1)
		s.note(must(r.Stat()).Mode().Type())
		w.Close()
		s.read(r, 2)
		s.read(r, 2)
		s.write(w, "a")
		s.note(w.Close())
	}, `3 | "ab" | write |0: bad file descriptor | read |1: bad file descriptor | p--------- | "c" | EOF | ` +
		"write |1: file already closed | close |1: file already closed", ""},
	{"a full pipe", func(s *script) {
		r, w := s.pipe()
		w.SetWriteDeadline(time.Now().Add(300 * time.Millisecond))
		s.note(w.Write(make([]byte, 100_000)))
		w.SetWriteDeadline(time.Time{})
		meanwhile(func() { s.write(w, "a") }, func() { r.Close() })
	}, "65536 write |1: i/o timeout | write |1: broken pipe", ""},
}

func TestBehaviours(t *testing.T) {
	for _, b := range behaviours {
		if b.unix == "same" {
			b.unix = b.tcp
		}
		for _, kind := range [][2]string{{"tcp", b.tcp}, {"unix", b.unix}} {
			if kind[1] == "" {
				continue
			}
			t.Run(b.name+" "+kind[0], func(t *testing.T) {
				s := &script{T: t, network: kind[0]}
				b.run(s)
				if got := strings.Join(s.notes, " | "); got != kind[1] {
					t.Errorf("%s:\n got %s\nwant %s", t.Name(), got, kind[1])
				}
			})
		}
	}
}
