package python_test

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/ravel/ravel/explore"
	py "github.com/ravel/ravel/internal/lang/python"
	"github.com/ravel/ravel/internal/model"
	"github.com/ravel/ravel/internal/testenv"
)

const (
	onlyOutOfOrder = "violated, but not first in, first out"
	suites         = "testdata/suites/"
)

// verdictOf checks a program, and words the result as "verdict: details".
func verdictOf(t *testing.T, p explore.Program) string {
	t.Helper()
	report, err := explore.Check(t.Context(), p, explore.Options{Workers: 1})
	switch {
	case errors.Is(err, model.ErrSkipped):
		return "skipped: " + err.Error()
	case err != nil:
		return "refused: " + err.Error()
	}
	var text strings.Builder
	if err := report.WriteText(&text, 1000, "ravel"); err != nil {
		t.Fatal(err)
	}
	if strings.Contains(text.String(), "differs between runs") {
		t.Errorf("a run was not as fresh as the first: %s", &text)
	}
	if strings.Contains(text.String(), "That order reaches no failure") {
		return onlyOutOfOrder + ": " + text.String()
	}
	return report.Verdict + ": " + text.String()
}

func listTests(t *testing.T, p py.Program) []model.Test {
	t.Helper()
	tests, err := p.Tests(model.Settings{Context: t.Context()})
	if err != nil {
		t.Fatal(err)
	}
	return tests
}

// wantSuite checks each test of a suite. It wants a verdict and then words of the report, by
// the end of the test's name. The suite's folder must be left as it was.
func wantSuite(t *testing.T, python, path string, want map[string][]string) {
	t.Helper()
	before := filesUnder(t, suites)
	for _, test := range listTests(t, py.Program{Path: path, Python: python}) {
		name := strings.TrimLeft(strings.TrimPrefix(filepath.ToSlash(test.Name), path), "/:")
		wanted, ok := want[name]
		if !ok {
			t.Errorf("%s was not expected", name)
			continue
		}
		delete(want, name)
		got := verdictOf(t, test.Program)
		if !strings.HasPrefix(got, wanted[0]+": ") {
			t.Errorf("%s: want %s, got %s", name, wanted[0], got)
		}
		wantWords(t, got, wanted[1:]...)
	}
	if len(want) > 0 {
		t.Errorf("%s were not listed", slices.Sorted(maps.Keys(want)))
	}
	if after := filesUnder(t, suites); !slices.Equal(before, after) {
		t.Errorf("the files were %q, and are now %q", before, after)
	}
}

func filesUnder(t *testing.T, folder string) (all []string) {
	t.Helper()
	err := fs.WalkDir(os.DirFS(folder), ".", func(name string, _ fs.DirEntry, err error) error {
		all = append(all, name)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return all
}

func wantTestCases(t *testing.T, python string) {
	t.Helper()
	wantSuite(t, python, suites+"plain", map[string][]string{
		"test_cases.py::Cases::test_fresh":    {"proved"},
		"test_cases.py::Cases::test_order":    {onlyOutOfOrder, "failed: AssertionError: Lists differ: [1, 0] != [0, 1]\n"},
		"test_cases.py::Cases::test_subtests": {"violated", "AssertionError: 1 != 0"},
		"test_cases.py::Cases::test_skipped":  {"skipped", "not today"},
		"test_cases.py::Cases::test_xfail":    {"skipped", "expected to fail"},
	})
	single := py.Program{Path: "testdata/services/test_unittest.py::T::test_it", Python: python}
	wantWords(t, verdictOf(t, single), "violated: ", "\nfailed: AssertionError: 1 != 2\n")
}

// withoutPackages returns a Python that can import no installed package, and a file that
// gets a byte each time that it starts.
func withoutPackages(t *testing.T, python string) (command, starts string) {
	t.Helper()
	testenv.Need(t, "sh")
	starts = filepath.Join(t.TempDir(), "starts")
	// Python can open no file outside its own folder for writing, so it inherits this one.
	inherited, err := syscall.Open(starts, syscall.O_WRONLY|syscall.O_CREAT|syscall.O_APPEND, 0o600)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = syscall.Close(inherited) })
	command = save(t, starts+".sh", fmt.Sprintf(`#!/bin/sh
%[1]q -S -c 'import os; os.write(%[2]d, b"x")'
exec %[1]q -S "$@"
`, python, inherited))
	if err := os.Chmod(command, 0o755); err != nil {
		t.Fatal(err)
	}
	return command, starts
}

func TestUnittestWithoutPytest(t *testing.T) {
	onBothEnds(t, func(t *testing.T, python string) {
		command, starts := withoutPackages(t, python)
		wantTestCases(t, command)
		if lines, _ := os.ReadFile(starts); len(lines) != 5 {
			t.Errorf("Python was started %d times; want once to list a suite, twice for all its tests, and twice for a single test", len(lines))
		}
	})
}

func TestServicesUnittestUnderPytest(t *testing.T) {
	t.Parallel()
	wantTestCases(t, testenv.ServicesPython(t))
}

func TestServicesFixtures(t *testing.T) {
	t.Parallel()
	wantSuite(t, testenv.ServicesPython(t), suites+"strict/tests/test_fixtures.py", map[string][]string{
		"test_each_scope_is_fresh":            {"proved"},
		"test_lost_update":                    {"violated", "\nfailed: AssertionError: assert 1 == 2\n", "where 1 = <counter.Counter object>.n", "fixture counter()"},
		"test_locked[a::b]":                   {"proved"},
		"test_locked[three]":                  {"proved"},
		"test_teardown_fails":                 {onlyOutOfOrder, "assert [1, 0] == [0, 1]"},
		"test_only_a_fixture_holds_the_state": {onlyOutOfOrder},
		"test_failure_before_a_hang":          {"violated", "failed: AssertionError: assert {'a': 1} == {'a': 2}"},
		"test_hang_in_teardown":               {"violated", "teardown of hangs_at_end() awaits Event.wait()"},
		"test_no_such_fixture":                {"refused", "no fixture named missing"},
		"TestClass::test_method":              {"proved"},
		"TestClass::test_raises":              {"violated", "DID NOT RAISE"},
	})
}

func TestServicesMarks(t *testing.T) {
	t.Parallel()
	wantSuite(t, testenv.ServicesPython(t), suites+"strict/tests/test_marks.py", map[string][]string{
		"test_relies_on_fifo":          {onlyOutOfOrder},
		"test_fifo":                    {"proved", "--order fifo"},
		"test_any_timers":              {"violated", "TimeoutError"},
		"test_bad_mark":                {"refused", "(order='lifo'): it needs 'any' or 'fifo'"},
		"test_skipped_by_conftest":     {"skipped", "too slow"},
		"test_skips_itself":            {"skipped", "not today"},
		"test_xfail":                   {"skipped", "xfail"},
		"test_xfail_elsewhere":         {onlyOutOfOrder},
		"test_skips_a_subtest":         {"proved"},
		"test_ignores_its_own_warning": {"proved"},
		"test_has_no_input":            {"proved"},
		"test_sequential":              {"skipped", "no task or thread"},
		"test_runs_its_own_loop":       {onlyOutOfOrder},
		"test_unmarked":                {"refused", "async def functions are not natively supported"},
	})
}

func TestServicesPatches(t *testing.T) {
	t.Parallel()
	wantSuite(t, testenv.ServicesPython(t), suites+"strict/tests/test_patches.py", map[string][]string{
		"test_monkeypatch":                               {"proved"},
		"test_patch_that_is_never_stopped":               {"proved"},
		"test_only_a_module_holds_the_mock":              {onlyOutOfOrder},
		"test_only_the_environment_holds_the_state":      {onlyOutOfOrder},
		"test_async_mock":                                {"proved"},
		"test_caplog":                                    {onlyOutOfOrder},
		"test_logs_that_nobody_reads":                    {"proved", " 11 states"},
		"test_capsys":                                    {"proved"},
		"test_only_pytest_holds_the_state[config-1]":     {onlyOutOfOrder},
		"test_only_pytest_holds_the_state[stash-1]":      {onlyOutOfOrder},
		"test_only_pytest_holds_the_state[properties-1]": {onlyOutOfOrder},
		"test_tmp_path":                                  {"proved"},
	})
}

func TestServicesOtherPlugins(t *testing.T) {
	t.Parallel()
	python := testenv.ServicesPython(t)
	wantSuite(t, python, suites+"strict/tests/deeper", map[string][]string{
		"test_anyio.py::test_group[add]":        {"violated", "test_group()", "== 3"},
		"test_anyio.py::test_group[add_locked]": {"proved"},
	})
	wantSuite(t, python, suites+"auto", map[string][]string{
		"test_auto.py::test_worker_of_a_fixture":        {"proved"},
		"test_auto.py::test_clock":                      {"proved"},
		"test_auto.py::test_log_that_is_asked_for_late": {onlyOutOfOrder},
	})
}

func TestServicesFilesThatDoNotLoad(t *testing.T) {
	t.Parallel()
	tests := listTests(t, py.Program{Path: suites + "strict", Python: testenv.ServicesPython(t)})
	var got []string
	for _, test := range tests {
		if !strings.Contains(test.Name, "::") {
			got = append(got, verdictOf(t, test.Program))
		}
	}
	if len(got) != 2 || len(tests) < 30 {
		t.Fatalf("among %d tests, these files do not load: %q", len(tests), got)
	}
	wantWords(t, got[0], "refused: ", "test_broken.py:1: ModuleNotFoundError")
	wantWords(t, got[1], "skipped: ", "could not import")
}

func TestServicesTestsNamedAlone(t *testing.T) {
	t.Parallel()
	python := testenv.ServicesPython(t)
	for path, want := range map[string][]string{
		"testdata/services/test_fixture.py::test_inc":          {"violated: ", "assert 1 == 2"},
		suites + "strict/tests/test_patches.py::test_tmp_path": {"proved: "},
		suites + "strict/tests/test_marks.py::test_fifo":       {"proved: "},
		suites + "strict/tests/test_marks.py::test_xfail":      {onlyOutOfOrder},
		suites + "strict/tests/test_marks.py::test_fif":        {"refused: ", "no such test"},
		suites + "strict/tests/test_fixtures.py::TestClass":    {"refused: ", "2 tests", "TestClass::test_method"},
		suites + "strict/tests/test_fixtures.py::test_locked[": {"refused: ", "no such test"},
	} {
		wantWords(t, verdictOf(t, py.Program{Path: path, Python: python}), want...)
	}
	if tests := listTests(t, py.Program{Path: suites + "strict/tests/test_fixtures.py::test_locked", Python: python}); len(tests) != 2 {
		t.Errorf("a function with two sets of parameters is %d tests", len(tests))
	}
}

func TestServicesOwnOptionsReachEveryCommand(t *testing.T) {
	t.Parallel()
	p := py.Program{Path: suites + "strict/tests/test_marks.py::test_fifo", Python: testenv.ServicesPython(t)}
	wantOutcomes(t, search(t, p, explore.Options{}), "returned passed")

	p.Path = suites + "strict/tests/test_marks.py::test_any_timers"
	report, _ := check(t, p, explore.Options{})
	again, err := explore.Replay(t.Context(), p, report.Failure.Schedule)
	if err != nil || again.Verdict != explore.Violated {
		t.Errorf("the replay gives %v, %v", again, err)
	}
}

func TestATestThatImportsOnlyOnceIsRefused(t *testing.T) {
	t.Parallel()
	file := save(t, filepath.Join(t.TempDir(), "test_once.py"), `import mimetypes, unittest
assert ".once" not in mimetypes.suffix_map
mimetypes.suffix_map.update({".once": ""})
class T(unittest.IsolatedAsyncioTestCase):
    async def test_it(self): pass
`)
	p := py.Program{Path: file + "::T::test_it", Python: testenv.Need(t, "python3")}
	wantWords(t, verdictOf(t, p), "refused: ", "test_once.py:2", "may keep state")
}

func TestWhichFilesAreSuites(t *testing.T) {
	t.Parallel()
	const test = "async def test_it():\n    pass\n"
	for _, c := range []struct {
		name, source string
		isSuite      bool
	}{
		{"test_a.py", test, true},
		{"a_test.py", "\ufeffasync def test_it():\r\n    pass\r\n", true},
		{"checks.py", "import pytest\n" + test, true},
		{"test_a.py", "import unittest\n" + test + "if __name__ == '__main__':\n    unittest.main()\n", true},
		{"test_a.py", "def test_it():\n    asyncio.run(f())\n", true},
		{"test_a.py", "def test_it(): asyncio.run(f())\n", true},
		{"app.py", test, false},
		{"test_a.py", test + "asyncio.run(test_it())\n", false},
		{"test_a.py", test + "if __name__ == '__main__':\n    start()\n", false},
		{"test_a.py", test + "async def main():\n    pass\n", false},
		{"test_a.py", "import pytest\n", false},
	} {
		// A plain file is told without Python, and a suite needs it.
		p := py.Program{Path: save(t, filepath.Join(t.TempDir(), c.name), c.source), Python: "no-such-python"}
		if _, err := p.Tests(model.Settings{}); errors.Is(err, model.ErrNoSuite) == c.isSuite {
			t.Errorf("%s with %q: %v", c.name, c.source, err)
		}
	}
}

func TestServicesListTellsWhereEachTestIs(t *testing.T) {
	const file = "testdata/faults/suites/py_broken/test_ok.py"
	tests := listTests(t, py.Program{Path: file, Python: testenv.ServicesPython(t)})
	if len(tests) != 1 || tests[0].File != file || tests[0].Line != 2 {
		t.Errorf("got %+v", tests)
	}
}
