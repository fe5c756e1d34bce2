package driver

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/ravel/ravel/internal/child"
	"github.com/ravel/ravel/internal/inputs"
	"github.com/ravel/ravel/internal/model"
	"github.com/ravel/ravel/internal/secret"
	"github.com/ravel/ravel/internal/text"
)

// A process is one running driver.
type process struct {
	ctx      context.Context
	config   *Config
	env      []string    // beyond that of the config
	code     *loadedCode // of its pool
	isReal   bool        // it makes real runs
	command  *exec.Cmd
	child    *child.Process
	requests *json.Encoder
	replies  *bufio.Reader
	pipes    []io.Closer
	stderr   tailBuffer

	folder       string // the only one in which it may write
	removeFolder func()

	isUsed bool     // it has been sent a request
	user   *learner // the only one that may talk to it
	mode   *mode    // the last that it was sent

	hasNewInputs atomic.Bool // it has replied since its inputs were last reported
}

func startProcess(ctx context.Context, c *Config, env []string) (_ *process, err error) {
	p := &process{ctx: ctx, config: c, env: env, command: exec.Command(c.Command[0], c.Command[1:]...)}
	if p.folder, p.removeFolder, err = newFolder(); err != nil {
		return nil, fmt.Errorf("cannot make a folder for private files: %w; set TMPDIR", err)
	}
	defer func() {
		if err != nil {
			p.removeFolder()
		}
	}()
	temporary := []string{"TMPDIR=" + filepath.Join(p.folder, "tmp")}
	p.command.Env, p.command.Stderr = slices.Concat(os.Environ(), c.Env, env, temporary), &p.stderr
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
	start := child.StartConfined
	if c.debugging != nil {
		start, p.command.ExtraFiles = child.StartInteractive, []*os.File{os.Stdin, os.Stdout}
	}
	if p.child, err = start(ctx, p.command, p.folder); err != nil {
		stdout.Close()
		return nil, fmt.Errorf("cannot start %s: %w", c.Language, err)
	}
	return p, nil
}

func (p *process) send(message any) {
	_ = p.requests.Encode(message) // if the process has ended, reading tells why
}

func (p *process) receive() (*reply, error) {
	line, err := p.replies.ReadBytes('\n')
	if err != nil {
		return nil, p.exitError()
	}
	var r reply
	if json.Unmarshal(line, &r) != nil {
		return nil, fmt.Errorf("%s does not answer as %s would: %s", p.command.Path, p.config.Language, text.Clip(secret.Mask(string(line)), 80))
	}
	r.mask()
	p.code.add(r.Code)
	p.hasNewInputs.Store(true)
	if r.Uses&model.VariedDate != 0 {
		inputs.From(p.ctx).Add(inputs.Date, "")
	}
	return &r, r.err()
}

// exitError says why a process has stopped answering.
func (p *process) exitError() error {
	select {
	case <-p.child.Ended():
	case <-time.After(time.Second):
		p.Close()
	}
	if err := context.Cause(p.ctx); err != nil {
		return err
	}
	if p.config.Diagnose != nil {
		if reason := p.config.Diagnose(secret.Mask(string(p.stderr.tail))); reason != "" {
			return fmt.Errorf("%s: %s", p.config.Path, reason)
		}
	}
	return fmt.Errorf("%s: %s ended unexpectedly (%v)%s", p.config.Path, p.command.Path, p.command.ProcessState, p.stderr.suffix())
}

// Close ends the process, and waits for it.
func (p *process) Close() {
	p.child.Kill()
	for _, pipe := range p.pipes {
		pipe.Close()
	}
	p.reportInputs()
	p.removeFolder()
}

// reportInputs adds all that the process has read to the inputs of the present check, if it has had a part in that.
func (p *process) reportInputs() {
	if p.hasNewInputs.Swap(false) {
		inputs.From(p.ctx).AddLog(p.folder)
	}
}

// A tailBuffer keeps the end of what is written to it.
type tailBuffer struct{ tail []byte }

func (w *tailBuffer) Write(b []byte) (int, error) {
	const keep = 1 << 16
	w.tail = append(w.tail, b...)
	w.tail = w.tail[max(0, len(w.tail)-keep):]
	return len(b), nil
}

// suffix returns the last line, as the end of a message.
func (w *tailBuffer) suffix() string {
	words := strings.TrimSpace(secret.Mask(string(w.tail)))
	if words == "" {
		return ""
	}
	return ": " + text.Clip(words[strings.LastIndexByte(words, '\n')+1:], 200)
}
