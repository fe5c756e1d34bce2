// Package standard has pairs of tests that share an object or a registry of the standard library.
package standard

import (
	"bytes"
	"encoding/gob"
	"go/token"
	"html/template"
	"image"
	"io"
	"log"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"runtime/pprof"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
)

// twice runs a function in two goroutines, under a lock if it is to be safe.
func twice(safe bool, f func(name string)) {
	var mu sync.Mutex
	var wg sync.WaitGroup
	for _, name := range []string{"one", "two"} {
		wg.Go(func() {
			if safe {
				mu.Lock()
				defer mu.Unlock()
			}
			f(name)
		})
	}
	wg.Wait()
}

func logWithPrefix(t *testing.T, safe bool) {
	var out bytes.Buffer
	logger := log.New(&out, "", 0)
	twice(safe, func(name string) {
		logger.SetPrefix(name + ":")
		logger.Print(name)
	})
	if got := out.String(); !strings.Contains(got, "one:one") || !strings.Contains(got, "two:two") {
		t.Error(got)
	}
}

func TestBuggyPrefix(t *testing.T) { logWithPrefix(t, false) }
func TestFixedPrefix(t *testing.T) { logWithPrefix(t, true) }

func debugForAWhile(t *testing.T, safe bool) {
	var level slog.LevelVar
	twice(safe, func(string) {
		old := level.Level()
		level.Set(slog.LevelDebug)
		level.Set(old)
	})
	if level.Level() != slog.LevelInfo {
		t.Error("it stays at", level.Level())
	}
}

func TestBuggyLevel(t *testing.T) { debugForAWhile(t, false) }
func TestFixedLevel(t *testing.T) { debugForAWhile(t, true) }

func registerOnce(safe bool) {
	mux := http.NewServeMux()
	twice(safe, func(string) {
		if _, pattern := mux.Handler(httptest.NewRequest("GET", "/health", nil)); pattern == "" {
			mux.Handle("/health", http.NotFoundHandler())
		}
	})
}

func TestBuggyRoute(*testing.T) { registerOnce(false) }
func TestFixedRoute(*testing.T) { registerOnce(true) }

func parseOnce(t *testing.T, safe bool) {
	set := template.Must(template.New("base").Parse(""))
	var parses atomic.Int32
	twice(safe, func(string) {
		if set.Lookup("page") == nil {
			parses.Add(1)
			template.Must(set.Parse(`{{define "page"}}hello{{end}}`))
		}
	})
	if parses.Load() != 1 {
		t.Error("parsed twice")
	}
}

func TestBuggyTemplate(t *testing.T) { parseOnce(t, false) }
func TestFixedTemplate(t *testing.T) { parseOnce(t, true) }

func sendPairs(t *testing.T, safe bool) {
	var stream bytes.Buffer
	encoder := gob.NewEncoder(&stream)
	twice(safe, func(name string) {
		encoder.Encode(name)
		encoder.Encode(name)
	})
	var header, body string
	decoder := gob.NewDecoder(&stream)
	decoder.Decode(&header)
	decoder.Decode(&body)
	if header != body {
		t.Error(header, body)
	}
}

func TestBuggyEncoder(t *testing.T) { sendPairs(t, false) }
func TestFixedEncoder(t *testing.T) { sendPairs(t, true) }

func addFiles(safe bool) {
	files := token.NewFileSet()
	twice(safe, func(name string) { files.AddFile(name, files.Base(), 10) })
}

func TestBuggyFileSet(*testing.T) { addFiles(false) }
func TestFixedFileSet(*testing.T) { addFiles(true) }

type event struct{ Name string }

func encodeEvent(t *testing.T, waits bool) {
	registered := make(chan struct{})
	go func() {
		gob.Register(event{})
		close(registered)
	}()
	if waits {
		<-registered
	}
	if err := gob.NewEncoder(io.Discard).Encode([]any{event{"start"}}); err != nil {
		t.Error(err)
	}
}

func TestBuggyRegisteredType(t *testing.T) { encodeEvent(t, false) }
func TestFixedRegisteredType(t *testing.T) { encodeEvent(t, true) }

// Each run must find the registries as the first did.
func TestFixedRegistries(t *testing.T) {
	if _, _, err := image.DecodeConfig(strings.NewReader("ours")); err != image.ErrFormat {
		t.Error(err)
	}
	image.RegisterFormat("ours", "ours", nil, func(io.Reader) (image.Config, error) { return image.Config{}, nil })
	pprof.NewProfile("ours")
	http.Handle("/ours", http.NotFoundHandler())
	twice(true, func(string) {})
}
