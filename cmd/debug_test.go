//go:build linux

package cmd

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/textproto"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/ravel/ravel/cmd/internal/exit"
	"github.com/ravel/ravel/internal/testenv"
)

const debugged = "testdata/debugging"

func TestDebugAddresses(t *testing.T) {
	for typed, want := range map[string]string{
		"Terminal": "", "2345": "127.0.0.1:2345", ":0": "127.0.0.1:0", "localhost:1": "localhost:1", "[::1]:80": "[::1]:80",
		"0.0.0.0:5": "0.0.0.0:5 public", "": "bad", "host": "bad", ":65536": "bad", "a:b:1": "bad",
	} {
		var f debugFlag
		got := "bad"
		if err := f.Set(typed); err == nil {
			got = f.address
		}
		if f.isPublic() {
			got += " public"
		}
		if got != want {
			t.Errorf("%q: got %q, want %q", typed, got, want)
		}
	}
}

func TestDebugSaysWhatItLacks(t *testing.T) {
	out, _ := inProcess(t, 0, exit.Violated, "check", "lost-update", "--json")
	token := decode[struct{ Failure struct{ Replay string } }](t, out).Failure.Replay
	if _, stderr := inProcess(t, 0, exit.Bad, "replay", token, "--debug"); !strings.Contains(stderr, "is for Go and Python code") {
		t.Errorf("a built-in program: %s", stderr)
	}
	t.Setenv("PATH", t.TempDir())
	_, stderr := inProcess(t, 0, exit.Bad, "replay", token, "./"+debugged+"::TestDeposits", "--debug")
	if strings.Count(stderr, "\n") != 1 || !strings.Contains(stderr, "go install github.com/go-delve/delve/cmd/dlv@latest") {
		t.Errorf("without Delve: %s", stderr)
	}
}

func TestGoOutputStandsBesideItsSteps(t *testing.T) {
	testenv.Go(t)
	result := testenv.Ravel("ravel").Run(t, debugged, "MY_TOKEN="+testenv.Secret, "check", ".::TestEachKindOfOutput", "--json")
	report := decode[struct {
		Caveats []string
		Failure struct {
			Output string
			Steps  []struct{ Actor, Output string }
		}
	}](t, result.Stdout)
	if len(report.Caveats) > 0 {
		t.Errorf("a test that fails in every run has the caveats %q", report.Caveats)
	}
	failure := report.Failure
	got := map[string]string{}
	for _, step := range failure.Steps[:len(failure.Steps)-1] {
		got[step.Actor] += step.Output
	}
	const helper = "stdout $MY_TOKEN\nstderr \\x1b[2J\nlog\nINFO slog\nprintln 1\n"
	if test := fmt.Sprintf("account_test.go:%d: Log\nOutput\n", lineOf(t, `t.Log("Log")`)); got["1"] != test || got["1.1"] != helper {
		t.Errorf("the test wrote %q, and its goroutine %q", got["1"], got["1.1"])
	}
	flood := failure.Steps[len(failure.Steps)-1].Output
	if !strings.HasPrefix(flood, "line 0 ") || !strings.Contains(flood, "\nline 199 ") || len(flood) > 8<<10 || failure.Output != "loaded\n" {
		t.Errorf("the set-up wrote %q, and the last step %q", failure.Output, flood)
	}
}

// lineOf returns the number of the line of the debugged test that has some text.
func lineOf(t *testing.T, text string) int {
	before, _, _ := strings.Cut(string(readFile(t, debugged, "account_test.go")), text)
	return strings.Count(before, "\n") + 1
}

// A debugging is a running "ravel replay --debug".
type debugging struct {
	t        *testing.T
	keyboard io.WriteCloser
	screen   *bufio.Reader
	seen     string
	finish   func()
}

// startDebugging finds the failure of a Go test, and replays it.
func startDebugging(t *testing.T, test string, flags ...string) *debugging {
	t.Helper()
	testenv.Go(t)
	testenv.Need(t, "dlv")
	return startReplay(t, []string{".::" + test}, flags...)
}

// startReplay finds the failure of a program, which is given with the flags that both commands need.
func startReplay(t *testing.T, program []string, flags ...string) *debugging {
	t.Helper()
	out := ravel(t, debugged, exit.Violated, append([]string{"check", "--json"}, program...)...)
	token := decode[struct{ Failure struct{ Replay string } }](t, out).Failure.Replay
	requireUnchanged := testenv.Watch(t, debugged)

	// Delve writes its settings and history to the folder that the variable names.
	words := slices.Concat([]string{"XDG_CONFIG_HOME=" + t.TempDir(), "TERM=dumb", "replay", token}, program, flags)
	command := testenv.Ravel("ravel").Command(t, debugged, words...)
	screen, theirs, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer theirs.Close()
	t.Cleanup(func() { screen.Close() })
	command.Stdout, command.Stderr = theirs, theirs
	d := &debugging{t: t, screen: bufio.NewReader(screen)}
	if d.keyboard, err = command.StdinPipe(); err == nil {
		err = command.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	d.finish = func() {
		rest, _ := io.ReadAll(d.screen)
		if code, _ := exitCode(command.Wait()); code != exit.Violated {
			t.Errorf("exit code %d\n%s%s", code, d.seen, rest)
		}
		requireUnchanged()
	}
	return d
}

// await reads up to some text, and returns the rest of its line.
func (d *debugging) await(text string) string {
	d.t.Helper()
	for {
		line, err := d.screen.ReadString('\n')
		d.seen += line
		if _, rest, found := strings.Cut(line, text); found {
			return strings.TrimSpace(rest)
		} else if err != nil {
			d.t.Fatalf("no %q in:\n%s", text, d.seen)
		}
	}
}

func (d *debugging) enter(format string, args ...any) { fmt.Fprintf(d.keyboard, format+"\n", args...) }

func TestGoReplayUnderDelve(t *testing.T) {
	d := startDebugging(t, "TestDeposits", "--debug")
	d.enter("break account_test.go:%d\ncontinue\nprint seen + 5000", lineOf(t, "the breakpoint"))
	d.await("5100")
	if os.Getenv("RAVEL_SLOW") != "" {
		time.Sleep(6 * time.Second) // longer than any step may take
	}
	d.enter("continue\nprint seen + 6000") // the second goroutine has read the same balance
	d.await("6100")
	d.enter("continue")
	if got := d.await("stopped at the failure: "); !strings.Contains(got, "a deposit is lost") {
		t.Errorf("stopped at %q", got)
	}
	d.enter("stack\ncontinue\nexit")
	d.await("in debugging.TestDeposits")
	d.finish()
}

func TestGoDeadlockStopsDelveInTheBlockedGoroutine(t *testing.T) {
	d := startDebugging(t, "TestNobodySends", "--debug")
	d.enter("continue")
	d.await("stopped at the failure: deadlock")
	d.enter("stack\nexit\ny")
	d.await(fmt.Sprint("account_test.go:", lineOf(t, "the wait")))
	d.finish()
}

// An editor is a client of the Debug Adapter Protocol.
type editor struct {
	t       *testing.T
	conn    net.Conn
	replies *textproto.Reader
	sent    int
}

type object = map[string]any

type dapMessage struct {
	Command, Event, Message string
	Success                 bool
	Body                    struct {
		Reason, Text, Result string
		ThreadID             int
		StackFrames          []struct {
			ID   int
			Name string
		}
	}
}

func (e *editor) send(command string, arguments object) {
	e.sent++
	data, _ := json.Marshal(object{"seq": e.sent, "type": "request", "command": command, "arguments": arguments})
	fmt.Fprintf(e.conn, "Content-Length: %d\r\n\r\n%s", len(data), data)
}

// await returns the next event, or response to a command, that has a name.
func (e *editor) await(name string) dapMessage {
	e.t.Helper()
	for {
		header, err := e.replies.ReadMIMEHeader()
		size, _ := strconv.Atoi(header.Get("Content-Length"))
		data := make([]byte, size)
		if _, short := io.ReadFull(e.replies.R, data); err != nil || short != nil {
			e.t.Fatalf("no %s: %v, %v", name, err, short)
		}
		m := decode[dapMessage](e.t, string(data))
		if m.Command != "" && !m.Success {
			e.t.Fatalf("%s", data)
		} else if m.Command == name || m.Event == name {
			return m
		}
	}
}

func (e *editor) ask(command string, arguments object) dapMessage {
	e.t.Helper()
	e.send(command, arguments)
	return e.await(command)
}

func TestGoReplayInAnEditor(t *testing.T) {
	d := startDebugging(t, "TestDeposits", "--debug=0")
	conn, err := net.Dial("tcp", "127.0.0.1:"+d.await("listening on 127.0.0.1:"))
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	e := &editor{t: t, conn: conn, replies: textproto.NewReader(bufio.NewReader(conn))}
	source, _ := filepath.Abs(filepath.Join(debugged, "account_test.go"))
	setBreakpoints := func(breakpoints ...object) {
		e.ask("setBreakpoints", object{"source": object{"path": source}, "breakpoints": append([]object{}, breakpoints...)})
	}
	e.ask("initialize", object{"adapterID": "go", "pathFormat": "path", "linesStartAt1": true, "columnsStartAt1": true})
	e.ask("attach", object{"mode": "remote"})
	setBreakpoints(object{"line": lineOf(t, "the breakpoint")})
	e.send("configurationDone", nil)

	thread := object{"threadId": e.await("stopped").Body.ThreadID}
	top := e.ask("stackTrace", thread).Body.StackFrames[0]
	if got := e.ask("evaluate", object{"expression": "seen", "frameId": top.ID}).Body.Result; got != "100" {
		t.Errorf("seen is %q in %s", got, top.Name)
	}
	setBreakpoints()
	e.send("continue", thread)
	if stop := e.await("stopped").Body; stop.Reason != "exception" || !strings.Contains(stop.Text, "a deposit is lost") {
		t.Errorf("stopped at %+v", stop)
	}
	e.send("disconnect", nil) // Delve answers with an error if the program ends while it lets go of its threads
	d.finish()
}
