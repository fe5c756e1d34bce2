package cmd

import (
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// Each arrow of the diagram is an import, and each import between its boxes is a way along arrows.
// A package belongs to the box with the longest name that its path starts with.
func TestTheDiagramMatchesTheImports(t *testing.T) {
	arrows := map[string][]string{}
	var boxes []string
	page := string(readFile(t, "../docs/internals/architecture.md"))
	for _, line := range regexp.MustCompile(`(?m)^ +(\S+) --> (.*\S)`).FindAllStringSubmatch(page, -1) {
		arrows[line[1]] = strings.Split(line[2], " & ")
		boxes = append(append(boxes, line[1]), arrows[line[1]]...)
	}
	boxOf := func(path string) (box string) {
		_, path, _ = strings.Cut(path, "/ravel/")
		for _, name := range boxes {
			if strings.HasPrefix(path+"/", name+"/") && len(name) > len(box) {
				box = name
			}
		}
		return box
	}
	var leadsTo func(from, to string) bool
	leadsTo = func(from, to string) bool {
		return from == to || slices.ContainsFunc(arrows[from], func(next string) bool { return leadsTo(next, to) })
	}
	listing, err := exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, "../...").Output()
	if err != nil || len(arrows) == 0 {
		t.Fatalf("%d boxes have arrows; go list gives %v", len(arrows), err)
	}
	imports := map[[2]string]bool{}
	for line := range strings.Lines(string(listing)) {
		paths := strings.Fields(line)
		for _, path := range paths[1:] {
			from, to := boxOf(paths[0]), boxOf(path)
			imports[[2]string{from, to}] = true
			if from != "" && to != "" && !strings.HasSuffix(paths[0], "/simtest") && !leadsTo(from, to) {
				t.Errorf("%s imports %s, and the diagram does not show that", paths[0], path)
			}
		}
	}
	for from, targets := range arrows {
		for _, to := range targets {
			if !imports[[2]string{from, to}] {
				t.Errorf("the diagram has %s --> %s, which is no import", from, to)
			}
		}
	}
}
