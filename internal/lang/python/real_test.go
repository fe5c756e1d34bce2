package python_test

import (
	"context"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"
	"time"

	"github.com/ravel/ravel/explore"
	py "github.com/ravel/ravel/internal/lang/python"
	"github.com/ravel/ravel/internal/model"
	"github.com/ravel/ravel/internal/testenv"
)

// runForReal makes two real runs, with no limit on their time, and returns the second's outcome.
func runForReal(t *testing.T, p py.Program, params map[string]string) (outcome model.Outcome, err error) {
	t.Helper()
	opened, err := p.Open(model.Settings{Context: t.Context(), Params: params})
	if err != nil {
		t.Fatal(err)
	}
	defer opened.Close()
	for number := range 2 {
		outcome, err = opened.Info().RunForReal(t.Context(), number)
	}
	return outcome, err
}

const isReal = "\ndef is_real(): return time.sleep.__module__ == 'time'"

func TestARealRunIsOfTheSameProgramOnStockPython(t *testing.T) {
	testenv.Long(t)
	const main = `
async def main(n=1):
    with open(__file__ + ".new", "x"):
        await asyncio.to_thread(time.sleep, 0)
    assert not is_real(), (n, __name__, type(asyncio.get_running_loop()).__module__, os.environ["PYTHONHASHSEED"])
`
	onBothEnds(t, func(t *testing.T, python string) {
		for _, c := range []struct{ end, entry, n, want string }{
			{"", "", "1", "(1, '__main__', 'asyncio.unix_events', '101')"},
			{"asyncio.run(main(2))", "", "3", "(3, '__main__',"},
			{"asyncio.run(main(2))", "main", "2", "(2, 'app',"},
			{"if __name__ == '__main__': sys.exit(2)", "", "4", "(4, 'app',"},
		} {
			p := app(t, python, isReal+main+c.end)
			p.Entry = c.entry
			unchanged := testenv.Watch(t, filepath.Dir(p.Path))
			outcome, err := runForReal(t, p, map[string]string{"n": c.n})
			if unchanged(); err != nil || outcome.Kind != model.Failed {
				t.Fatalf("with %q, a real run gives %v, %v", c.end, outcome, err)
			}
			wantWords(t, outcome.Value, c.want)
		}
	})
}

func TestARealRunKeepsItsSocketsToItself(t *testing.T) {
	testenv.Long(t)
	taken, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer taken.Close()
	port := map[string]string{"port": strconv.Itoa(taken.Addr().(*net.TCPAddr).Port)}
	python := testenv.Need(t, "python3")
	outcome, err := runForReal(t, app(t, python, `
async def answer(reader, writer):
    writer.write(b"own")
    writer.close()
async def main(port=0):
    try:
        await asyncio.open_connection("127.0.0.1", port) if time.sleep.__module__ == "time" else int("")
        assert False
    except (ConnectionRefusedError, ValueError):
        pass
    async with await asyncio.start_server(answer, "127.0.0.1", port):
        reader, writer = await asyncio.open_connection("localhost", port)
        assert writer.get_extra_info("peername") == ("127.0.0.1", port) and await reader.read() == b"own"
        writer.close()`), port)
	if err != nil || outcome.Kind != model.Returned {
		t.Errorf("a real run gives %v, %v", outcome, err)
	}
	_, err = runForReal(t, app(t, python, isReal+"\nasync def main(): is_real() and os.system('true')"), nil)
	if err == nil {
		t.Fatal("a real run has started a process")
	}
	wantWords(t, err.Error(), "app.py:3: starts a process")
}

func TestAnExceptionThatIsOnlyLogged(t *testing.T) {
	testenv.Long(t)
	t.Parallel()
	for name, c := range map[string]verdictCase{
		"is not put down to the simulation": {verdict: "violated", absent: words("real runs pass"), program: `
async def work(): assert not time.time()
async def main():
    task = asyncio.create_task(work())
    await asyncio.sleep(0.001)`},
		"is no failure if the program has reported it": {verdict: "proved", program: `
import logging
async def main():
    logging.getLogger("asyncio").addFilter((records := []).append)
    asyncio.get_running_loop().call_exception_handler({"message": "lost", "exception": KeyError()})
    assert records[0].msg == "lost"`},
		"is one if a handler passes on that of a callback": {verdict: "violated", words: words("ValueError"), program: `
async def main():
    loop = asyncio.get_running_loop()
    loop.set_exception_handler(lambda loop, context: loop.default_exception_handler(context))
    loop.call_soon(int, "")
    await asyncio.sleep(0)`},
	} {
		t.Run(name, func(t *testing.T) { c.run(t, app(t, testenv.Need(t, "python3"), c.program)) })
	}
}

func TestARealRunThatHangsIsCutShort(t *testing.T) {
	testenv.Long(t)
	p := app(t, testenv.Need(t, "python3"), "\nasync def main(): await asyncio.sleep(3600)")
	opened, err := p.Open(model.Settings{Context: t.Context()})
	if err != nil {
		t.Fatal(err)
	}
	defer opened.Close()
	ctx, cancel := context.WithTimeout(t.Context(), 300*time.Millisecond)
	defer cancel()
	if outcome, err := opened.Info().RunForReal(ctx, 0); err != nil || outcome.Kind != model.Limit {
		t.Errorf("a real run gives %v, %v", outcome, err)
	}
}

func TestServicesARealRunGoesThroughPytest(t *testing.T) {
	t.Parallel()
	file := save(t, filepath.Join(t.TempDir(), "test_it.py"), "import asyncio, time, pytest"+isReal+`
@pytest.fixture
def checked(tmp_path):
    (tmp_path / "folder").mkdir()
    yield
    assert not is_real(), "in the teardown"
@pytest.mark.asyncio
async def test_it(checked): await asyncio.sleep(0)`)
	outcome, err := runForReal(t, py.Program{Path: file + "::test_it", Python: testenv.ServicesPython(t)}, nil)
	if err != nil || outcome.Value != "AssertionError: in the teardown" {
		t.Errorf("a real run gives %v, %v", outcome, err)
	}
}

func TestAFailureUnderAnotherHashSeedIsFoundAndReplayed(t *testing.T) {
	testenv.Long(t)
	p := app(t, testenv.Need(t, "python3"), `
async def main():
    await asyncio.sleep(0)
    assert hash("shard") == int(FIXED)`)
	command := exec.Command(p.Python, "-c", "print(hash('shard'))")
	command.Env = append(os.Environ(), "PYTHONHASHSEED=0")
	fixed, err := command.Output()
	source, _ := os.ReadFile(p.Path)
	if err != nil {
		t.Fatal(err)
	}
	save(t, p.Path, string(source)+"FIXED = "+string(fixed))
	report, text := check(t, p, explore.Options{})
	if report.Verdict != explore.Violated {
		t.Fatal(text)
	}
	again, err := explore.Replay(t.Context(), p, report.Failure.Schedule)
	if err != nil || again.Verdict != explore.Violated {
		t.Errorf("the replay gives %v, %v", again, err)
	}
}
