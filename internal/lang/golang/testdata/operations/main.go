// Operations makes random calls on files from three goroutines, and prints what each call gave and what is left.
//
// It works in the working folder and in $TMPDIR/work. SETUP seeds the calls that init makes. Under ravel, the other
// calls and their order differ from run to run. Given SEED and ORDER from the first line of such a run, it makes the
// same calls in the same order without ravel.
package main

import (
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
)

const tasks, callsEach = 3, 12

var (
	roots      [2]string
	transcript []string
)

func init() {
	roots[0], _ = os.Getwd()
	roots[1] = filepath.Join(os.TempDir(), "work")
	setup := number("SETUP")
	// A path is looked up from the root, so ravel needs the right to search every folder above a working or open one.
	closesFolders = setup%2 == 1
	os.Mkdir(roots[1], 0o755)
	random := rand.New(rand.NewPCG(setup, 0))
	for range setup % 4 * 10 {
		record("init", random)
	}
}

func number(variable string) uint64 {
	n, _ := strconv.ParseUint(os.Getenv(variable), 10, 64)
	return n
}

func record(who string, random *rand.Rand) {
	transcript = append(transcript, who+": "+caller{random}.call())
}

func main() {
	seed, order := number("SEED"), os.Getenv("ORDER")
	if order == "" {
		seed = rand.Uint64()
	}
	var randoms [tasks]*rand.Rand
	for task := range randoms {
		randoms[task] = rand.New(rand.NewPCG(seed, uint64(task)))
	}
	for _, task := range order {
		record(string(task), randoms[task-'0'])
	}
	if order == "" {
		order = runTasks(randoms)
	}
	if folder := os.Getenv("FOREIGN"); folder != "" {
		tryForeign(folder)
	}
	for _, root := range roots {
		describe(root)
	}
	text := strings.NewReplacer(roots[0], "$HERE", roots[1], "$TEMPORARY").Replace(strings.Join(transcript, "\n"))
	fmt.Printf("SEED=%d ORDER=%s\n%s\n", seed, order, text)
}

func runTasks(randoms [tasks]*rand.Rand) (order string) {
	var mutex sync.Mutex
	var group sync.WaitGroup
	for task, random := range randoms {
		group.Go(func() {
			for range callsEach {
				mutex.Lock()
				order += strconv.Itoa(task)
				record(strconv.Itoa(task), random)
				mutex.Unlock()
			}
		})
	}
	group.Wait()
	return order
}

// tryForeign makes calls that must fail, in a folder where all is another user's.
func tryForeign(folder string) {
	file, shared := folder+"/file", folder+"/sticky/file"
	transcript = append(transcript, fmt.Sprint(
		os.WriteFile(file, nil, 0o644), os.Chmod(file, 0o777), os.Remove(file), os.Rename(file, folder+"/new"),
		os.Mkdir(folder+"/new", 0o755), os.Truncate(file, 0), os.Remove(shared), os.Rename(shared, shared+".new"),
	))
	describe(folder)
}

func describe(root string) {
	filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		line := fmt.Sprint(path, " ", err, " ", status(os.Lstat(path)))
		if target, err := os.Readlink(path); err == nil {
			line += " -> " + target
		} else if content, err := os.ReadFile(path); err == nil {
			line += fmt.Sprintf(" %q", content)
		}
		transcript = append(transcript, line)
		return nil
	})
}
