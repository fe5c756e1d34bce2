// Package wasmcache keeps go-graphviz from panicking before main.
//
// While it initialises, go-graphviz compiles Graphviz and keeps the machine code
// in the temporary folder. It panics if that cache is another user's, is damaged
// or cannot be written. So this package points the temporary folder at one that
// is the user's own and has been checked, or at none, which turns the cache off.
//
// Go initialises packages in the order of their paths as their imports allow.
// This one goes before go-graphviz's wasm runtime as long as it imports nothing
// that the runtime does not.
package wasmcache

import (
	"hash/crc32"
	"io"
	"os"
	"path/filepath"
	"strconv"
)

// Finish puts the temporary folder back. Call it once go-graphviz has initialised.
var Finish = divert()

func divert() (finish func()) {
	folder := filepath.Join(os.TempDir(), "ravel-cache-"+strconv.Itoa(os.Getuid()))
	if !ready(folder) {
		folder = os.DevNull
	}
	old, wasSet := os.LookupEnv(variable)
	_ = os.Setenv(variable, folder)
	return func() {
		if wasSet {
			_ = os.Setenv(variable, old)
		} else {
			_ = os.Unsetenv(variable)
		}
		for _, entry := range entries(folder) {
			if _, err := os.Stat(entry + seal); err != nil {
				_ = os.WriteFile(entry+seal, []byte(checksum(entry)), 0o600) // without a seal, the entry is made again
			}
		}
	}
}

// seal ends the name of the file that holds an entry's checksum.
const seal = ".crc"

// room is more than an entry takes.
const room = 8 << 20

// ready reports whether the folder holds only sound entries, and can take one
// if it has none.
func ready(folder string) bool {
	_ = os.Mkdir(folder, 0o700)
	if info, err := os.Lstat(folder); err != nil || !info.IsDir() || !private(info) {
		return false
	}
	sound := false
	for _, entry := range entries(folder) {
		if want, err := os.ReadFile(entry + seal); err == nil && string(want) == checksum(entry) {
			sound = true
		} else if os.RemoveAll(entry) != nil || os.RemoveAll(entry+seal) != nil {
			return false
		}
	}
	if sound {
		return true
	}
	probe := filepath.Join(folder, "probe-"+strconv.Itoa(os.Getpid()))
	defer os.Remove(probe)
	return os.WriteFile(probe, make([]byte, room), 0o600) == nil
}

// entries lists the cached files, but no seal and none that is still being written.
func entries(folder string) (paths []string) {
	folder = filepath.Join(folder, "go-graphviz")
	versions, _ := os.ReadDir(folder)
	for _, version := range versions {
		files, _ := os.ReadDir(filepath.Join(folder, version.Name()))
		for _, file := range files {
			if filepath.Ext(file.Name()) == "" {
				paths = append(paths, filepath.Join(folder, version.Name(), file.Name()))
			}
		}
	}
	return paths
}

func checksum(path string) string {
	sum := crc32.NewIEEE()
	file, err := os.Open(path)
	if err == nil {
		defer file.Close()
		_, err = io.Copy(sum, file)
	}
	if err != nil {
		return "unreadable"
	}
	return strconv.FormatUint(uint64(sum.Sum32()), 16)
}
