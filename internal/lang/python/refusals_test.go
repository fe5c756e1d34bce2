package python_test

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/ravel/ravel/explore"
	py "github.com/ravel/ravel/internal/lang/python"
	"github.com/ravel/ravel/internal/testenv"
)

func wantError(t *testing.T, p explore.Program, o explore.Options, words ...string) {
	t.Helper()
	o.Workers = 1
	_, err := explore.Check(t.Context(), p, o)
	if err == nil {
		t.Fatalf("got no error, want %q", words)
	}
	wantWords(t, err.Error(), words...)
	if strings.Contains(err.Error(), "\n") {
		t.Errorf("the message is not short: %v", err)
	}
}

// caught runs a statement on line 4, and tries to carry on whatever happens.
func caught(statement string) string {
	return "\nasync def main():\n    try:\n        " + statement + "\n    except BaseException:\n        pass"
}

func TestProgramsThatCannotBeExplored(t *testing.T) {
	testenv.Long(t)
	cases := []struct{ source, words string }{
		{"\nasync def main(:", "app.py:2: SyntaxError"},
		{"\nx = 1", "no entry"},
		{"\nasync def main(n): pass", "main needs a default for its parameter n"},
		{"\nimport absent_module", "app.py:2: ModuleNotFoundError: No module named 'absent_module'"},
		{"\nasync def main():\n    import absent_module", "app.py:3: ModuleNotFoundError"},
		{caught("os._exit(0)"), "app.py:4: calls os._exit"},
		{caught("while True: print('x' * 99)"), "app.py:4: floods the output"},
		{caught("import _thread; _thread.start_new_thread(print, ())"), "app.py:4: starts a thread through _thread"},
		{caught("import select, threading; threading.Timer(1, int).start(); select.select(os.pipe()[:1], [], [])"), "app.py:4: waits on a file descriptor"},
		{caught("import signal; signal.raise_signal(signal.SIGTERM)"), "app.py:4: sends a signal"},
		{caught("open('/proc/self/comm', 'w')"), "/comm, which cannot be kept private"},
		{caught("from multiprocessing import shared_memory as m; m.SharedMemory(create=True, size=1)"), "app.py:4: uses shared memory"},
		{caught("import io; io.FileIO.__base__(__file__, 'w')"), "app.py by a call that ravel cannot keep private"},
		{caught("sys.stdin.readline()"), "app.py:4: reads standard input"},
		{"\nassert 'seen' not in vars(sys)\nvars(sys)['seen'] = 1\nasync def main(): pass", "app.py:2: AssertionError; the file could be imported once"},
		{"\nsys.exit(2)", "app.py:2: exits before it starts a task"},
		{caught("kept = vars(sys); kept['runs'] = runs = kept.get('runs', 0) + 1; runs % 2 and await asyncio.sleep(0)"), "led to different steps (main "},
	}
	onBothEnds(t, func(t *testing.T, python string) {
		for _, c := range cases {
			t.Run(c.words, func(t *testing.T) { wantError(t, app(t, python, c.source), explore.Options{}, c.words) })
		}
	})
}

func TestSocketsAreRefusedBeforeTheyConnect(t *testing.T) {
	onBothEnds(t, func(t *testing.T, python string) {
		listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
		if err != nil {
			t.Fatal(err)
		}
		defer listener.Close()
		for _, form := range []string{
			"await asyncio.create_task(asyncio.open_connection('127.0.0.1', %d))",
			"import socket; socket.socket().connect(('127.0.0.1', %d))",
		} {
			source := caught(fmt.Sprintf(form, listener.Addr().(*net.TCPAddr).Port))
			wantError(t, app(t, python, source), explore.Options{}, "app.py:4: uses the network")
		}
		if err := listener.SetDeadline(time.Now().Add(20 * time.Millisecond)); err != nil {
			t.Fatal(err)
		}
		if _, err := listener.Accept(); err == nil {
			t.Error("the program has connected")
		}
	})
}

func TestSubprocessesAreRefusedBeforeTheyStart(t *testing.T) {
	onBothEnds(t, func(t *testing.T, python string) {
		script := save(t, filepath.Join(t.TempDir(), "child.py"), "open(__file__ + '.ran', 'w')")
		for _, form := range []string{
			"await asyncio.create_subprocess_exec(sys.executable, %q)",
			"import subprocess; subprocess.run([sys.executable, %q])",
		} {
			wantError(t, app(t, python, caught(fmt.Sprintf(form, script))), explore.Options{}, "app.py:4: starts a process")
		}
		if _, err := os.Stat(script + ".ran"); err == nil {
			t.Error("the subprocess has run")
		}
	})
}

func TestAnInterruptEndsAnImportThatHangs(t *testing.T) {
	t.Parallel()
	ctx, interrupt := context.WithCancel(t.Context())
	interrupt()
	p := app(t, testenv.Need(t, "python3"), "\nimport select\nselect.select([], [], [])")
	if _, err := explore.Check(ctx, p, explore.Options{}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want the interrupt", err)
	}
}

func TestStepsThatDoNotEnd(t *testing.T) {
	testenv.Long(t)
	t.Parallel()
	python := testenv.Need(t, "python3")
	for statement, words := range map[string]string{
		"while True: x = 1":  "app.py:4: main ran for 1 s without reaching a scheduling point",
		"sum(range(10**15))": "in native code without reaching a scheduling point",
	} {
		p := py.Tuned{Program: app(t, python, caught(statement)), Patience: time.Second}
		wantError(t, p, explore.Options{}, words)
	}
}
