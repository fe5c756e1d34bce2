// Package asyncio explores unmodified Python asyncio programs.
//
// A [Program] runs on real CPython, 3.11 to 3.14. A small embedded driver gives
// it an event loop with virtual time, on which the search makes every choice.
// The file is executed many times, with the rights of the user.
//
// See docs/asyncio.md for what a step and a state are, and docs/protocol.md for
// what this package and the driver say to each other.
package asyncio

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"sync"
	"time"

	"github.com/ravel/ravel/internal/model"
)

// A Program is a Python file.
type Program struct {
	Path   string // of the file
	Entry  string // the async function to run; default: main, or else what the file hands to asyncio.run
	Python string // the interpreter; default: python3 on PATH
}

// patience is how long a step may run.
const patience = 10 * time.Second

// Open is called by package explore. It runs the file as far as its entry.
func (p Program) Open(settings model.Settings) (model.Model, error) {
	return p.open(settings, opening{Merge: true, Patience: patience.Seconds()})
}

func (p Program) open(settings model.Settings, request opening) (model.Model, error) {
	if info, err := os.Stat(p.Path); err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", p.Path, errors.Unwrap(err))
	} else if info.IsDir() {
		return nil, fmt.Errorf("%s is a folder, not a Python file", p.Path)
	}
	name := cmp.Or(p.Python, "python3")
	python, err := exec.LookPath(name)
	if err != nil {
		return nil, fmt.Errorf("%s needs Python 3.11 to 3.14, and %s cannot be run: %w; name an interpreter with --python",
			p.Path, name, errors.Unwrap(err))
	}
	request.Version, request.Path, request.Entry = protocolVersion, p.Path, p.Entry
	request.FIFO, request.AnyTimers = settings.FIFO, settings.AnyTimers
	request.Clocked, request.Lines = settings.Clocked, settings.Lines
	s := &search{python: python, opening: request, live: settings.Live || settings.Lines}
	bind := func() error { return s.bind(settings.Params) }
	if err := model.Watch(impatience(settings.Context, p.Path), bind); err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

// impatience returns a poll that fails a little while after a context has ended.
// A file that is merely slow to import then still gets its report.
func impatience(ctx context.Context, path string) func() error {
	const grace = 2 * time.Second
	wanted := time.Now()
	return func() error {
		if ctx == nil || ctx.Err() == nil {
			wanted = time.Now()
		} else if time.Since(wanted) > grace {
			return fmt.Errorf("%s was still being imported when the search was stopped: %w", path, ctx.Err())
		}
		return nil
	}
}

// A search is an opened program: its processes, and what they have found out.
type search struct {
	python  string
	opening opening
	live    bool
	info    model.Info
	args    map[string]string // those that are not at their default
	memo    memo

	mutex     sync.Mutex
	processes []*process
	spare     *process // the one that told the parameters, until a machine needs it
	closed    bool
}

// bind asks the driver for the parameters, and reads the user's values for them.
func (s *search) bind(given map[string]string) error {
	p, opened, err := s.launch()
	if err != nil {
		return err
	}
	var params []model.Param
	for _, param := range opened.Params {
		if value, err := param.value(); err == nil { // else an int too large for Go
			params = append(params, model.Param{Name: param.Name, Default: value})
		}
	}
	args, _, err := model.Bind(s.opening.Path, params, given)
	s.spare, s.args = p, map[string]string{}
	for _, arg := range args {
		if !arg.Default {
			s.args[arg.Name] = arg.Value
		}
	}
	s.info = model.Info{
		Name: s.opening.Path, Entry: s.opening.Entry, Args: args, Assumes: opened.Assumes,
		Isolated: true, MustEnd: true, NativeFIFO: true,
	}
	return err
}

func (p parameter) value() (any, error) {
	switch p.Type {
	case "bool":
		return strconv.ParseBool(p.Default)
	case "int":
		return strconv.Atoi(p.Default)
	case "float":
		return strconv.ParseFloat(p.Default, 64)
	}
	return p.Default, nil
}

// launch starts a process and has it open the file.
func (s *search) launch() (*process, *reply, error) {
	p, err := s.startProcess()
	if err != nil {
		return nil, nil, err
	}
	opened, err := p.open(&s.opening)
	return p, opened, err
}

func (s *search) startProcess() (*process, error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.closed {
		return nil, errors.New("the search is over")
	}
	p, err := startProcess(s.python, &s.opening)
	if err == nil {
		s.processes = append(s.processes, p)
	}
	return p, err
}

// acquire returns a process for one machine's own use.
func (s *search) acquire() (*process, error) {
	s.mutex.Lock()
	p := s.spare
	s.spare = nil
	s.mutex.Unlock()
	if p != nil {
		return p, nil
	}
	p, _, err := s.launch()
	return p, err
}

// Info implements [model.Model].
func (s *search) Info() model.Info { return s.info }

// NewMachine implements [model.Model]. Its process starts when it is first needed.
func (s *search) NewMachine() (model.Machine, error) {
	return &machine{learner: learner{search: s}}, nil
}

// Stuck implements [model.Model]. A step that does not end is an error of its own
// machine, as a process, unlike a goroutine, can be stopped.
func (s *search) Stuck() error { return nil }

// Close implements [model.Model].
func (s *search) Close() {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.closed = true
	for _, p := range s.processes {
		p.kill()
	}
}
