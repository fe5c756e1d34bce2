//go:build unix

package main

import (
	"os"
	"path/filepath"
)

// services measures the sampling of a test with an HTTP server and two clients, against go test on real sockets.
func (b *bench) services() {
	must(0, os.CopyFS(filepath.Join(b.dir, "network"), os.DirFS("internal/lang/golang/testdata/faults/network")))
	const (
		sample = "ravel check network/shop::TestFixed --workers 1 --seeds "
		goTest = "go test -C network -race ./shop -run TestFixed -count="
		runs   = 3000
	)
	c := b.manyAndOne(runs, sample, goTest)
	// Each seed is run twice: with net/http trusted, and under other values, which may search it in full.
	ours, theirs := 2*runs/(c[0].seconds-c[2].seconds), runs/(c[1].seconds-c[3].seconds)
	atLeast("HTTP test, one worker: runs a second, over go test -race", ours/theirs, 1, "%.0f and %.0f", ours, theirs)
}
