package python_test

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	py "github.com/ravel/ravel/internal/lang/python"
	"github.com/ravel/ravel/internal/testenv"
)

const passingTest = "import asyncio\ndef test_it():\n    asyncio.run(asyncio.sleep(0))\n"

func saveAll(t *testing.T, files map[string]string) string {
	t.Helper()
	folder, _ := filepath.EvalSymlinks(t.TempDir())
	for name, content := range files {
		save(t, filepath.Join(folder, name), content)
	}
	return folder
}

func TestServicesListWhatPytestCollects(t *testing.T) {
	python := testenv.ServicesPython(t)
	for name, c := range map[string]struct {
		files  map[string]string
		errors []string // words for each thing that cannot be collected
	}{
		"globs in testpaths": {files: map[string]string{
			"pytest.ini":                   "[pytest]\ntestpaths = tests pkgs/**/checks missing\npython_files = *.py",
			"tests/one.py":                 passingTest,
			"pkgs/a/deep/checks/two.py":    passingTest,
			"pkgs/b/test_not_in_a_path.py": passingTest,
		}},
		"doctests, classes and ignored files": {files: map[string]string{
			"tox.ini":         "[pytest]\naddopts = --doctest-modules -k 'not unwanted'",
			"conftest.py":     "collect_ignore = ['test_ignored.py']",
			"library.py":      "'''\n>>> 1\n1\n'''",
			"test_notes.txt":  ">>> 2\n2\n",
			"test_ignored.py": passingTest,
			"test_class.py":   "class Base:\n    def test_a(self): pass\n    def test_unwanted(self): pass\nclass TestB(Base): pass",
		}},
		"things that do not load": {files: map[string]string{
			"pytest.ini":            "[pytest]",
			"a/test_same.py":        passingTest,
			"b/test_same.py":        passingTest,
			"c/deep/conftest.py":    "import not_installed",
			"c/deep/suffix_test.py": passingTest,
			"test_class.py":         "import pytest\nclass TestIt:\n    @pytest.mark.parametrize('absent', [1])\n    def test_it(self): pass\n" + passingTest,
			"test_syntax.py":        "def test_it(:",
		}, errors: words("import file mismatch", "conftest.py:1: ModuleNotFoundError", "uses no argument 'absent'", "test_syntax.py:1: SyntaxError")},
	} {
		t.Run(name, func(t *testing.T) {
			folder := saveAll(t, c.files)
			t.Chdir(folder)
			before := contentOf(t, folder)
			var listed []string
			var errors string
			for _, test := range listTests(t, py.Program{Path: ".", Python: python}) {
				if _, name, _ := strings.Cut(test.Name, "::"); name == "" || name == "TestIt" {
					errors += verdictOf(t, test.Program) + "\n"
				} else {
					listed = append(listed, test.Name)
				}
			}
			if after := contentOf(t, folder); after != before {
				t.Errorf("the files were\n%s\nand are\n%s", before, after)
			}
			output, _ := exec.Command(python, "-m", "pytest", "--collect-only", "-q").Output()
			collected, _, _ := strings.Cut(string(output), "\n\n")
			if want := strings.Split(collected, "\n"); !slices.Equal(listed, want) {
				t.Errorf("ravel lists %q, and pytest %q", listed, want)
			}
			wantWords(t, errors, c.errors...)
			if count := strings.Count(string(output), "\nERROR "); strings.Count(errors, "\n") != count {
				t.Errorf("pytest has %d errors, and ravel these: %s", count, errors)
			}
		})
	}
}

func TestServicesTestsThatGiveUp(t *testing.T) {
	t.Parallel()
	folder := saveAll(t, map[string]string{"pytest.ini": "[pytest]\nasyncio_mode = auto", "test_it.py": `
import asyncio, pytest, unittest
@pytest.mark.xfail(False, reason="elsewhere")
async def test_xfail():
    await asyncio.sleep(0)
    pytest.xfail("known")
async def test_skip_in_a_task():
    async def skip(): pytest.skip("not here")
    await asyncio.create_task(skip())
async def test_skip_in_some_orders():
    order = []
    async def note(n): order.append(n)
    await asyncio.gather(note(0), note(1))
    if order[0]: pytest.skip("rare")
class Cases(unittest.IsolatedAsyncioTestCase):
    async def test_xfail(self): pytest.xfail("known")
`})
	wantSuite(t, testenv.ServicesPython(t), filepath.Join(folder, "test_it.py"), map[string][]string{
		"test_xfail":               {"skipped", "expected to fail"},
		"test_skip_in_a_task":      {"skipped", "not here"},
		"test_skip_in_some_orders": {"proved"},
		"Cases::test_xfail":        {"skipped", "expected to fail"},
	})
}

func TestAnUntestedPytestIsRefusedByName(t *testing.T) {
	folder := saveAll(t, map[string]string{"site-packages/pytest.py": "__version__ = '42.0.1'", "test_it.py": passingTest})
	t.Setenv("PYTHONPATH", filepath.Join(folder, "site-packages"))
	got := verdictOf(t, py.Program{Path: filepath.Join(folder, "test_it.py::test_it"), Python: testenv.Need(t, "python3")})
	wantWords(t, got, "refused: ", "pytest 42.0.1 is installed", "7 to 9")
}

func TestALongFileRunsWithoutTheTestsThatNothingNames(t *testing.T) {
	t.Parallel()
	source := `import unittest
made = []
def noting(function): return made.append(function) or function
class Base(unittest.IsolatedAsyncioTestCase):
    async def test_it(self):
        assert len(made) == 1 and self.test_named() == 1
        assert hasattr(self, "test_" + "7") == WHOLE
    def test_named(self): return 1
    @noting
    def test_decorated(self): pass
`
	for i := range 50 {
		source += fmt.Sprintf("    def test_%d(self): pass\n", i)
	}
	for _, end := range []string{"WHOLE = False", "WHOLE = bool(globals())"} {
		folder := saveAll(t, map[string]string{"test_long.py": source + "class TestIt(Base): pass\n" + end})
		p := py.Program{Path: filepath.Join(folder, "test_long.py::TestIt::test_it"), Python: testenv.Need(t, "python3")}
		wantWords(t, verdictOf(t, p), "proved: ")
	}
}
