package main

import (
	"go/token"
	"log/slog"
	"runtime"
)

// library is what the goroutines share of the standard library.
type library struct {
	level slog.LevelVar
	files *token.FileSet
}

// useLibrary does the operations on the standard library and the runtime.
func (w *world) useLibrary(id int, o op) {
	switch o.Kind {
	case "level":
		w.see(id, int(w.level.Level()))
	case "setlevel":
		w.level.Set(slog.Level(id + 1))
	case "base":
		w.see(id, w.files.Base())
	case "addfile":
		w.see(id, w.files.AddFile("", -1, id).Base())
	case "count":
		w.see(id, runtime.NumGoroutine())
	}
}
