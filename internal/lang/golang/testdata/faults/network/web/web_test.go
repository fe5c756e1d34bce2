// Package web has pairs of tests of HTTP services.
package web

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

// tickets gives each request a number. Unless it is fixed, it lets go of its lock between reading and writing.
type tickets struct {
	fixed bool
	mutex sync.Mutex
	last  int
}

func (s *tickets) ServeHTTP(w http.ResponseWriter, _ *http.Request) {
	s.mutex.Lock()
	next := s.last + 1
	if !s.fixed {
		s.mutex.Unlock()
		s.mutex.Lock()
	}
	s.last = next
	s.mutex.Unlock()
	fmt.Fprint(w, next)
}

func get(ctx context.Context, client *http.Client, url string) (string, error) {
	request, _ := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	response, err := client.Do(request)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	return string(body), err
}

func takeTwo(t *testing.T, server *httptest.Server) {
	defer server.Close()
	var got [2]string
	var group sync.WaitGroup
	for i := range got {
		group.Go(func() {
			var err error
			if got[i], err = get(context.Background(), server.Client(), server.URL); err != nil {
				t.Error(err)
			}
		})
	}
	if group.Wait(); got[0] == got[1] {
		t.Errorf("both got ticket %s", got[0])
	}
}

func TestBuggyTLS(t *testing.T) { takeTwo(t, httptest.NewTLSServer(&tickets{})) }
func TestFixedTLS(t *testing.T) { takeTwo(t, httptest.NewTLSServer(&tickets{fixed: true})) }

func overHTTP2(t *testing.T, handler http.Handler) *httptest.Server {
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.ProtoMajor != 2 {
			t.Error("got", r.Proto)
		}
		handler.ServeHTTP(w, r)
	}))
	server.EnableHTTP2 = true
	server.StartTLS()
	return server
}

func TestBuggyHTTP2(t *testing.T) { takeTwo(t, overHTTP2(t, &tickets{})) }
func TestFixedHTTP2(t *testing.T) { takeTwo(t, overHTTP2(t, &tickets{fixed: true})) }

// A handler with no lock has no step either.
func unlocked() http.Handler {
	var last int
	return http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { last++; fmt.Fprint(w, last) })
}

func TestBuggyRace(t *testing.T)          { takeTwo(t, httptest.NewServer(unlocked())) }
func TestBuggyRaceOverHTTP2(t *testing.T) { takeTwo(t, overHTTP2(t, unlocked())) }

func behindProxy(t *testing.T, handler http.Handler) *httptest.Server {
	backend := httptest.NewServer(handler)
	t.Cleanup(backend.Close)
	target, _ := url.Parse(backend.URL)
	return httptest.NewServer(httputil.NewSingleHostReverseProxy(target))
}

func TestBuggyProxy(t *testing.T) { takeTwo(t, behindProxy(t, &tickets{})) }
func TestFixedProxy(t *testing.T) { takeTwo(t, behindProxy(t, &tickets{fixed: true})) }

// The server is never closed, and the client keeps its connection. Neither is the test's leak.
func TestFixedKeepAlive(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { fmt.Fprint(w, r.RemoteAddr) }))
	first, _ := get(t.Context(), http.DefaultClient, server.URL)
	second, err := get(t.Context(), http.DefaultClient, server.URL)
	if err != nil || !strings.HasPrefix(first, "127.0.0.1:") || first != second {
		t.Error(first, second, err)
	}
}

// A handler that waits for ever is the test's leak.
func hangUp(t *testing.T, watchClient bool) {
	started := make(chan struct{})
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		var gone <-chan struct{}
		if watchClient {
			gone = r.Context().Done()
		}
		close(started)
		<-gone
	}))
	ctx, cancel := context.WithCancel(context.Background())
	go func() { <-started; cancel() }()
	if _, err := get(ctx, server.Client(), server.URL); !errors.Is(err, context.Canceled) && !watchClient {
		t.Error(err)
	}
}

func TestBuggyHangUp(t *testing.T) { hangUp(t, false) }
func TestFixedHangUp(t *testing.T) { hangUp(t, true) }

// The server hears of a cancellation some time after the client has returned.
func cancelled(t *testing.T, wait bool) {
	started, returned := make(chan struct{}), make(chan struct{})
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		close(started)
		if <-returned; wait {
			<-r.Context().Done()
		}
		if r.Context().Err() == nil {
			t.Error("the request goes on")
		}
	}))
	defer server.Close()
	ctx, cancel := context.WithCancel(context.Background())
	go func() { <-started; cancel() }()
	get(ctx, server.Client(), server.URL)
	close(returned)
}

func TestBuggyCancellation(t *testing.T) { cancelled(t, false) }
func TestFixedCancellation(t *testing.T) { cancelled(t, true) }

// Serve returns as soon as Shutdown begins, while handlers still run.
func shutDown(t *testing.T, waitForShutdown bool) {
	var storeClosed atomic.Bool
	started := make(chan struct{})
	server := &http.Server{Handler: http.HandlerFunc(func(http.ResponseWriter, *http.Request) {
		if close(started); storeClosed.Load() {
			t.Error("the handler uses a closed store")
		}
	})}
	listener, _ := net.Listen("tcp", "127.0.0.1:0")
	var group sync.WaitGroup
	group.Go(func() {
		if _, err := get(context.Background(), http.DefaultClient, "http://"+listener.Addr().String()); err != nil {
			t.Error(err)
		}
	})
	stopped := make(chan error, 1)
	group.Go(func() { <-started; stopped <- server.Shutdown(context.Background()) })
	if server.Serve(listener); waitForShutdown {
		<-stopped
	}
	storeClosed.Store(true)
	group.Wait()
}

func TestBuggyShutdown(t *testing.T) { shutDown(t, false) }
func TestFixedShutdown(t *testing.T) { shutDown(t, true) }

// When the client gives up first, nobody takes the worker's result.
func timeOut(t *testing.T, room int) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		result := make(chan string, room)
		go func() { result <- "done" }()
		select {
		case text := <-result:
			io.WriteString(w, text)
		case <-r.Context().Done():
		}
	}))
	defer server.Close()
	client := &http.Client{Timeout: 100 * time.Millisecond}
	get(context.Background(), client, server.URL)
}

func TestBuggyTimeout(t *testing.T) { timeOut(t, 0) }
func TestFixedTimeout(t *testing.T) { timeOut(t, 1) }
