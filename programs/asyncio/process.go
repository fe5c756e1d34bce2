package asyncio

import (
	"bufio"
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
	p.requests, p.replies = json.NewEncoder(stdin), bufio.NewReader(stdout)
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
	const importSteps = 6 // large packages are slow to import
	return p.exchange(importSteps, "the file", sources, request{Open: o})
}

// exchange sends messages that make the driver run the given number of steps, and
// reads its reply. After an error the process is gone.
//
// The driver itself reports a step that does not end, with the line. It cannot
// while native code holds the interpreter's lock, so there is a later deadline here.
func (p *process) exchange(steps int, who string, messages ...any) (*reply, error) {
	deadline := time.AfterFunc(time.Duration(steps)*p.patience+2*time.Second, p.kill)
	for _, message := range messages {
		_ = p.requests.Encode(message) // if the process has ended, reading tells why
	}
	line, err := p.replies.ReadBytes('\n')
	if !deadline.Stop() {
		return nil, fmt.Errorf("%s: %s ran for %v without reaching a scheduling point", p.file, who, p.patience)
	}
	var r reply
	if err != nil {
		err = p.obituary()
	} else if json.Unmarshal(line, &r) != nil {
		err = fmt.Errorf("%s does not answer as Python would: %s", p.command.Path, text.Clip(string(line), 80))
	} else if err = r.err(); err == nil {
		return &r, nil
	}
	p.kill()
	return nil, err
}

// obituary says how a process ended that should not have.
func (p *process) obituary() error {
	select {
	case <-p.ended:
	case <-time.After(time.Second):
		p.kill()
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
	const keep = 1024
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
