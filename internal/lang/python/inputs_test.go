package python_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/ravel/ravel/explore"
	"github.com/ravel/ravel/internal/inputs"
	py "github.com/ravel/ravel/internal/lang/python"
	"github.com/ravel/ravel/internal/model"
	"github.com/ravel/ravel/internal/testenv"
)

const reading = `import asyncio, datetime, os, pathlib, sqlite3, tempfile, unittest
import helper
HERE = pathlib.Path(__file__).parent

class T(unittest.IsolatedAsyncioTestCase):
    async def test_reads(self):
        (HERE / "data.txt").read_text()
        (HERE / "absent.txt").exists()
        os.listdir(HERE / "listed")
        os.getenv("SHOP_MODE")
        with tempfile.TemporaryDirectory() as folder:
            os.symlink(HERE / "linked.txt", folder + "/link")
            open(folder + "/link").close()
        sqlite3.connect(HERE / "shop.db").close()
        (HERE / "written" / "new.txt").write_text("")
        os.listdir(HERE / "written")

    async def test_reads_all(self):
        dict(os.environ), datetime.date.today()

    async def test_reads_unseen(self):
        import ctypes, ssl
        ssl.create_default_context(capath=HERE / "listed")
        ctypes.CDLL(None).getpid
        os.path.exists("/proc/cpuinfo")
`

// inputsOf checks a test, and returns what it has read.
func inputsOf(t *testing.T, test model.Test) []inputs.Input {
	t.Helper()
	ctx, set := inputs.Collect(t.Context())
	report, err := explore.Check(ctx, test.Program, explore.Options{Workers: 1})
	if err != nil || report.Verdict != explore.Proved {
		t.Fatalf("%s: %+v, %v", test.Name, report, err)
	}
	return set.List()
}

func wantInputs(t *testing.T, python string) {
	t.Helper()
	folder, _ := filepath.EvalSymlinks(t.TempDir())
	for _, name := range []string{"helper.py", "data.txt", "linked.txt", "shop.db", "unread.txt", "listed/a", "written/b"} {
		save(t, filepath.Join(folder, name), "")
	}
	tests := listTests(t, py.Program{Path: save(t, filepath.Join(folder, "test_it.py"), reading), Python: python})
	got := inputsOf(t, tests[0])
	want := func(isWanted bool, each string) {
		t.Helper()
		for input := range strings.FieldsSeq(each) {
			if slices.Contains(got, inputs.Input(strings.Replace(input, "@", folder, 1))) != isWanted {
				t.Errorf("%s should be among the inputs: %v", input, isWanted)
			}
		}
	}
	want(true, "f@/test_it.py f@/helper.py f@/data.txt f@/linked.txt f@/shop.db m@/absent.txt l@/listed l@/written vSHOP_MODE")
	want(true, "m@/sqlite3.py") // which would hide the standard one
	want(false, "l@ f@/unread.txt e d")
	if i := slices.IndexFunc(got, func(i inputs.Input) bool { return i[:1] == inputs.Unknown }); i >= 0 {
		t.Errorf("no verdict would be kept, because of %s", got[i])
	}
	if !slices.ContainsFunc(got, func(i inputs.Input) bool { return strings.HasSuffix(string(i), "/asyncio/tasks.py") }) {
		t.Error("the standard library is not among the inputs")
	}
	for _, input := range got {
		if _, err := os.Stat(string(input[1:])); input[:1] == inputs.File && err != nil {
			t.Errorf("an input has gone with the check: %v", err)
		}
	}
	got = inputsOf(t, tests[1])
	want(true, "e d f@/test_it.py")
	got = inputsOf(t, tests[2])
	want(true, "f@/listed/a uctypes f/proc/cpuinfo")

	identities := map[string]bool{}
	for _, test := range append(tests, listTests(t, py.Program{Path: tests[0].File, Python: python})...) {
		identities[test.Program.(model.Cacheable).Identity(model.Settings{})] = true
	}
	if len(identities) != 3 {
		t.Errorf("three tests, listed twice, have the identities %v", identities)
	}
}

func TestInputsUnderUnittest(t *testing.T) {
	t.Parallel()
	command, _ := withoutPackages(t, testenv.Need(t, "python3"))
	wantInputs(t, command)
}

func TestServicesInputsUnderPytest(t *testing.T) {
	t.Parallel()
	wantInputs(t, testenv.ServicesPython(t))
}

func TestPreparedTestsKeepTheirProcesses(t *testing.T) {
	t.Parallel()
	const source = "import unittest\nclass T(unittest.IsolatedAsyncioTestCase):\n  async def test_1(self): pass\n  async def test_2(self): pass\n"
	folder := t.TempDir()
	save(t, filepath.Join(folder, "test_a.py"), source)
	save(t, filepath.Join(folder, "test_b.py"), source)
	command, starts := withoutPackages(t, testenv.Need(t, "python3"))
	tests := listTests(t, py.Program{Path: folder, Python: command})
	for _, overlapping := range [][]model.Test{tests[:1], tests[1:3], tests[3:]} {
		for _, test := range overlapping {
			if err := test.Program.(model.Preparer).Prepare(model.Settings{Context: t.Context()}); err != nil {
				t.Fatal(err)
			}
		}
		var group sync.WaitGroup
		for _, test := range overlapping {
			group.Go(func() { wantWords(t, verdictOf(t, test.Program), "proved") })
		}
		group.Wait()
	}
	if lines, _ := os.ReadFile(starts); len(lines) != 5 {
		t.Errorf("Python was started %d times; want once to list the suite, and twice for each file", len(lines))
	}
}
