package process

import (
	"bytes"
	"os"
)

// keptBytes is how much of the end of a process's standard error is kept. A report of a race or a crash fits.
const keptBytes = 1 << 20

// marker is sent through the pipe to learn when all that was written before it has been read.
const marker = "\x00the end of what ravel asks for\x00"

// A tail is a pipe for standard error that keeps only the end, so that a program may write for ever.
type tail struct {
	writer *os.File
	taken  chan string
}

func newTail() (*tail, error) {
	reader, writer, err := os.Pipe()
	t := &tail{writer, make(chan string, 1)}
	go t.read(reader)
	return t, err
}

func (t *tail) read(reader *os.File) {
	defer close(t.taken)
	defer reader.Close()
	var kept []byte
	for chunk := make([]byte, 16<<10); ; {
		n, err := reader.Read(chunk)
		if err != nil {
			return
		}
		searched := max(len(kept)-len(marker), 0)
		kept = append(kept, chunk[:n]...)
		if at := bytes.Index(kept[searched:], []byte(marker)); at >= 0 {
			t.taken <- string(kept[:searched+at])
			kept = kept[searched+at+len(marker):]
		} else if len(kept) > 2*keptBytes {
			kept = kept[:copy(kept, kept[len(kept)-keptBytes:])]
		}
	}
}

// take returns the end of what was written since the last call.
func (t *tail) take() string {
	if _, err := t.writer.WriteString(marker); err != nil {
		return ""
	}
	return <-t.taken
}

func (t *tail) close() { _ = t.writer.Close() }
