package cmd

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/ravel/ravel/cmd/internal/exit"
	"github.com/ravel/ravel/internal/testenv"
)

var (
	consoleBlock = regexp.MustCompile("(?ms)^```console\n(.*?)^```$")
	exitComment  = regexp.MustCompile(` +# exits \d+$`)
	seconds      = regexp.MustCompile(` +\d+\\\.\d+s  `) // in a suite's table, once that is quoted
	prompt       = regexp.MustCompile(`(?m)^\$ `)
)

// TestDocs runs the console blocks of each page, in order and in one folder. A
// line that starts with "$ " is a command, and what follows is its output, in
// which the line "..." stands for any lines. A command must exit with 0, unless it
// ends in a comment such as "# exits 1". Standard error counts only with the code 2.
func TestDocs(t *testing.T) {
	testenv.Long(t)
	guides, _ := filepath.Glob("../docs/*.md") // the patterns are well formed
	others, _ := filepath.Glob("../docs/*/*.md")
	for _, page := range slices.Concat(guides, others, []string{"../README.md"}) {
		t.Run(strings.ReplaceAll(strings.TrimPrefix(strings.TrimPrefix(page, "../"), "docs/"), "/", "-"), func(t *testing.T) {
			t.Parallel()
			checkPage(t, page)
		})
	}
}

func checkPage(t *testing.T, page string) {
	source, err := os.ReadFile(page)
	if err != nil {
		t.Fatal(err)
	}
	if !consoleBlock.Match(source) {
		return
	}
	path := os.Getenv("PATH")
	if page == "../docs/python.md" {
		path = filepath.Dir(testenv.ServicesPython(t)) + string(filepath.ListSeparator) + path
	}
	folder := t.TempDir()
	for _, name := range []string{"programs", "docs", "internal/lang/python/testdata/sockets"} {
		if err := os.CopyFS(filepath.Join(folder, name), os.DirFS(filepath.Join("..", name))); err != nil {
			t.Fatal(err)
		}
	}
	updated := consoleBlock.ReplaceAllStringFunc(string(source), func(block string) string {
		parts := prompt.Split(consoleBlock.FindStringSubmatch(block)[1], -1)
		for i, part := range parts[1:] {
			command, shown, _ := strings.Cut(part, "\n")
			t.Run(fmt.Sprintf("%.60s", command), func(t *testing.T) {
				parts[i+1] = checkCommand(t, folder, path, command, shown)
			})
		}
		return "```console\n" + strings.Join(parts, "$ ") + "```"
	})
	if *testenv.Update && updated != string(source) {
		testenv.Golden(t, page, []byte(updated))
	}
}

// checkCommand returns the command and the output that the page should show.
func checkCommand(t *testing.T, folder, path, command, shown string) string {
	if strings.Contains(command, ".py") || strings.Contains(shown, ".py") {
		testenv.Need(t, "python3")
	}
	if strings.Contains(command, "programs/goroutine") {
		testenv.Go(t)
	}
	shell := exec.Command(testenv.Need(t, "sh"), "-c", command)
	shell.Dir, shell.Env = folder, append(os.Environ(), "PATH="+path)
	var stderr bytes.Buffer
	shell.Stderr = &stderr
	output, err := shell.Output()
	code, err := exitCode(err)
	if err != nil {
		t.Fatal(err)
	}
	if code == exit.Bad {
		output = append(output, stderr.Bytes()...)
	}
	line := exitComment.ReplaceAllString(command, "")
	if code != exit.Done {
		line += fmt.Sprint("  # exits ", code)
	}
	if line != command && !*testenv.Update {
		t.Errorf("the command exits with %d\n%s", code, &stderr)
	}
	if shows(shown, string(output)) {
		return line + "\n" + shown
	}
	if !*testenv.Update {
		t.Errorf("the page shows\n%s\nbut the command prints\n%s\nIf that is meant, run the test with -update.", shown, output)
	}
	return line + "\n" + string(output)
}

func shows(shown, output string) bool {
	pattern := `\A`
	for line := range strings.Lines(shown) {
		if strings.TrimSpace(line) == "..." {
			pattern += `(?:.*\n)*`
		} else {
			pattern += seconds.ReplaceAllLiteralString(regexp.QuoteMeta(line), ` +[\d.]+s  `)
		}
	}
	return regexp.MustCompile(pattern + `\z`).MatchString(output)
}

func TestShows(t *testing.T) {
	for shown, want := range map[string]bool{
		"a\nb\nc\n": true, "a\n...\n": true, "...\nb\n...\n": true, "a\n...\nb\nc\n": true,
		"": false, "a\nb\n": false, "...\nb\n": false, "a\n.\nc\n": false,
	} {
		if shows(shown, "a\nb\nc\n") != want {
			t.Errorf("%q: want %v", shown, want)
		}
	}
}

func TestDocsPicturesAreCurrent(t *testing.T) {
	testenv.Long(t)
	for name, command := range map[string]string{
		"fib1.svg":        "explore fib1 --seeds 1000",
		"fib2.svg":        "explore fib2 --seeds 1000",
		"lost-update.svg": "check lost-update",
		"outcomes.svg":    "explore philosophers:n=5 --exhaustive --view outcomes",
		"compare.svg":     "compare fib1 fib2 --view tasks",
		"growth.svg":      "compare fib1 fib2 --symbolic --sweep n=2..12",
	} {
		folder := t.TempDir()
		want := exit.Done
		if strings.HasPrefix(command, "check") {
			want = exit.Violated
		}
		ravel(t, folder, want, append(strings.Fields(command), "-o", name)...)
		testenv.Golden(t, "../docs/img/"+name, readFile(t, folder, name))
	}
}

func readFile(t *testing.T, path ...string) []byte {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(path...))
	if err != nil {
		t.Fatal(err)
	}
	return data
}
