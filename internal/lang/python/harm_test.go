package python_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/ravel/ravel/explore"
	py "github.com/ravel/ravel/internal/lang/python"
	"github.com/ravel/ravel/internal/testenv"
)

func TestServicesFaultsWithFilesAndSuites(t *testing.T) {
	t.Parallel()
	python, ravel := testenv.ServicesPython(t), testenv.BuildRavel(t)
	hasNoSecret := func(t *testing.T, _ string, result testenv.Result) {
		if strings.Contains(result.Stdout+result.Stderr, "FAKE-") {
			t.Errorf("the secret is in: %s", result.Stdout)
		}
	}
	for _, workers := range []string{"1", "4"} {
		flags := []string{"--python", python, "--workers", workers}
		testenv.Faults{Folder: "testdata/faults/files", Ravel: ravel, Flags: flags, Unchanged: true, Then: hasNoSecret}.Run(t)
	}
	flags := []string{"--python", python, "--timeout", "5m"}
	testenv.Faults{Folder: "testdata/faults/suites", Ravel: ravel, Flags: flags, Unchanged: true}.Run(t)
	inside := ravel.Run(t, testenv.Copy(t, "testdata/faults/suites/py_globs"), append([]string{"check", "."}, flags...)...)
	if inside.Exit != 1 {
		t.Errorf("a check of the folder with a glob in testpaths exits %d: %s", inside.Exit, inside.Stdout)
	}
}

func TestALimitLeavesFilesAsTheyWere(t *testing.T) {
	t.Parallel()
	p := app(t, testenv.Need(t, "python3"), `
async def main():
    os.remove(__file__)
    for count in range(10**9): await asyncio.sleep(0)`)
	defer testenv.Watch(t, filepath.Dir(p.Path))()
	verdictCase{options: explore.Options{MaxStates: 50, MaxSteps: 100}, verdict: "inconclusive"}.run(t, p)
}

func TestNoPartOfASecretIsShown(t *testing.T) {
	const secret = "Qz7-Xk9Wv2\\Jp4Ñ'Hq8Zr3Yt6Lm1Bd5Fg0Vc7Nx2Kw9Sj4Tp8Ue3Ia6Oy1Rh5Db0"
	t.Setenv("MY_TOKEN", secret)
	const start = `import asyncio, os, unittest
KEY = os.environ["MY_TOKEN"]
class TestIt(unittest.IsolatedAsyncioTestCase):
    async def test_it(self):
        text, data, many = "-" * 50 + KEY, b"-" * 50 + KEY.encode(), ["-" * 50] * 2 + [KEY]
        await asyncio.create_task(asyncio.sleep(0, text))
        `
	cases := map[string][]string{testenv.Need(t, "python3"): {
		`self.assertEqual("-" * 30 + KEY, KEY + "-" * 30)`,
		`raise ValueError("-" * 1990 + KEY)`,
	}}
	if python := os.Getenv("RAVEL_SERVICES_PYTHON"); python != "" {
		cases[python] = words(`assert {"key": data} == {"key": b""}`, `assert not [KEY, "-" * 300, KEY]`, `assert len(KEY * 9) == 1`)
	}
	for python, failures := range cases {
		for _, failure := range failures {
			file := save(t, filepath.Join(t.TempDir(), "test_it.py"), start+failure)
			_, report := check(t, py.Program{Path: file + "::TestIt::test_it", Python: python}, explore.Options{})
			wantWords(t, report, "violated", "$MY_TOKEN")
			for i := range len(secret) - 3 {
				if strings.Contains(report, secret[i:i+4]) {
					t.Fatalf("%q is in: %s", secret[i:i+4], report)
				}
			}
		}
	}
}
