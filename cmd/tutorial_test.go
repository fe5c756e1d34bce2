package cmd

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/ravel/ravel/internal/testenv"
)

// TestTutorial does as the tutorial says, in a module of its own. A go block is the
// file that its first line names, a diff block edits main.go, and a shell block is
// run. A command that shows no output must succeed.
func TestTutorial(t *testing.T) {
	if testing.Short() {
		t.Skip("builds another module")
	}
	t.Parallel()
	root, err := filepath.Abs("..")
	if err != nil {
		t.Fatal(err)
	}
	folder := t.TempDir()
	write := func(name, content string) {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(content), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	write("go.sum", string(readFile(t, root, "go.sum"))) // spares the test a checksum server

	blanks := regexp.MustCompile(`(?m) +$`) // go test indents even empty lines
	blocks := regexp.MustCompile("(?ms)^```(go|diff|shell)\n(.*?)^```$")
	for _, block := range blocks.FindAllStringSubmatch(string(readFile(t, root, "docs/tutorial.md")), -1) {
		switch kind, body := block[1], block[2]; kind {
		case "go":
			name, _, _ := strings.Cut(strings.TrimPrefix(body, "// "), "\n")
			write(name, body)
		case "diff":
			sides := map[byte]string{}
			for line := range strings.Lines(body) {
				sides[line[0]] += line[1:]
			}
			write("main.go", strings.Replace(string(readFile(t, folder, "main.go")), sides['-'], sides['+'], 1))
		case "shell":
			for _, part := range prompt.Split(body, -1)[1:] {
				command, shown, _ := strings.Cut(part, "\n")
				shell := exec.Command(testenv.Need(t, "sh"), "-c", strings.Replace(command, "../ravel", `"$CLONE"`, 1))
				shell.Dir, shell.Env = folder, append(os.Environ(), "CLONE="+root, "GOFLAGS=-vet=off "+os.Getenv("GOFLAGS"))
				output, err := shell.CombinedOutput()
				if shown == "" && err != nil || shown != "" && !shows(shown, blanks.ReplaceAllString(string(output), "")) {
					t.Fatalf("the page shows\n$ %s\nbut the command gives %v and prints\n%s", part, err, output)
				}
			}
		}
	}
}
