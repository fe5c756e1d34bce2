package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"github.com/ravel/ravel/internal/testenv"
)

var thisPlatform = platform{runtime.GOOS, runtime.GOARCH}

func TestPythonVersion(t *testing.T) {
	for described, want := range map[string]string{
		"v1.2.0": "1.2.0", "v1.2.0-3-gABC-dirty": "1.2.0+3.gabc.dirty", "0fea852": "0+0fea852", "unknown": "0+unknown",
	} {
		if got := pythonVersion(described); got != want {
			t.Errorf("%s: got %s, want %s", described, got, want)
		}
	}
}

func TestNoticesNameWhatTheBinaryHolds(t *testing.T) {
	notices, err := collectNotices(thisPlatform)
	if err != nil {
		t.Fatal(err)
	}
	for part, isLinked := range map[string]bool{
		"Go: LICENSE": true, "gonum.org/v1/gonum": true, "github.com/spf13/cobra": true, "Graphviz is copyright": true, "chromedp": false,
	} {
		if strings.Contains(string(notices.content), part) != isLinked {
			t.Errorf("%s: want %v", part, isLinked)
		}
	}
}

// installWheel returns the bin folder of a new environment that has pytest, and a wheel of this source.
func installWheel(t *testing.T) string {
	testenv.ServicesPython(t)
	content, err := os.ReadFile(string(testenv.BuildRavel(t)))
	if err != nil {
		t.Fatal(err)
	}
	folder := t.TempDir()
	t.Chdir("../..")
	if err := writeWheel(folder, thisPlatform, "v1.0.0", file{"ravel", content, true}, file{name: "NOTICES.txt"}); err != nil {
		t.Fatal(err)
	}
	wheels, _ := filepath.Glob(filepath.Join(folder, "*.whl"))
	return pipInstall(t, wheels[0])
}

var outcome = regexp.MustCompile(`(?m)^\S+::(test_\w+).* ([A-Z]+) +\[`)

func TestTheWheelGivesPytestTheVerdicts(t *testing.T) {
	folder := testenv.Copy(t, "testdata/shop")
	bin := installWheel(t)
	tools := t.TempDir() // all that is on PATH, so there is no Go
	if err := os.Symlink(testenv.Need(t, "true"), filepath.Join(tools, "true")); err != nil {
		t.Fatal(err)
	}
	const patient, one = "--ravel-args=--timeout=5m", "test_till.py::test_option"
	for name, c := range map[string]struct {
		args           []string
		outcomes, says string
	}{
		"no flag": {nil, "racy PASSED, locked PASSED, locked PASSED, left_to_pytest PASSED, refused PASSED, option PASSED, after_another_file PASSED", "7 passed in"},
		"all": {
			[]string{"--ravel", patient},
			"racy FAILED, locked PROVED, locked PROVED, left_to_pytest PASSED, refused FAILED, option PROVED, after_another_file PASSED", "ravel --python=",
		},
		"-x":       {[]string{"--ravel", patient, "-x"}, "racy FAILED", "ravel: 1 violated\n"},
		"-m":       {[]string{"--ravel", patient, "-m", "repaired"}, "locked PROVED, locked PROVED", "ravel: 2 proved\n"},
		"accepted": {[]string{"--ravel", patient + " --accept refused", "-k", "refused"}, "refused PASSED", "ravel: 1 refused\n"},
		// The option's value is the same word as the name of the test, which is not passed on.
		"option":   {[]string{"--ravel", patient, one, "--currency", one}, "option FAILED", "'" + one + "'"},
		"bad flag": {[]string{"--ravel", "--ravel-args=--timeuot=1s", "-k", "racy"}, "racy FAILED", "--timeout"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			pytest := exec.Command(filepath.Join(bin, "python"), append([]string{"-m", "pytest", "-v", "-p", "no:cacheprovider"}, c.args...)...)
			pytest.Dir, pytest.Env = folder, append(os.Environ(), "PATH="+tools, "COLUMNS=200", "PYTHONDONTWRITEBYTECODE=1")
			out, err := pytest.CombinedOutput()
			var outcomes []string
			for _, line := range outcome.FindAllStringSubmatch(string(out), -1) {
				outcomes = append(outcomes, strings.TrimPrefix(line[1], "test_")+" "+line[2])
			}
			fails := strings.Contains(c.outcomes, "FAILED")
			if strings.Join(outcomes, ", ") != c.outcomes || !strings.Contains(string(out), c.says) || (err != nil) != fails {
				t.Errorf("want %s, and %q; got %v:\n%s", c.outcomes, c.says, err, out)
			}
		})
	}
}
