package process

import (
	"context"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/ravel/ravel/internal/lang/golang/guest/hook"
	"github.com/ravel/ravel/internal/secret"
)

// A RealRun is how a program ended with the scheduler and the virtual clock off.
type RealRun struct {
	State   *os.ProcessState
	Output  string // the end of its standard output and error
	Refusal string // what it did that is not allowed, if anything
}

// RunForReal runs a program once, as go test or go run would, but with its files and sockets private.
// The number of processors is that of the variation, or the machine's if that is 0.
func RunForReal(ctx context.Context, c Config) (RealRun, error) {
	c.real = true
	p, err := Start(ctx, c)
	if err != nil {
		return RealRun{}, err
	}
	defer p.Close()
	refusal, _ := io.ReadAll(p.answers) // it ends with the process
	<-p.child.Ended()
	return RealRun{p.command.ProcessState, secret.Mask(p.stderr.take()), secret.Mask(strings.Trim(string(refusal), "\x00"))}, nil
}

// realEnvironment leaves the settings of the runtime as the user has them, where it can.
func realEnvironment(processors int) []string {
	// Package files needs stacks that do not shrink. The race detector sees only tasks, so it finds nothing here.
	variables := []string{hook.RealVariable, godebug("gcshrinkstackoff=1"), "GOTRACEBACK=single", "GORACE=atexit_sleep_ms=0"}
	if processors != 0 {
		variables = append(variables, fmt.Sprint("GOMAXPROCS=", processors))
	}
	return variables
}

// godebug adds settings to the user's GODEBUG.
func godebug(settings string) string {
	return "GODEBUG=" + strings.TrimPrefix(os.Getenv("GODEBUG")+","+settings, ",")
}
