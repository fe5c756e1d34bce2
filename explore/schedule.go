package explore

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/ravel/ravel/internal/hash"
	"github.com/ravel/ravel/internal/model"
)

// A Schedule is the choices of a failing run, and what they are choices of.
type Schedule struct {
	Program string            // its name, or the path of its file
	Entry   string            // for a file, the entry function, if one was named
	Params  map[string]string // those that are not at their defaults

	fifo, anyTimers bool
	kind            string // of the violation
	choices         []model.Choice
	loop            int
	marks           []byte // for each step, a hash of what it did, to find where a replay diverges
}

func (r *Report) newSchedule(c *counterexample, run story) *Schedule {
	s := &Schedule{
		Program: r.info.Name, Entry: r.info.Entry, Params: map[string]string{},
		fifo: r.options.FIFO, anyTimers: r.options.AnyTimers, kind: c.kind, choices: c.choices, loop: c.loop,
	}
	for _, arg := range r.info.Args {
		if !arg.Default {
			s.Params[arg.Name] = arg.Value
		}
	}
	for _, e := range run.steps() {
		s.marks = append(s.marks, markOf(e.Step))
	}
	return s
}

func markOf(step model.Step) byte { return byte(hash.String(step.Name + " " + step.Text)) }

const (
	scheduleFormat  = "ravel-replay"
	scheduleVersion = 1
	// maxScheduleBytes bounds a token or file, and what a token unpacks to.
	maxScheduleBytes = 64 << 20
)

// A scheduleFile holds a token, and for people what it is a token of.
type scheduleFile struct {
	Format  string            `json:"format"`
	Version int               `json:"version"`
	Program string            `json:"program"`
	Params  map[string]string `json:"params"`
	Failure string            `json:"failure"`
	Steps   int               `json:"steps"`
	Token   string            `json:"token"`
}

func (s *Schedule) file() scheduleFile {
	return scheduleFile{scheduleFormat, scheduleVersion, s.Program, s.Params, s.kind, len(s.choices), s.Token()}
}

// Save writes the schedule as a versioned replay file.
func (s *Schedule) Save(w io.Writer) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	return encoder.Encode(s.file())
}

// ParseSchedule reads a token, or the content of a replay file.
func ParseSchedule(data []byte) (*Schedule, error) {
	if len(data) > maxScheduleBytes {
		return nil, errors.New("not a replay file: it is larger than 64 MiB")
	}
	data, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if data = bytes.TrimSpace(data); len(data) == 0 {
		return nil, errors.New("the replay file or token is empty")
	} else if err != nil || !bytes.HasPrefix(data, []byte("{")) {
		return parseToken(string(data))
	}
	var file scheduleFile
	switch err := json.Unmarshal(data, &file); {
	case file.Format == scheduleFormat && file.Version > scheduleVersion:
		return nil, fmt.Errorf("the replay file has version %d, so it needs a newer ravel", file.Version)
	case err != nil:
		return nil, fmt.Errorf("the replay file is damaged: %w", err)
	case file.Format != scheduleFormat || file.Version < 1:
		return nil, errors.New("not a replay file")
	}
	s, err := parseToken(file.Token)
	if err != nil {
		return nil, fmt.Errorf("the replay file is damaged: %w", err)
	}
	// An edit to the readable part would otherwise be ignored without a word.
	want := s.file()
	file.Token, want.Token = "", ""
	if got, want := fmt.Sprint(file), fmt.Sprint(want); !strings.EqualFold(got, want) {
		return nil, errors.New("the replay file is damaged or was edited: its token is for another program, parameters or failure")
	}
	return s, nil
}
