// Package conformance runs the tests that x/net has for any net.Conn.
package conformance

import (
	"net"
	"path/filepath"
	"testing"

	"golang.org/x/net/nettest"
)

func pair(network, address string) (client, server net.Conn, stop func(), err error) {
	listener, err := net.Listen(network, address)
	if err != nil {
		return nil, nil, nil, err
	}
	defer listener.Close()
	if client, err = net.Dial(network, listener.Addr().String()); err != nil {
		return nil, nil, nil, err
	}
	server, err = listener.Accept()
	return client, server, func() { client.Close(); server.Close() }, err
}

func TestTCP(t *testing.T) {
	nettest.TestConn(t, func() (net.Conn, net.Conn, func(), error) { return pair("tcp", "localhost:0") })
}

func TestUnix(t *testing.T) {
	path := filepath.Join(t.TempDir(), "s")
	nettest.TestConn(t, func() (net.Conn, net.Conn, func(), error) { return pair("unix", path) })
}
