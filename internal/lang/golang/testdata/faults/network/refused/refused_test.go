// Package refused has tests that need something outside the program, and some that only seem to.
package refused

import (
	"net"
	"testing"
)

func dial(t *testing.T, network, address string) {
	conn, err := net.Dial(network, address)
	if err != nil {
		t.Fatal(err)
	}
	conn.Close()
}

func TestAddress(t *testing.T)    { dial(t, "tcp", "192.0.2.1:80") }
func TestHost(t *testing.T)       { dial(t, "tcp", "example.com:80") }
func TestServer(t *testing.T)     { dial(t, "tcp", "localhost:5432") }
func TestUnixServer(t *testing.T) { dial(t, "unix", "missing.sock") }

func TestFixedNobodyListens(t *testing.T) {
	for _, address := range []string{"localhost:5432", "host.invalid:80"} {
		if _, err := net.Dial("tcp", address); err == nil {
			t.Error(address, "answers")
		}
	}
}

func TestBuggyDialsTooEarly(t *testing.T) {
	go func() {
		listener, _ := net.Listen("tcp", ":8080")
		defer listener.Close()
		listener.Accept()
	}()
	dial(t, "tcp", "localhost:8080")
}
