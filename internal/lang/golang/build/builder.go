package build

import (
	"bytes"
	"context"
	"encoding/json"
	"slices"
	"strings"
	"sync"

	"github.com/ravel/ravel/internal/cache"
	"github.com/ravel/ravel/internal/lang/golang/build/toolchain"
)

// settings are what all the builds of a selection share.
type settings struct {
	toolchain               *toolchain.Toolchain
	given, compiler, linker []string // flags
	debug                   bool     // see [Selection.ForDebugger]

	mutex   sync.Mutex
	overlay string        // the file to give to -overlay, once it is written
	entries []cache.Entry // of the overlay
}

// A builder runs the go command, with or without the race detector.
type builder struct {
	*settings
	race bool
}

func (b builder) flags() []string {
	// The scheduler tells whose code it is in by its path, and counters of coverage would be steps.
	flags := slices.Concat(b.given, b.compiler, []string{"-trimpath=false", "-cover=false", "-buildvcs=false"})
	if !b.race {
		// The compiler would turn calls of sync/atomic into instructions, which have no hooks.
		const noIntrinsics = "-d=ssa/intrinsics/off"
		flags = append(flags, "-race=false", "-gcflags=all="+noIntrinsics, "-gcflags=std=-dwarf=false")
		return append(flags, b.debugFlags(noIntrinsics)...)
	}
	flags = append(flags, b.debugFlags("")...)
	for _, own := range []string{"files", "liveness", "memio", "memory", "planned", "sched", "wire"} {
		flags = append(flags, "-gcflags=ravel/"+own+"=-race=false")
	}
	// The detector would take half the time of a TLS handshake in arithmetic that shares no memory.
	for _, arithmetic := range []string{"bigmod", "edwards25519/...", "mlkem", "nistec/..."} {
		flags = append(flags, "-gcflags=crypto/internal/fips140/"+arithmetic+"=-race=false")
	}
	return append(flags, "-race")
}

// listed is what "go list" says of a package.
type listed struct {
	ImportPath, Dir, BuildID                     string
	Clause                                       string `json:"Name"`
	Standard                                     bool
	GoFiles, CgoFiles, TestGoFiles, XTestGoFiles []string
	CFiles, HFiles, SFiles, EmbedFiles           []string
	Deps                                         []string
	Module                                       struct{ Dir, Version string }
	Error                                        *struct{ Pos, Err string }
}

// path leaves out the " [p.test]" of a package that is compiled for a test.
func (l *listed) path() string {
	path, _, _ := strings.Cut(l.ImportPath, " ")
	return path
}

func (l *listed) files() []string {
	return slices.Concat(l.GoFiles, l.CgoFiles, l.TestGoFiles, l.XTestGoFiles)
}

// list runs "go list". What is wrong with one package is in its Error.
func (b builder) list(ctx context.Context, args ...string) (found []listed, err error) {
	output, err := b.toolchain.Run(ctx, slices.Concat([]string{"list", "-e"}, b.flags(), args)...)
	for decoder := json.NewDecoder(bytes.NewReader(output)); err == nil && decoder.More(); {
		found = append(found, listed{})
		err = decoder.Decode(&found[len(found)-1])
	}
	return found, err
}
