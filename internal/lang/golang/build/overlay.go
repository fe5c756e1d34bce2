package build

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/ravel/ravel/internal/cache"
	"github.com/ravel/ravel/internal/lang/golang/build/toolchain"
	"github.com/ravel/ravel/internal/lang/golang/overlay"
)

// importerFile is added to a main package, in the overlay only, to link the scheduler.
// For tests, package testing does that.
const importerFile = "ravel_scheduler_import.go"

// writeOverlay sets s.overlay, and reports whether the hooks are new to this toolchain.
func (s *settings) writeOverlay(main *variant) (first bool, err error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.overlay != "" {
		return false, nil
	}
	t := s.toolchain
	files, err := overlay.Files(t.Root, t.Release)
	if err != nil {
		return false, fmt.Errorf("ravel cannot work with %s: %w", t.Version, err)
	}
	files[importerFile] = fmt.Sprintf("package main\n\nimport _ %q\n", overlay.Scheduler)
	var parts []string
	for _, name := range slices.Sorted(maps.Keys(files)) {
		parts = append(parts, name, files[name])
	}
	folder := filepath.Join(t.Cache, "overlay-"+toolchain.Digest(parts...))
	sources, err := cache.Use(folder, func(path string) error { first = true; return writeFiles(path, files) })
	if err != nil {
		return false, err
	}
	replace := map[string]string{}
	for name := range files {
		if name != importerFile {
			replace[filepath.Join(t.Root, "src", name)] = filepath.Join(folder, name)
		} else if main != nil {
			replace[filepath.Join(main.Dir, name)] = filepath.Join(folder, name)
		}
	}
	list, _ := json.Marshal(map[string]any{"Replace": replace}) // strings always can be
	path := filepath.Join(t.Cache, "files-"+toolchain.Digest(string(list))+".json")
	index, err := cache.Use(path, func(path string) error { return os.WriteFile(path, list, 0o600) })
	if err == nil {
		s.overlay, s.entries = path, []cache.Entry{sources, index}
	}
	return first, err
}

func writeFiles(folder string, files map[string]string) error {
	for name, content := range files {
		path := filepath.Join(folder, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			return err
		}
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			return err
		}
	}
	return nil
}
