// Package goroutine explores Go tests and main packages as they are.
//
// The user's own go command builds them, with an overlay that puts the runtime's
// goroutines, channels, locks, atomics and timers under ravel's scheduler, and with
// the race detector. Nothing is written in the module. docs/go.md is the guide.
//
//	report, err := explore.Check(ctx, goroutine.Program{Package: "./cache", Test: "TestGet"}, explore.Options{})
package goroutine

import (
	"github.com/ravel/ravel/internal/lang/golang"
	"github.com/ravel/ravel/internal/model"
)

// A Program is one Go test, or a main package.
type Program struct {
	Package   string // a folder, an import path, or the .go file of a main package
	Test      string // "TestName" or "TestName/sub"; "" for the main function
	Tags      string // as for go build -tags
	AllowLeak string // a regular expression for the functions of goroutines that may outlive the test
	Include   string // trusted libraries to search in full, such as "net/http", with commas between them
}

// Open builds the program. Package explore calls it.
func (p Program) Open(settings model.Settings) (model.Model, error) {
	return golang.Program{Package: p.Package, Test: p.Test, Tags: p.Tags, AllowLeak: p.AllowLeak, Include: p.Include}.Open(settings)
}
