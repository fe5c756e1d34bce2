//go:build linux

package cmd

import (
	"bufio"
	"net"
	"net/textproto"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/ravel/ravel/cmd/internal/exit"
	"github.com/ravel/ravel/internal/testenv"
)

const racyLine = 18 // of race.py

func TestReplayUnderPdb(t *testing.T) {
	testenv.Long(t)
	t.Parallel()
	followRace(t, testenv.Need(t, "python3"))
}

func TestServicesReplayUnderTheNewestPdb(t *testing.T) {
	t.Parallel()
	testenv.ServicesPython(t)
	followRace(t, testenv.Need(t, "python3.15"))
}

func followRace(t *testing.T, python string) {
	t.Helper()
	d := startReplay(t, []string{"race.py", "--python", python}, "--debug")
	d.enter("break race.py:%d\ncontinue", racyLine)
	d.await("-> import pdb")
	d.await("adding 100")
	d.enter("p seen + 5000, _") // a lock that the debugger takes is no step
	d.await("(5000, guarded)")
	if os.Getenv("RAVEL_SLOW") != "" {
		time.Sleep(12 * time.Second) // longer than any step may take
	}
	d.enter("continue\np seen + 6000") // the second thread has read the same total
	d.await("6000")
	d.enter("continue")
	d.await("-> file.write(str(total))")
	d.enter("continue")
	d.await("-> assert total == 200")
	d.enter("continue")
	d.await("Stopped at the failure: AssertionError: a deposit is lost")
	d.enter("p total + 7000\ncontinue")
	d.await("7100")
	d.finish()
}

func TestServicesPdbShowsEachTaskOfADeadlock(t *testing.T) {
	t.Parallel()
	d := startReplay(t, []string{"test_tasks.py::test_deadlock", "--python", testenv.ServicesPython(t)}, "--debug")
	d.enter("continue")
	d.await("-> await asyncio.gather(")
	d.enter("break 10\ncontinue\np first.locked()")
	d.await("-> await asyncio.sleep(0)")
	d.enter("clear 1\ncontinue")
	d.await("Stopped at the failure: no task can move")
	d.enter("up\nup\np a.locked(), b.locked()\nquit")
	d.await("(True, True)")
	d.finish()
}

func TestDebugSaysHowToInstallDebugpy(t *testing.T) {
	testenv.Long(t)
	t.Parallel()
	python := testenv.Need(t, "python3")
	if exec.Command(python, "-c", "import debugpy").Run() == nil {
		t.Skip("debugpy is installed")
	}
	out := ravel(t, debugged, exit.Violated, "check", "race.py", "--json")
	token := decode[struct{ Failure struct{ Replay string } }](t, out).Failure.Replay
	result := testenv.Ravel("ravel").Run(t, debugged, "replay", token, "race.py", "--debug=0")
	if strings.Count(result.Stderr, "\n") != 1 || !strings.Contains(result.Stderr, " -m pip install debugpy") {
		t.Errorf("got %q", result.Stderr)
	}
}

func TestServicesReplayInAnEditor(t *testing.T) {
	t.Parallel()
	python := testenv.ServicesPython(t)
	if exec.Command(python, "-c", "import debugpy").Run() != nil && os.Getenv("CI") == "" {
		t.Skip("needs debugpy; see .ci/services.txt")
	}
	d := startReplay(t, []string{"race.py", "--python", python}, "--debug=0")
	conn, err := net.Dial("tcp", "127.0.0.1:"+d.await("listening on 127.0.0.1:"))
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	e := &editor{t: t, conn: conn, replies: textproto.NewReader(bufio.NewReader(conn))}
	source, _ := filepath.Abs(filepath.Join(debugged, "race.py"))
	e.ask("initialize", object{"adapterID": "debugpy", "pathFormat": "path", "linesStartAt1": true, "columnsStartAt1": true})
	e.ask("attach", object{})
	e.ask("setBreakpoints", object{"source": object{"path": source}, "breakpoints": []object{{"line": racyLine}}})
	e.send("configurationDone", object{})

	for _, want := range []struct{ reason, expression, value string }{
		{"breakpoint", "seen, _", "(0, guarded)"},
		{"breakpoint", "seen", "0"},
		{"breakpoint", "file.closed", "False"},
		{"breakpoint", "file.closed", "True"},
		{"exception", "total", "100"},
	} {
		stop := e.await("stopped").Body
		thread := object{"threadId": stop.ThreadID}
		top := e.ask("stackTrace", thread).Body.StackFrames[0]
		got := e.ask("evaluate", object{"expression": want.expression, "frameId": top.ID}).Body.Result
		if stop.Reason != want.reason || got != want.value {
			t.Errorf("at a %s in %s, %s is %s; want %+v", stop.Reason, top.Name, want.expression, got, want)
		}
		e.send("continue", thread)
	}
	d.finish()
}
