package cmd

import (
	"path/filepath"
	"testing"

	"github.com/ravel/ravel/cmd/internal/exit"
	"github.com/ravel/ravel/internal/testenv"
)

func TestDocsGoPicturesAreCurrent(t *testing.T) {
	testenv.Go(t)
	for _, name := range []string{"fib1", "fib2"} {
		picture := filepath.Join(t.TempDir(), name+".svg")
		ravel(t, "../programs/goroutine/examples", exit.Done, "explore", "./"+name, "--exhaustive", "-o", picture)
		testenv.Golden(t, "../docs/img/go-"+name+".svg", readFile(t, picture))
	}
}
