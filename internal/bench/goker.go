//go:build unix

package main

import (
	"encoding/json"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// goker checks the kernels of GoBench's GoKer, each a test with a bug from a large Go project.
// The argument is the path of a checkout of github.com/timmyyuan/gobench.
func (b *bench) goker(checkout string) {
	kernels := filepath.Join(b.dir, "goker")
	must(0, os.CopyFS(kernels, os.DirFS(filepath.Join(checkout, "gobench", "goker"))))
	// The kernels date from when all rounds of a loop shared one variable, and some of their bugs need that.
	must(0, os.WriteFile(filepath.Join(kernels, "go.mod"), []byte("module goker\n\ngo 1.21\n"), 0o600))
	files := must(filepath.Glob(filepath.Join(kernels, "*", "*", "*", "*_test.go")))
	if len(files) == 0 {
		log.Fatalf("%s has no kernels", checkout)
	}
	count := map[string]float64{}
	var missed []string
	for _, file := range files {
		verdict := b.worstVerdict(filepath.Dir(file))
		count[verdict]++
		if verdict != "violated" {
			missed = append(missed, filepath.Base(file)+" is "+verdict)
		}
	}
	atLeast(fmt.Sprintf("GoKer: of %d bugs, violated", len(files)), count["violated"], 102, "%s", strings.Join(missed, ", "))
	atMost("the same: proved", count["proved"], 0, "")
}

// worstVerdict checks the tests in a folder, and returns "violated" if any is.
func (b *bench) worstVerdict(folder string) (verdict string) {
	check := exec.Command(filepath.Join(b.dir, "ravel"), "check", ".", "--json", "--timeout", "1m")
	check.Dir, check.Stderr = folder, os.Stderr
	output, _ := check.Output() // the exit code only repeats the verdicts
	var suite struct{ Results []struct{ Verdict string } }
	if err := json.Unmarshal(output, &suite); err != nil {
		log.Fatalf("%s: %v", folder, err)
	}
	for _, test := range suite.Results {
		if verdict != "violated" {
			verdict = test.Verdict
		}
	}
	return verdict
}
