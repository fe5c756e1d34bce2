// Services runs the small service that $SCRIPT names, and prints what their own code has seen.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"strings"
	"sync"
	"sync/atomic"
)

var programs = map[string]func(){
	"order": order, "cancel": cancel, "close": closeServer, "shutdown": shutdown, "flush": flush, "upload": upload, "raw": raw,
}

func main() {
	if program := programs[os.Getenv("SCRIPT")]; program != nil {
		program()
	} else {
		interpret(os.Getenv("SCRIPT"))
	}
}

type service struct {
	*http.Server
	address string
}

func serve(handler http.HandlerFunc) *service {
	listener, _ := net.Listen("tcp", "127.0.0.1:0")
	s := &service{&http.Server{Handler: handler}, listener.Addr().String()}
	go s.Serve(listener)
	return s
}

// call returns the body of the answer, or "error".
func (s *service) call(ctx context.Context, path string, body io.Reader) string {
	request, _ := http.NewRequestWithContext(ctx, http.MethodPost, "http://"+s.address+path, body)
	response, err := (&http.Transport{}).RoundTrip(request)
	if err != nil {
		return "error"
	}
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	if err != nil {
		return "error"
	}
	return string(text)
}

func together(parts ...func()) {
	var group sync.WaitGroup
	for _, part := range parts {
		group.Go(part)
	}
	group.Wait()
}

// Which request reaches its handler first, and which answer comes back first.
func order() {
	var arrived, returned atomic.Int32
	s := serve(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, arrived.Add(1)) })
	var seen [2]string
	client := func(i int) func() {
		return func() { seen[i] = fmt.Sprint(s.call(context.Background(), "/", nil), returned.Add(1)) }
	}
	together(client(0), client(1))
	fmt.Println(seen)
}

// Whether the handler runs, whether it sees the cancellation, and whether the client does.
func cancel() {
	var handler atomic.Value
	s := serve(func(w http.ResponseWriter, r *http.Request) {
		handler.Store(fmt.Sprint(r.Context().Err()))
		io.WriteString(w, "ok")
	})
	ctx, cancel := context.WithCancel(context.Background())
	var answer string
	together(func() { answer = s.call(ctx, "/", nil) }, cancel)
	fmt.Println(answer, handler.Load())
}

func stop(how func(*service) error) {
	var handled atomic.Bool
	s := serve(func(w http.ResponseWriter, _ *http.Request) {
		handled.Store(true)
		io.WriteString(w, "ok")
	})
	var answer string
	var handledBefore bool
	together(func() { answer = s.call(context.Background(), "/", nil) }, func() { how(s); handledBefore = handled.Load() })
	fmt.Println(answer, handledBefore, handled.Load())
}

func closeServer() { stop((*service).Close) }
func shutdown()    { stop(func(s *service) error { return s.Shutdown(context.Background()) }) }

// How far the handler has come when the client has the first part, and how much one Read gets.
func flush() {
	var parts atomic.Int32
	s := serve(func(w http.ResponseWriter, _ *http.Request) {
		for range 2 {
			parts.Add(1)
			io.WriteString(w, "x")
			w.(http.Flusher).Flush()
		}
	})
	response, _ := http.Get("http://" + s.address)
	n, _ := response.Body.Read(make([]byte, 2))
	fmt.Println(n, parts.Load())
}

// A body that is written while it is sent, and may be broken off.
func upload() {
	s := serve(func(w http.ResponseWriter, r *http.Request) {
		text, err := io.ReadAll(r.Body)
		fmt.Fprint(w, string(text), err)
	})
	r, w := io.Pipe()
	var answer string
	together(
		func() { answer = s.call(context.Background(), "/", r) },
		func() { io.WriteString(w, "a"); w.Close() },
		func() { w.CloseWithError(errors.New("broken off")) },
	)
	fmt.Println(answer)
}

// A client of the user's own, which hangs up.
func raw() {
	seen := make(chan error, 1)
	s := serve(func(_ http.ResponseWriter, r *http.Request) { seen <- r.Context().Err() })
	conn, _ := net.Dial("tcp", s.address)
	io.WriteString(conn, "GET / HTTP/1.1\r\nHost: x\r\n\r\n")
	var line strings.Builder
	together(func() { io.CopyN(&line, conn, 4) }, func() { conn.Close() })
	fmt.Println(line.String(), <-seen)
}
