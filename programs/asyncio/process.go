package asyncio

import (
	"bufio"
	"bytes"
	"embed"
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"runtime"
	"strings"
	"time"

	"github.com/ravel/ravel/internal/text"
)

//go:embed bootstrap.py
var bootstrap string

//go:embed driver/*.py
var driver embed.FS

// A process is one Python interpreter with the driver in it.
type process struct {
	command  *exec.Cmd
	file     string // the user's
	patience time.Duration
	requests *json.Encoder
	replies  *bufio.Reader
	pipes    []io.Closer
	stderr   lastWords
	ended    chan struct{}
}

func startProcess(python string, o *opening) (*process, error) {
	p := &process{
		command:  exec.Command(python, "-B", "-c", bootstrap),
		file:     o.Path,
		patience: time.Duration(o.Patience * float64(time.Second)),
		ended:    make(chan struct{}),
	}
	// Strings must hash alike in every process, and assert statements must count.
	p.command.Env = append(os.Environ(), "PYTHONHASHSEED=0", "PYTHONOPTIMIZE=", "PYTHONINSPECT=", "PYTHONUTF8=1")
	p.command.Stderr, p.command.SysProcAttr, p.command.WaitDelay = &p.stderr, detached(), time.Second
	stdin, err := p.command.StdinPipe()
	if err != nil {
		return nil, err
	}
	// Wait would close a StdoutPipe before the driver's last reply is read.
	stdout, childStdout, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer childStdout.Close()
	p.command.Stdout, p.pipes = childStdout, []io.Closer{stdin, stdout}
	p.requests, p.replies = json.NewEncoder(stdin), bufio.NewReaderSize(stdout, 1<<16)
	started := make(chan error)
	go p.supervise(started)
	if err := <-started; err != nil {
		stdout.Close()
		return nil, fmt.Errorf("cannot start Python: %w", err)
	}
	return p, nil
}

// supervise keeps its thread, as Linux kills the child when the thread that started it ends.
func (p *process) supervise(started chan<- error) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	defer close(p.ended)
	err := p.command.Start()
	started <- err
	if err == nil {
		_ = p.command.Wait() // ProcessState tells how it ended
	}
}

// open sends the driver's modules to the bootstrap, and then the first request.
func (p *process) open(o *opening) (*reply, error) {
	files, _ := fs.Glob(driver, "driver/*.py") // neither this nor ReadFile can fail
	sources := map[string]string{}
	for _, file := range files {
		source, _ := driver.ReadFile(file)
		sources[strings.TrimSuffix(path.Base(file), ".py")] = string(source)
	}
	// Large packages are slow to import, but what is not Python may never answer.
	limit := 6 * p.patience
	deadline := time.AfterFunc(limit, p.kill)
	p.send(sources)
	p.send(request{Open: o})
	r, err := p.receive()
	if !deadline.Stop() {
		return nil, fmt.Errorf("%s: %s has not imported it after %v", p.file, p.command.Path, limit)
	}
	return r, err
}

func (p *process) send(message any) {
	_ = p.requests.Encode(message) // if the process has ended, reading tells why
}

func (p *process) receive() (*reply, error) {
	line, err := p.replies.ReadBytes('\n')
	if err != nil {
		return nil, p.obituary()
	}
	var r reply
	if json.Unmarshal(line, &r) != nil {
		return nil, fmt.Errorf("%s does not answer as Python would: %s", p.command.Path, text.Clip(string(line), 80))
	}
	return &r, r.err()
}

// obituary says how a process ended that should not have.
func (p *process) obituary() error {
	select {
	case <-p.ended:
	case <-time.After(time.Second):
		p.kill()
	}
	// The driver reports a step that does not end, unless native code keeps it from running.
	if bytes.Contains(p.stderr.tail, []byte("Timeout (")) {
		return fmt.Errorf("%s: a step ran for %v in native code without reaching a scheduling point", p.file, p.patience)
	}
	return fmt.Errorf("%s: %s ended unexpectedly (%v)%s", p.file, p.command.Path, p.command.ProcessState, p.stderr.suffix())
}

func (p *process) kill() {
	_ = p.command.Process.Kill() // it may have ended already
	for _, pipe := range p.pipes {
		pipe.Close()
	}
	<-p.ended
}

// lastWords keeps the end of what is written to it.
type lastWords struct{ tail []byte }

func (w *lastWords) Write(b []byte) (int, error) {
	const keep = 1 << 16
	w.tail = append(w.tail, b...)
	w.tail = w.tail[max(0, len(w.tail)-keep):]
	return len(b), nil
}

// suffix returns the last line, as the end of a message.
func (w *lastWords) suffix() string {
	words := strings.TrimSpace(string(w.tail))
	if words == "" {
		return ""
	}
	return ": " + text.Clip(words[strings.LastIndexByte(words, '\n')+1:], 200)
}
