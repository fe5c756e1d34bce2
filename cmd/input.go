package cmd

import (
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/ravel/ravel/cmd/internal/exit"
	"github.com/ravel/ravel/cmd/internal/output"
	"github.com/ravel/ravel/explore"
	"github.com/ravel/ravel/graph"
)

// maxRead is more than explore.ParseSchedule takes, so that it sees a file is too large.
const maxRead = 65 << 20

// loadSchedule reads an argument that is a file's path or else a token.
func loadSchedule(arg string) (*explore.Schedule, error) {
	file, err := os.Open(arg)
	if err != nil {
		schedule, errToken := explore.ParseSchedule([]byte(arg))
		if errToken == nil {
			return schedule, nil
		}
		if output.IsSchedule(arg) || strings.ContainsAny(arg, `/\`) {
			return nil, readError(arg, err)
		}
		return nil, errToken
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, maxRead))
	if err != nil {
		return nil, readError(arg, err)
	}
	schedule, err := explore.ParseSchedule(data)
	if err != nil {
		return nil, readError(arg, err)
	}
	return schedule, nil
}

func loadGraph(path string) (*graph.Graph, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, readError(path, err)
	}
	defer file.Close()
	g, err := graph.Load(file)
	if err != nil {
		return nil, readError(path, err)
	}
	return g, nil
}

func readError(path string, err error) error {
	return fmt.Errorf("cannot read %q: %w", path, exit.Cause(err))
}
