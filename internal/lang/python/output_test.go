package python_test

import (
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/ravel/ravel/explore"
	py "github.com/ravel/ravel/internal/lang/python"
	"github.com/ravel/ravel/internal/model"
	"github.com/ravel/ravel/internal/testenv"
)

// outputs returns "name: output" for each step of a failure that has written something.
func outputs(t *testing.T, p py.Program) (all []string) {
	t.Helper()
	report, text := check(t, p, explore.Options{})
	if report.Failure == nil {
		t.Fatal(text)
	}
	var shown struct {
		Failure struct {
			Output string
			Steps  []model.Step
		}
	}
	if data, err := json.Marshal(report); err != nil || json.Unmarshal(data, &shown) != nil {
		t.Fatalf("%s, %v", data, err)
	}
	for _, step := range slices.Insert(shown.Failure.Steps, 0, model.Step{Name: "set-up", Output: shown.Failure.Output}) {
		if step.Output != "" {
			all = append(all, step.Name+": "+step.Output)
		}
	}
	return all
}

func TestOutputStandsBesideItsStep(t *testing.T) {
	onBothEnds(t, func(t *testing.T, python string) {
		got := outputs(t, app(t, python, `, logging, threading
class Loud:
    def __repr__(self): raise SystemExit("recording must not run the program's code")
quiet = logging.getLogger("quiet")
quiet.addHandler(logging.NullHandler())
print("starting")
def work():
    print("\x1b[31mred\x1b[0m \a", file=sys.stderr)
async def child():
    logging.getLogger("shop").warning("printed once")
    quiet.error("%d of %s", 2, Loud())
    quiet.debug("below the level")
async def main():
    await asyncio.create_task(child())
    thread = threading.Thread(target=work)
    thread.start()
    thread.join()
    print("last", end="")
    assert False`))
		want := []string{
			"set-up: starting\n",
			"child(): printed once\nERROR quiet: 2 of Loud()\n",
			"thread work(): red \\a\n",
			"main: last",
		}
		if !slices.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	})
}

func TestOutputIsBoundedAndMasked(t *testing.T) {
	t.Setenv("API_KEY", "k3y-0f-the-house")
	got := outputs(t, app(t, testenv.Need(t, "python3"), `
async def main():
    for i in range(5000): print(i, os.environ["API_KEY"], file=sys.stderr)
    assert False`))
	wantWords(t, got[0], "main: 0 $API_KEY\n", model.OutputLeftOut, "\n4999 $API_KEY\n")
	if len(got[0]) > model.MaxStepOutput || strings.Contains(got[0], "k3y") || strings.Contains(got[0], "house") {
		t.Errorf("got %d bytes: %s", len(got[0]), got[0])
	}
}

func TestOutputIsNoPartOfAState(t *testing.T) {
	t.Parallel()
	states := func(statement string) int {
		report, _ := check(t, app(t, testenv.Need(t, "python3"), `, logging
async def work(i): `+statement+`
async def main(): await asyncio.gather(*map(work, range(3)))`), explore.Options{})
		return report.States
	}
	if loud, quiet := states("print(i); logging.getLogger('a').warning(i)"), states("pass"); loud != quiet {
		t.Errorf("there are %d states with output, and %d without", loud, quiet)
	}
}

func TestServicesOutputUnderPytestsCapture(t *testing.T) {
	t.Parallel()
	file := save(t, filepath.Join(t.TempDir(), "test_loud.py"), `import asyncio, logging, pytest
@pytest.mark.asyncio
async def test_it(capsys, caplog):
    caplog.set_level(logging.INFO)
    print("captured")
    logging.getLogger("shop").info("sold %s", [1])
    assert (capsys.readouterr().out, caplog.messages) == ("captured\n", ["sold [1]"])
    print("read")
    assert False
`)
	got := outputs(t, py.Program{Path: file + "::test_it", Python: testenv.ServicesPython(t)})
	if want := []string{"test_it(): captured\nINFO shop: sold [1]\nread\n"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
