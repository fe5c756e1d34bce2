package outfile

import (
	"io"
	"sync/atomic"
	"time"
)

// A Stopwatch tells another goroutine for how long a call has been waiting, as a
// write to a pipe does when nobody reads.
type Stopwatch struct{ since atomic.Pointer[time.Time] }

// Waited returns how long the call in progress has taken, or 0 if there is none.
func (s *Stopwatch) Waited() time.Duration {
	if since := s.since.Load(); since != nil {
		return time.Since(*since)
	}
	return 0
}

func (s *Stopwatch) start() { s.since.Store(new(time.Now())) }
func (s *Stopwatch) stop()  { s.since.Store(nil) }

// Timing returns a writer whose writes the stopwatch times.
func (s *Stopwatch) Timing(w io.Writer) io.Writer { return timedWriter{w, s} }

type timedWriter struct {
	w     io.Writer
	watch *Stopwatch
}

func (t timedWriter) Write(p []byte) (int, error) {
	t.watch.start()
	defer t.watch.stop()
	return t.w.Write(p)
}
