// Package websocket has a chat room, whose greeting can miss a member that is joining.
package websocket

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	"github.com/gorilla/websocket"
)

type room struct {
	fixed   bool
	mutex   sync.Mutex
	members []*websocket.Conn
}

func (m *room) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if m.fixed {
		m.mutex.Lock()
	}
	conn, err := new(websocket.Upgrader).Upgrade(w, r, nil)
	if err != nil {
		panic(err)
	}
	defer conn.Close()
	if !m.fixed {
		m.mutex.Lock()
	}
	m.members = append(m.members, conn)
	m.mutex.Unlock()
	for {
		kind, message, err := conn.ReadMessage()
		if err != nil {
			return
		}
		m.mutex.Lock()
		for _, member := range m.members {
			member.WriteMessage(kind, message)
		}
		m.mutex.Unlock()
	}
}

func chat(t *testing.T, fixed bool) {
	server := httptest.NewServer(&room{fixed: fixed})
	defer server.Close()
	join := func() *websocket.Conn {
		conn, _, err := websocket.DefaultDialer.Dial("ws"+strings.TrimPrefix(server.URL, "http"), nil)
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { conn.Close() })
		return conn
	}
	first, second := join(), join()
	first.WriteMessage(websocket.TextMessage, []byte("hello"))
	if _, message, err := second.ReadMessage(); string(message) != "hello" {
		t.Error(message, err)
	}
}

func TestBuggy(t *testing.T) { chat(t, false) }
func TestFixed(t *testing.T) { chat(t, true) }
