package python_test

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/ravel/ravel/explore"
	py "github.com/ravel/ravel/internal/lang/python"
	"github.com/ravel/ravel/internal/testenv"
)

// onRealSockets returns the outcome of a file's main on stock Python, as ravel words it.
func onRealSockets(t *testing.T, python, file, arguments string) string {
	t.Helper()
	const script = `
import asyncio, contextlib, io, runpy, sys
main = runpy.run_path(sys.argv[1])["main"]
with contextlib.redirect_stdout(io.StringIO()) as printed:
    result = asyncio.run(eval(f"main({sys.argv[2]})"))
print(f"returned {result!r}" + (printed.getvalue() and ", printed: " + printed.getvalue()))`
	printed, err := exec.CommandContext(t.Context(), python, "-B", "-c", script, file, arguments).Output()
	if err != nil {
		t.Fatalf("%s on stock Python: %v", file, err)
	}
	return strings.TrimSpace(string(printed))
}

// unusedListener opens a real port, and fails the test if anything has connected by its end.
func unusedListener(t *testing.T) (port int) {
	t.Helper()
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		defer listener.Close()
		if err := listener.SetDeadline(time.Now().Add(20 * time.Millisecond)); err != nil {
			t.Fatal(err)
		}
		if _, err := listener.Accept(); err == nil {
			t.Error("the program has connected to a real socket")
		}
	})
	return listener.Addr().(*net.TCPAddr).Port
}

func needLinux(t *testing.T) {
	t.Helper()
	testenv.Long(t)
	if runtime.GOOS != "linux" {
		t.Skip("needs Linux, whose sockets those in memory are compared with")
	}
}

func TestSocketBugsAreFoundAndRepairsProved(t *testing.T) {
	testenv.Long(t)
	t.Parallel()
	python := testenv.Need(t, "python3")
	for name, want := range map[string][]string{
		"framing":           {`delivers b'one\ntwo\n' (2 writes joined) from main to the server`},
		"short_read":        {"AssertionError: 1400", "1,400 bytes (part of a write)", "That order reaches no failure"},
		"no_eof":            {"main awaits reader.read() for bytes from the server", "handle() awaits reader.read() for bytes from main"},
		"both_write":        {"deadlock", "awaits writer.drain() until socket A reads"},
		"shared_connection": {`AssertionError: b'slow\n'`},
		"early_client":      {"ConnectionRefusedError", "too late for main"},
		"counter":           {"AssertionError", "from client(2) to the server"},
	} {
		t.Run(name, func(t *testing.T) {
			if name == "counter" || name == "both_write" {
				testenv.Slow(t)
			}
			t.Parallel()
			p := py.Program{Path: "testdata/sockets/" + name + ".py", Python: python}
			o := params("fixed", "false")
			if name == "early_client" {
				o.Params["port"] = strconv.Itoa(unusedListener(t))
			}
			verdictCase{options: o, verdict: "violated", words: want}.run(t, p)
			o.Params["fixed"] = "true"
			verdictCase{options: o, verdict: "proved", words: words("connections do not break by themselves"), absent: words("kept apart")}.run(t, p)
		})
	}
}

func TestAnEchoOverLoopbackIsProved(t *testing.T) {
	onBothEnds(t, func(t *testing.T, python string) {
		c := verdictCase{verdict: "proved", words: words("a write of up to 1,400 bytes arrives whole"), absent: words("kept apart")}
		c.run(t, py.Program{Path: "testdata/services/loopback_echo.py", Python: python})
	})
}

func TestSocketsGiveWhatRealOnesGive(t *testing.T) {
	needLinux(t)
	source, err := os.ReadFile("testdata/sockets/uses.py")
	if err != nil {
		t.Fatal(err)
	}
	cases := regexp.MustCompile(`(?m)^async def (\w+)\(\):`).FindAllStringSubmatch(string(source), -1)
	if len(cases) == 0 {
		t.Fatal("found no cases")
	}
	if os.Getenv("RAVEL_SERVICES_PYTHON") == "" {
		cases = cases[:3] // the rest are left to make test-python
	}
	onBothEnds(t, func(t *testing.T, python string) {
		p := py.Program{Path: save(t, filepath.Join(t.TempDir(), "uses.py"), string(source)), Python: python}
		for _, match := range cases {
			t.Run(match[1], func(t *testing.T) {
				want, o := onRealSockets(t, python, p.Path, strconv.Quote(match[1])), params("case", match[1])
				wantOutcomes(t, search(t, p, o), want)
				o.FIFO = true
				wantOutcomes(t, search(t, p, o), want)
			})
		}
	})
}

func TestRandomSocketCallsMatchTheKernel(t *testing.T) {
	needLinux(t)
	t.Parallel()
	p := py.Program{Path: "testdata/sockets/calls.py", Python: testenv.Need(t, "python3")}
	want := strings.Split(onRealSockets(t, p.Python, p.Path, ""), "\n")
	got := strings.Split(strings.Join(outcomes(search(t, p, explore.Options{FIFO: true})), "\n"), "\n")
	if len(got) != len(want) {
		t.Fatalf("got %d lines, want %d", len(got), len(want))
	}
	for i := range want {
		if got[i] != want[i] {
			t.Errorf("got\n%s\nwant\n%s", got[i], want[i])
		}
	}
	wantWords(t, strings.Join(want, "\n"), "ECONNRESET", "EPIPE", "ENOTCONN", "EAGAIN")
}

func TestEachWayToJoinWritesIsTried(t *testing.T) {
	t.Parallel()
	p := app(t, testenv.Need(t, "python3"), `, socket
async def main():
    one, other = socket.socketpair()
    for write in b"a", b"bc", b"d":
        one.send(write)
    one.close()
    return b" ".join(iter(lambda: other.recv(9), b"")).decode()`)
	got := outcomes(search(t, p, explore.Options{}))
	slices.Sort(got)
	if want := words("returned 'a bc d'", "returned 'a bcd'", "returned 'abc d'", "returned 'abcd'"); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	wantOutcomes(t, search(t, p, explore.Options{FIFO: true}), "returned 'abcd'")
}

func TestAClientThatReconnectsForEverHasFewStates(t *testing.T) {
	t.Parallel()
	s := search(t, app(t, testenv.Need(t, "python3"), `
async def main():
    server = await asyncio.start_server(lambda _, writer: writer.close(), "127.0.0.1", 0)
    while True:
        reader, writer = await asyncio.open_connection(*server.sockets[0].getsockname())
        await reader.read()
        writer.close()
        await asyncio.sleep(1)`), explore.Options{MaxStates: 1000})
	if !s.Complete {
		t.Errorf("the search has not ended after %d states", s.States)
	}
}

func TestWhatSocketsInMemoryRefuse(t *testing.T) {
	testenv.Long(t)
	t.Parallel()
	python, port := testenv.Need(t, "python3"), unusedListener(t)
	const server = "s = await asyncio.start_server(print, '127.0.0.1', 0); "
	elsewhere := fmt.Sprintf("uses the network; the program does not itself listen on '127.0.0.1:%d'", port)
	connect := fmt.Sprintf("asyncio.open_connection('localhost', %d)", port)
	for statement, want := range map[string]string{
		server + "await " + connect:                                                                              elsewhere,
		"await asyncio.gather(asyncio.sleep(9), " + connect + ")":                                                elsewhere,
		"t = asyncio.create_task(" + connect + "); await asyncio.sleep(0); await asyncio.sleep(0)":               elsewhere,
		fmt.Sprintf("import socket; await asyncio.to_thread(socket.create_connection, ('127.0.0.1', %d))", port): elsewhere,
		"import socket; socket.socket(type=socket.SOCK_DGRAM)":                                                   "uses the network; sockets other than TCP",
		server + "await asyncio.open_connection(*s.sockets[0].getsockname(), ssl=True)":                          "uses the network; TLS",
		"import socket; os.fdopen(socket.socket().detach())":                                                     "gives a socket to os.fdopen",
		"asyncio.get_running_loop().add_reader(os.pipe()[0], print)":                                             "waits on a file descriptor",
	} {
		wantError(t, app(t, python, caught(statement)), explore.Options{}, "app.py:4: "+want)
	}
}

func TestARealSocketThatAPackageMadeOnImportCannotConnect(t *testing.T) {
	testenv.Long(t)
	t.Parallel()
	installed := filepath.Join(t.TempDir(), "site-packages")
	save(t, filepath.Join(installed, "early.py"), "import _socket\nsock = _socket.socket()\n")
	p := app(t, testenv.Need(t, "python3"), fmt.Sprintf(`
sys.path.append(%q); import early
async def main():
    await asyncio.get_running_loop().sock_connect(early.sock, ("127.0.0.1", %d))`, installed, unusedListener(t)))
	wantError(t, p, explore.Options{}, "app.py:4: uses the network")
}

func TestAUnixServerLeavesARealSocketsFileAlone(t *testing.T) {
	needLinux(t)
	t.Parallel()
	path := filepath.Join(t.TempDir(), "s")
	listener, err := net.Listen("unix", path)
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	p := app(t, testenv.Need(t, "python3"), fmt.Sprintf("\nasync def main():\n    (await asyncio.start_unix_server(print, %q)).close()", path))
	verdictCase{verdict: "proved"}.run(t, p)
	if _, err := os.Stat(path); err != nil {
		t.Error(err)
	}
}

func TestServicesOnSockets(t *testing.T) {
	t.Parallel()
	python := testenv.ServicesPython(t)
	merged := words("kept apart", "a value that differs")
	for name, c := range map[string]verdictCase{
		"aiohttp's server and client": {program: "aiohttp_site", verdict: "proved", absent: merged},
		"aiohttp's test client":       {program: "aiohttp_counter", options: params("clients", "1"), verdict: "proved", absent: merged},
		"aiohttp's race":              {program: "aiohttp_counter", options: explore.Options{FIFO: true}, verdict: "violated", words: words("AssertionError: [1, 1]", "(POST /add HTTP/1.1…)")},
		"aiohttp's WebSockets":        {program: "aiohttp_websocket", verdict: "proved", absent: merged},
		"websockets":                  {program: "websockets_store", verdict: "violated", words: words("AssertionError: []")},
		"websockets, repaired":        {program: "websockets_store", options: params("fixed", "true"), verdict: "proved", absent: merged},
		"anyio":                       {program: "anyio_echo", options: explore.Options{FIFO: true}, verdict: "proved", absent: merged},
		"httpx":                       {program: "httpx_client", verdict: "proved", absent: merged},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := py.Program{Path: "testdata/network_packages/" + c.program + ".py", Python: python}
			c.run(t, p)
			if c.verdict == "proved" && c.options.Params == nil {
				wantOutcomes(t, search(t, p, explore.Options{FIFO: true}), onRealSockets(t, python, p.Path, ""))
			}
		})
	}
}
