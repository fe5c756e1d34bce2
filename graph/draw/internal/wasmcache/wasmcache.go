// Package wasmcache keeps go-graphviz from panicking before main.
//
// While it initialises, go-graphviz compiles Graphviz and keeps the machine code
// in the temporary folder. It panics if that cache is another user's, is damaged
// or cannot be written. So this package points the temporary folder at one that
// is the user's own and has been checked, or at none, which turns the cache off.
//
// Other packages must not see that change. Go always initialises next the package with
// the lowest path among those whose imports are done. This one and go-graphviz both
// wait for wazero, so it runs straight after wazero, and package restore straight after
// go-graphviz. Only a package that imports one of those two itself can come between.
// That holds as long as this package imports nothing that wazero does not.
package wasmcache

import (
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"

	_ "github.com/tetratelabs/wazero" // for the order of initialisation
)

// Restore puts the temporary folder back, and records what the cache now holds.
var Restore = redirect()

func redirect() (restore func()) {
	folder := filepath.Join(os.TempDir(), "ravel-cache-"+strconv.Itoa(os.Getuid()))
	if !usable(folder) {
		folder = os.DevNull
	}
	old, wasSet := os.LookupEnv(variable)
	_ = os.Setenv(variable, folder)
	return func() {
		if _ = os.Setenv(variable, old); !wasSet {
			_ = os.Unsetenv(variable)
		}
		// If a write fails, the next start only takes longer.
		for _, entry := range entries(folder) {
			if _, err := os.Stat(entry + ".crc"); err != nil {
				_ = os.WriteFile(entry+".crc", []byte(checksum(entry)), 0o600)
			}
		}
		_ = os.WriteFile(filepath.Join(folder, "last-start"), []byte(describeStart(folder)), 0o600)
	}
}

// maxEntry is more bytes than an entry takes.
const maxEntry = 8 << 20

// usable deletes damaged entries, and reports whether go-graphviz will either find its
// entry in the folder or have room to write it.
func usable(folder string) bool {
	_ = os.Mkdir(folder, 0o700)
	if info, err := os.Lstat(folder); err != nil || !info.IsDir() || !private(info) {
		return false
	}
	for _, entry := range entries(folder) {
		want, _ := os.ReadFile(entry + ".crc")
		if string(want) != checksum(entry) && (os.RemoveAll(entry) != nil || os.RemoveAll(entry+".crc") != nil) {
			return false
		}
	}
	if last, _ := os.ReadFile(filepath.Join(folder, "last-start")); string(last) == describeStart(folder) {
		return true
	}
	probe := filepath.Join(folder, "probe-"+strconv.Itoa(os.Getpid()))
	defer os.Remove(probe)
	return os.WriteFile(probe, make([]byte, maxEntry), 0o600) == nil
}

// describeStart names this binary, the machine and the entries. An entry serves only one
// build of Graphviz and one kind of processor, so after any change it may be written anew.
func describeStart(folder string) string {
	host, _ := os.Hostname()
	binary, _ := os.Executable()
	if info, err := os.Stat(binary); err == nil {
		binary += info.ModTime().UTC().String()
	}
	return fmt.Sprint(host, binary, entries(folder))
}

// entries lists the cached files, but no checksum and no file that is still being written.
func entries(folder string) (paths []string) {
	names, _ := fs.Glob(os.DirFS(folder), "go-graphviz/*/*")
	for _, name := range names {
		if filepath.Ext(name) == "" {
			paths = append(paths, filepath.Join(folder, name))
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
