package primitives

import (
	"io"
	"net"
	"testing"
)

func greet(conn net.Conn) { conn.Write([]byte("hi")) }
func hear(conn net.Conn)  { io.ReadFull(conn, make([]byte, 2)) }

// A net.Pipe has no buffer, so both ends cannot speak first.
func TestBuggyNetPipe(t *testing.T) {
	client, server := net.Pipe()
	together(func() { greet(client); hear(client) }, func() { greet(server); hear(server) })
}

func TestFixedNetPipe(t *testing.T) {
	client, server := net.Pipe()
	together(func() { greet(client); hear(client) }, func() { hear(server); greet(server) })
}

// A reader that stops early must close its end, or the writer waits for ever.
func readHeader() *io.PipeReader {
	r, w := io.Pipe()
	go func() {
		defer w.Close()
		io.WriteString(w, "header body")
	}()
	io.ReadFull(r, make([]byte, len("header")))
	return r
}

func TestBuggyIOPipe(t *testing.T) { readHeader() }
func TestFixedIOPipe(t *testing.T) { readHeader().Close() }
