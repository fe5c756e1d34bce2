package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
)

// An event is a line of go test -json.
type event struct{ Action, Package, Test, Output string }

// logged matches what a test logs. The first such line of a skipped test is its reason.
var logged = regexp.MustCompile(`(?m)^\s+\S+\.go:\d+: (.*)$`)

// report prints what plain go test would, then the skipped tests and the totals.
// It returns how many were skipped without naming another make target that runs them.
func report(w io.Writer, events io.Reader) (missed int, err error) {
	output := map[[2]string][]string{}
	skipped := map[string][]string{}
	count := map[string]int{}
	for decoder := json.NewDecoder(events); ; {
		var e event
		if err := decoder.Decode(&e); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return 0, err
		}
		key := [2]string{e.Package, e.Test}
		switch {
		case e.Test == "":
			if e.Output != "PASS\n" && !strings.HasPrefix(e.Output, "?") {
				fmt.Fprint(w, e.Output)
			}
		case e.Action == "output":
			output[key] = append(output[key], e.Output)
		case e.Action == "skip":
			why := reason(strings.Join(output[key], ""))
			skipped[why] = append(skipped[why], path.Base(e.Package)+"."+e.Test)
			fallthrough
		case e.Action == "pass":
			delete(output, key)
			fallthrough
		case e.Action == "fail":
			count[e.Action]++
		}
	}
	// What is left is from tests that failed, or never ended.
	for _, key := range slices.SortedFunc(maps.Keys(output), func(a, b [2]string) int { return slices.Compare(a[:], b[:]) }) {
		fmt.Fprint(w, strings.Join(output[key], ""))
	}
	for _, why := range slices.Sorted(maps.Keys(skipped)) {
		slices.Sort(skipped[why])
		fmt.Fprintf(w, "skipped (%s):\n  %s\n", why, strings.Join(skipped[why], "\n  "))
		if !strings.Contains(why, "make test-") {
			missed += len(skipped[why])
		}
	}
	fmt.Fprintf(w, "%d passed, %d failed, %d skipped\n", count["pass"], count["fail"], count["skip"])
	return missed, nil
}

func reason(output string) string {
	if line := logged.FindStringSubmatch(output); line != nil {
		return line[1]
	}
	return "no reason given"
}
