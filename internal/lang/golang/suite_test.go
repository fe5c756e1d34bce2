package golang_test

import (
	"encoding/json"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/ravel/ravel/internal/testenv"
)

const suites = "testdata/suites"

// verdicts returns the verdict of each test in the JSON of a suite.
func verdicts(t *testing.T, result testenv.Result) map[string]string {
	t.Helper()
	var suite struct {
		Results []struct{ Program, Verdict string }
	}
	if err := json.Unmarshal([]byte(result.Stdout), &suite); err != nil {
		t.Fatalf("%v in %+v", err, result)
	}
	all := map[string]string{}
	for _, r := range suite.Results {
		all[r.Program] = r.Verdict
	}
	return all
}

func requireText(t *testing.T, got string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if !strings.Contains(got, want) {
			t.Errorf("no %q in:\n%s", want, got)
		}
	}
}

func writeFiles(t *testing.T, folder string, files map[string]string) {
	t.Helper()
	for name, content := range files {
		path := filepath.Join(folder, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
			t.Fatal(err)
		}
	}
}

func TestSuites(t *testing.T) {
	testenv.Go(t)
	ravel := testenv.BuildRavel(t)
	t.Run("faults", testenv.Faults{Folder: suites, Ravel: ravel, Flags: []string{"--timeout", "5m"}}.Run)
	for name, test := range map[string]func(*testing.T, testenv.Ravel){
		"verdicts": testVerdicts, "as go test": testListsWhatGoTestRuns, "flags": testFlags, "start": testStart,
		"junit": testJUnitAndAnnotations, "patterns": testPatterns, "home": testUnwritableHome, "secrets": testSecrets,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, ravel)
		})
	}
}

func testVerdicts(t *testing.T, ravel testenv.Ravel) {
	result := ravel.Run(t, suites, "check", "--json", "--timeout", "5m", "./kinds", "./never", "./directives", "./together", "./norace", "./tm")
	want := map[string]string{}
	for verdict, names := range map[string]string{
		"proved": "kinds::Test kinds::TestTwice kinds::FuzzGood kinds::Example_unordered kinds::Example_captured " +
			"directives::TestAllowed together::TestA together::TestB together::TestSerial norace::TestBoth tm::TestMode@1",
		"violated": "kinds::TestTwice#01 kinds::FuzzCorpus kinds::Example_ordered kinds::Example_late " +
			"directives::TestLeaks norace::TestFails tm::TestMode@2",
		"inconclusive": "directives::TestNoTime norace::TestPasses",
		"skipped":      "kinds::FuzzSkipped never::TestIdle directives::TestSkipped",
		"refused":      "directives::TestTypo",
		"sampled":      "together::TestA+TestB",
	} {
		for name := range strings.FieldsSeq(names) {
			want["./"+name] = verdict
		}
	}
	if got := verdicts(t, result); !maps.Equal(got, want) {
		t.Errorf("got %v\nwant %v", got, want)
	}
	requireText(t, ravel.Run(t, suites, "CGO_ENABLED=0", "check", "./nocgo::TestCounter").Stdout, "inconclusive", "C compiler")
	requireText(t, ravel.Run(t, suites, "check", "./noisy", "--seeds", "10", "--timeout", "5m").Stdout, "at noisy_test.go:13 and")
}

func testListsWhatGoTestRuns(t *testing.T, ravel testenv.Ravel) {
	packages := []string{"./kinds", "./names", "./norace"}
	command := exec.Command("go", append([]string{"test", "-vet=off", "-list", "."}, packages...)...)
	command.Dir = suites
	listed, err := command.Output()
	if err != nil {
		t.Fatal(err)
	}
	name := regexp.MustCompile(`\b(Test|Fuzz|Example)\w*`)
	want := name.FindAllString(string(listed), -1)
	got := name.FindAllString(ravel.Run(t, suites, append([]string{"list"}, packages...)...).Stdout, -1)
	if !slices.Equal(got, want) || len(want) == 0 {
		t.Errorf("got %v\nwant %v", got, want)
	}
	filter := []string{"./kinds", "./broken/bad", "--run", "^TestTwice$|^Test$", "--skip", "#"}
	checked := slices.Sorted(maps.Keys(verdicts(t, ravel.Run(t, suites, append([]string{"check", "--json"}, filter...)...))))
	shown := regexp.MustCompile(`(?m)^\S+`).FindAllString(ravel.Run(t, suites, append([]string{"list"}, filter...)...).Stdout, -1)
	if slices.Sort(shown); !slices.Equal(checked, shown) || len(shown) != 3 {
		t.Errorf("check takes %v, and list %v", checked, shown)
	}
}

func testFlags(t *testing.T, ravel testenv.Ravel) {
	const message = "4 true true (1 2) [x] true"
	found := ravel.Run(t, suites, "GOFLAGS=-v -count=1", "check", "./flags::TestFlags", "-short",
		"-ldflags", "-s -X 'cases/flags.version=1 2'", "--", "-count", "3", "-size", "4", "x")
	requireText(t, found.Stdout, message)
	_, pasted, _ := strings.Cut(found.Stdout, "Replay it:")
	replay := exec.Command("sh", "-c", "GOFLAGS=-v "+strings.TrimSpace(pasted))
	replay.Dir = suites
	again, _ := replay.CombinedOutput()
	requireText(t, string(again), message)

	got := verdicts(t, ravel.Run(t, suites, "check", "./flags", "--json", "--", "-run", "Table/good"))
	if got["./flags::TestFlags"] != "skipped" || got["./flags::TestTable"] != "proved" {
		t.Errorf("with -run: %v", got)
	}
	requireText(t, ravel.Run(t, suites, "check", "./flags::TestFlags", "--", "-typo").Stderr, "flag provided but not defined: -typo")
}

func testStart(t *testing.T, ravel testenv.Ravel) {
	for setting, want := range map[string]string{
		"IN_INIT=block": "it blocks, at hangs_test.go:13, in init",
		"IN_INIT=spin":  "at hangs_test.go:21, in init",
		"IN_MAIN=sleep": "it takes too many steps, at hangs_test.go:16, in TestMain",
		"IN_MAIN=exit":  "no database, at hangs_test.go:19, in TestMain",
	} {
		if setting != "IN_INIT=spin" || os.Getenv("RAVEL_SLOW") != "" {
			requireText(t, ravel.Run(t, suites, setting, "check", "./hangs::TestNothing").Stderr, want)
		}
	}
}

func testJUnitAndAnnotations(t *testing.T, ravel testenv.Ravel) {
	path := filepath.Join(t.TempDir(), "junit.xml")
	result := ravel.Run(t, suites, "GITHUB_ACTIONS=true", "GITHUB_WORKSPACE=..", "check", "./broken/...", "./ld::TestVersion", "-o", path)
	junit, _ := os.ReadFile(path)
	requireText(t, regexp.MustCompile(` time="[\d.]+"`).ReplaceAllString(string(junit), ""),
		`tests="5" failures="1" errors="3" skipped="0"`,
		`<testcase classname="cases/broken/ok" name="TestOK" file="broken/ok/a_test.go" line="5">`,
		`<error type="broken" message="does not build: broken/bad/a_test.go:5:30: undefined: nope">`)
	requireText(t, result.Stderr,
		"::error file=suites/broken/untested/a.go,line=3,title=./broken/untested is broken::",
		"::error file=suites/ld/ld_test.go,line=9,title=./ld%3A%3ATestVersion is violated::")
}

func testPatterns(t *testing.T, ravel testenv.Ravel) {
	folder := t.TempDir()
	const test = "package p\nimport \"testing\"\nfunc TestP(*testing.T) {}\n"
	writeFiles(t, folder, map[string]string{
		"space/go.work":    "go 1.26\nuse (\n./one\n./two\n)\n",
		"space/one/go.mod": "module one\ngo 1.26\n", "space/one/p_test.go": test, "space/one/ab/p_test.go": test, "space/one/abc/p_test.go": test,
		"space/two/go.mod": "module two\ngo 1.26\n", "space/two/p_test.go": test,
		"elsewhere/p_test.go": test,
	})
	for link, target := range map[string]string{"space/one/linked": "../../elsewhere", "shortcut": "space/one"} {
		if err := os.Symlink(target, filepath.Join(folder, link)); err != nil {
			t.Fatal(err)
		}
	}
	for call, want := range map[string]string{
		"space work":             "./one ./one/ab ./one/abc ./two",
		"space/one ./ab...":      "./ab ./abc",
		"space/one one":          "one",
		"space/one one/ab/...":   "./ab",
		"space/one ./linked":     "./linked",
		"space/one/linked ../ab": "../ab",
		"shortcut ./...":         ". ./ab ./abc",
	} {
		from, pattern, _ := strings.Cut(call, " ")
		result := ravel.Run(t, filepath.Join(folder, from), "list", pattern)
		if got := strings.Join(strings.Fields(strings.ReplaceAll(result.Stdout, "::TestP", "")), " "); got != want {
			t.Errorf("%s: got %q, want %q\n%s", call, got, want, result.Stderr)
		}
	}
	requireText(t, ravel.Run(t, filepath.Join(folder, "space/one"), "check", "./linked::TestP").Stdout, "proved")
}

func testUnwritableHome(t *testing.T, ravel testenv.Ravel) {
	folders, err := exec.Command("go", "env", "GOCACHE", "GOMODCACHE").Output()
	if err != nil {
		t.Fatal(err)
	}
	goCache, modules, _ := strings.Cut(strings.TrimSpace(string(folders)), "\n")
	temporary := t.TempDir()
	home := []string{"HOME=" + os.DevNull, "XDG_CACHE_HOME=", "GOCACHE=" + goCache, "GOMODCACHE=" + modules, "TMPDIR=" + temporary}
	if strings.HasPrefix(os.Getenv("RAVEL_GO"), "go") {
		t.Skip("a fetched toolchain would be compiled again under its new name")
	}
	requireText(t, ravel.Run(t, suites, append(home, "check", "./broken/ok::TestOK")...).Stdout, "proved")
	programs := filepath.Join(temporary, "*", "go", "program-*")
	built, _ := filepath.Glob(programs)
	requireText(t, ravel.Run(t, suites, append(home, "clean")...).Stdout, "removed")
	if left, _ := filepath.Glob(programs); len(built) != 1 || len(left) != 0 {
		t.Errorf("built %v, and clean left %v", built, left)
	}
}

func testSecrets(t *testing.T, ravel testenv.Ravel) {
	testenv.RequireNoSecret(t, ravel.Runner(t, suites), "./secrets::TestLeaks", "--", "-key="+testenv.Secret)
	testenv.RequireNoSecret(t, ravel.Runner(t, suites), "./secrets")
}
