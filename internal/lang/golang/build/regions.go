package build

import (
	"cmp"
	"debug/elf"
	"debug/macho"
	"errors"
	"net/url"
	"runtime"
	"slices"
	"strings"

	"github.com/ravel/ravel/internal/lang/golang/guest/wire"
)

type symbol struct {
	name          string
	address, size uint64
}

// regionsOf finds the variables of some packages in a binary, and the stretches of
// its data that have no symbol.
func regionsOf(path string, packages map[string]bool) (regions []wire.Region, err error) {
	read := readELF
	if runtime.GOOS == "darwin" {
		read = readMachO
	}
	symbols, err := read(path)
	if err != nil {
		return nil, err
	}
	slices.SortFunc(symbols, func(a, b symbol) int { return cmp.Compare(a.address, b.address) })
	sections := []string{"noptrdata", "data", "bss", "noptrbss"} // each is from runtime.X to runtime.eX
	marks := map[string]uint64{}
	symbols = slices.DeleteFunc(symbols, func(s symbol) bool {
		isMark := strings.HasPrefix(s.name, "runtime.") && slices.Contains(sections, strings.TrimPrefix(s.name[len("runtime."):], "e"))
		if isMark {
			marks[s.name] = s.address
		}
		return isMark
	})
	origin := marks["runtime.noptrdata"]
	if origin == 0 {
		return nil, errors.New("the program was linked without its symbols")
	}
	add := func(from, to uint64, named bool) {
		if from < to {
			regions = append(regions, wire.Region{From: int64(from - origin), To: int64(to - origin), Named: named})
		}
	}
	for _, section := range sections {
		at, end := marks["runtime."+section], marks["runtime.e"+section]
		for _, s := range symbols {
			if s.size > 0 && at <= s.address && s.address < end {
				add(at, s.address, false)
				if at = s.address + s.size; packages[packageOf(s.name)] || settable(s.name) {
					add(s.address, at, true)
				}
			}
		}
		add(at, end, false)
	}
	slices.SortFunc(regions, func(a, b wire.Region) int { return cmp.Compare(a.From, b.From) })
	return regions, nil
}

// settable reports whether a variable of the standard library holds something that
// programs register or configure. The others are caches, which may stay as they are.
func settable(symbol string) bool {
	return slices.Contains([]string{"expvar", "flag", "log", "log/slog", "database/sql", "math/rand", "encoding/gob", "ravel/memio"}, packageOf(symbol)) ||
		slices.Contains([]string{
			"syscall.env", "syscall.envs", "syscall.copyenv", "os.Args", "os.Stdin", "os.Stdout", "os.Stderr", "time.Local", "crypto/rand.Reader",
			"net/http.defaultServeMux", "net/http.DefaultServeMux", "net/http.DefaultClient", "net/http.DefaultTransport",
			"net.DefaultResolver", "net/rpc.DefaultServer", "image.atomicFormats", "archive/zip.compressors", "archive/zip.decompressors",
			"crypto.hashes", "go/build.Default", "runtime/pprof.profiles", "os/signal.handlers",
		}, symbol)
}

func packageOf(symbol string) string {
	symbol, _, _ = strings.Cut(symbol, "[")
	folder := strings.LastIndexByte(symbol, '/') + 1
	name, _, _ := strings.Cut(symbol[folder:], ".")
	path, _ := url.PathUnescape(symbol[:folder] + name) // the linker writes a dot in the name as %2e
	return path
}

func readELF(path string) (symbols []symbol, err error) {
	file, err := elf.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close() //nolint:errcheck // it was only read
	all, err := file.Symbols()
	for _, s := range all {
		if elf.ST_TYPE(s.Info) != elf.STT_FUNC {
			symbols = append(symbols, symbol{s.Name, s.Value, s.Size})
		}
	}
	return symbols, err
}

// readMachO takes each symbol to reach as far as the next, as the format has no sizes.
func readMachO(path string) (symbols []symbol, err error) {
	file, err := macho.Open(path)
	if err != nil || file.Symtab == nil {
		return nil, err
	}
	defer file.Close() //nolint:errcheck // it was only read
	var starts []uint64
	for _, s := range file.Symtab.Syms {
		starts = append(starts, s.Value)
	}
	slices.Sort(starts)
	for _, s := range file.Symtab.Syms {
		name := strings.TrimPrefix(s.Name, "_")
		if next, _ := slices.BinarySearch(starts, s.Value+1); next < len(starts) {
			symbols = append(symbols, symbol{name, s.Value, starts[next] - s.Value})
		}
	}
	return symbols, nil
}
