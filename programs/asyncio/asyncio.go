// Package asyncio explores unmodified Python asyncio programs.
//
// A [Program] runs on real CPython, 3.11 to 3.15. A small embedded driver gives
// it an event loop with virtual time, on which the search makes every choice.
// The file is executed many times. docs/python.md is the guide.
package asyncio

import (
	"github.com/ravel/ravel/internal/lang/python"
	"github.com/ravel/ravel/internal/model"
)

// A Program is a Python file, or a test of pytest or unittest.
type Program struct {
	Path   string // of the file; for a test, followed by its name: "test_x.py::Class::test_y[1]"
	Entry  string // the async function to run; default: the file runs as a script, and then its main if it has run no loop
	Python string // the interpreter; default: python3 on PATH

	// Include names installed packages, with commas between them, to treat as the user's own
	// code: they are imported afresh in each run, are part of the state, and show in reports.
	Include string
}

// Open is called by package explore. It runs the file as far as its entry.
func (p Program) Open(settings model.Settings) (model.Model, error) {
	return python.Program(p).Open(settings)
}
