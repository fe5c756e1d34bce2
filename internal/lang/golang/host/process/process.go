// Package process starts a hooked program, and has it run plans.
package process

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/ravel/ravel/internal/child"
	"github.com/ravel/ravel/internal/inputs"
	"github.com/ravel/ravel/internal/lang/golang/build"
	"github.com/ravel/ravel/internal/lang/golang/guest/wire"
	"github.com/ravel/ravel/internal/model"
	"github.com/ravel/ravel/internal/planned"
	"github.com/ravel/ravel/internal/secret"
)

// A Config says what a process runs.
type Config struct {
	Binary          *build.Binary
	Args            []string
	Test            string // "TestA", "TestA/sub", "TestA#01" for the second of a name, or "TestA+TestB" for several at once
	Round           int    // which call of m.Run is to run the test, from 1
	AllowLeak       string
	Parallel        *atomic.Bool // if not nil, is set once the test has called Parallel
	FIFO, AnyTimers bool
	Variation       model.Variation
	Points          wire.Points
	Start, MaxStall int64 // see [wire.Rules]
	Included        wire.Libraries
	Inspected       bool   // see [Process.Inspect]
	Scratch         string // a folder for the folders of the processes
	RealStart       int64  // see [wire.Setup]
	KeepsOutput     bool

	real     bool     // see [RunForReal]
	debugged debugged // see [Debug]
}

// A Process is a hooked program that is running.
type Process struct {
	Sites []Site // that its runs have named so far
	Used  bool   // it has taken a step

	ctx        context.Context
	command    *exec.Cmd
	child      *child.Process
	requests   *os.File
	answerFile *os.File
	answers    *bufio.Reader
	stderr     *tail
	parallel   *atomic.Bool
	folder     string
	buffer     []byte
	coming     planned.Plan // the next answer is to this plan, if its Ahead is not negative

	known     *planned.Known // the list of which the process has the first states
	knownSent int

	removeFolder sync.Once
}

// A Site is a [wire.Site] with its text.
type Site struct {
	Function, File string
	Line           int
	Direct         bool
	Callee         string
}

// A Run is a [wire.Run] with what it refers to.
type Run struct {
	wire.Run
	Sites  []Site
	Stderr string // what the program wrote to standard error, if the run has not returned
}

// String returns text that the program has said, without the secrets of the environment.
func (r *Run) String(text planned.Span) string { return secret.Mask(r.Run.String(text)) }

// Start starts a process, which ends with the context.
func Start(ctx context.Context, c Config) (_ *Process, err error) {
	p := &Process{ctx: ctx, command: exec.Command(c.Binary.Path, c.Args...), parallel: c.Parallel, coming: planned.Plan{Ahead: -1}}
	theirRequests, requests, err1 := os.Pipe()
	answers, theirAnswers, err2 := os.Pipe()
	p.requests, p.answerFile, p.answers = requests, answers, bufio.NewReaderSize(answers, 64<<10)
	p.stderr, err = newTail()
	if err == nil {
		p.folder, err = newFolder(c.Scratch)
	}
	if err = errors.Join(err1, err2, err); err == nil {
		p.command.ExtraFiles, p.command.Stderr = []*os.File{theirRequests, theirAnswers}, p.stderr.writer
		p.command.Stdout = p.stderr.writer // a pipe, as under go test; programs take /dev/null for a terminal
		p.configure(c)
		p.child, err = child.StartConfined(ctx, p.command, p.folder)
	}
	_, _ = theirRequests.Close(), theirAnswers.Close() // the process has its own copies
	if err != nil {
		p.Close()
		return nil, err
	}
	p.send(&wire.Setup{
		Rules: wire.Rules{
			Test: c.Test != "", FIFO: c.FIFO, AnyTimers: c.AnyTimers, Start: c.Start, MaxStall: c.MaxStall,
			Points: c.Points, Seed: c.Variation.Seed, Processors: cmp.Or(c.Variation.Processors, wire.Cores), Included: c.Included,
			KeepsOutput: c.KeepsOutput, Debugger: c.debugged.ancestor, Inspected: c.Inspected,
		},
		Module: []byte(c.Binary.Module + string(filepath.Separator)), Standard: []byte(c.Binary.Standard + string(filepath.Separator)),
		Regions: c.Binary.Regions, Folder: []byte(p.folder), RealStart: c.RealStart, Failure: []byte(c.debugged.failure),
	})
	return p, nil
}

func (p *Process) configure(c Config) {
	if output := c.debugged.output; output != nil {
		p.command.Stdout, p.command.Stderr = output, output
	}
	if c.Test != "" {
		p.command.Dir = c.Binary.Dir
	}
	p.command.Env = append(p.command.Environ(),
		"RAVEL_TEST="+c.Test, "RAVEL_ROUND="+strconv.Itoa(c.Round), "RAVEL_ALLOW_LEAK="+c.AllowLeak,
	)
	p.command.Env = append(p.command.Env, folderEnvironment(p.folder)...)
	if c.real {
		p.command.Env = append(p.command.Env, realEnvironment(c.Variation.Processors)...)
		return
	}
	p.command.Env = append(p.command.Env,
		"GOMAXPROCS=1", "GOGC=400", "GOMEMLIMIT=off", "GOTRACEBACK=single", godebug("gcshrinkstackoff=1,adaptivestackstart=0"),
		"GORACE=suppress_equal_stacks=0 suppress_equal_addresses=0 atexit_sleep_ms=0",
	)
	if c.Inspected {
		p.command.Env = append(p.command.Env, inspectedEnvironment()...)
	}
}

// Close ends the process. It may be called while Run waits, and more than once.
func (p *Process) Close() {
	if p.child != nil {
		p.child.Kill()
	}
	_, _ = p.requests.Close(), p.answerFile.Close() // nothing is lost with them
	p.stderr.close()
	p.removeFolder.Do(func() {
		inputs.From(p.ctx).AddLog(p.folder)
		child.RemoveAll(p.folder)
	})
}

func (p *Process) send(m wire.Message) {
	p.buffer = wire.Append(p.buffer[:0], m)
	_, _ = p.requests.Write(p.buffer) // if the process has ended, the next read says why
}

// ErrMustRestart says that a process ended, as it had announced, before it came to a plan.
var ErrMustRestart = errors.New("the process must restart")

// Run runs a plan, and reuses the lists of a run for the answer.
func (p *Process) Run(plan *planned.Plan, run *Run) error {
	for p.coming.Ahead >= 0 && !p.isComing(plan) {
		if err := p.receive(run); err != nil {
			return err
		} else if run.MustRestart {
			return ErrMustRestart
		}
	}
	if p.coming.Ahead < 0 {
		p.coming = *plan
		p.send(p.request(plan))
	}
	return p.receive(run)
}

// request returns the message for a plan. It has only the known states that the process lacks.
func (p *Process) request(plan *planned.Plan) *wire.Request {
	if plan.Known == nil {
		return &wire.Request{Plan: *plan}
	}
	if plan.Known != p.known {
		p.known, p.knownSent = plan.Known, 0
	}
	request := &wire.Request{Plan: *plan, StopsAtKnown: true, KeptStates: p.knownSent, NewStates: p.known.States[p.knownSent:]}
	p.knownSent = len(p.known.States)
	return request
}

func (p *Process) isComing(plan *planned.Plan) bool {
	c := &p.coming
	return len(plan.Prefix)+len(c.Prefix) == 0 && plan.Policy == c.Policy && plan.Seed == c.Seed &&
		plan.Length == c.Length && plan.Horizon == c.Horizon && plan.MaxSteps == c.MaxSteps &&
		plan.Merge == c.Merge && plan.Brief == c.Brief
}

func (p *Process) read(m wire.Message) error {
	header, err := p.answers.Peek(wire.HeaderSize)
	if err == nil {
		size := wire.HeaderSize + wire.Size(header)
		p.buffer = slices.Grow(p.buffer[:0], size)[:size]
		_, err = io.ReadFull(p.answers, p.buffer)
	}
	if err != nil {
		return p.exitError()
	}
	wire.Read(p.buffer[wire.HeaderSize:], m)
	return nil
}

func (p *Process) receive(run *Run) error {
	if err := p.read(&run.Run); err != nil {
		return err
	}
	for _, s := range run.Run.Sites {
		name := run.Run.String // the names of files and functions are never masked
		p.Sites = append(p.Sites, Site{name(s.User.Function), name(s.User.File), int(s.User.Line), s.Direct, name(s.Callee)})
	}
	run.Sites, run.Stderr, p.Used = p.Sites, "", p.Used || run.Work > 0
	if run.Parallel && p.parallel != nil {
		p.parallel.Store(true)
	}
	p.coming.Seed++
	if p.coming.Ahead--; run.End != wire.Returned {
		p.coming.Ahead = -1
		if run.End != wire.Asleep && run.End != wire.Cut {
			run.Stderr = p.stderr.take()
		}
	}
	return nil
}

func (p *Process) exitError() error {
	if p.child.Kill(); p.ctx.Err() != nil {
		return context.Cause(p.ctx)
	}
	for line := range strings.Lines(secret.Mask(p.stderr.take())) {
		if strings.HasPrefix(line, "fatal error: ") || strings.HasPrefix(line, "panic: ") || strings.HasPrefix(line, "SIG") {
			return fmt.Errorf("its process crashed: %s", strings.TrimSpace(line))
		}
	}
	return fmt.Errorf("its process ended unexpectedly (%s)", p.command.ProcessState)
}
