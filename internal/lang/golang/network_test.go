package golang_test

import (
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"github.com/ravel/ravel/explore"
	"github.com/ravel/ravel/internal/lang/golang"
	"github.com/ravel/ravel/internal/model"
	"github.com/ravel/ravel/internal/testenv"
)

const networkFaults = "testdata/faults/network"

func TestNetworkFaults(t *testing.T) {
	testenv.Go(t)
	checkServiceFaults(t, networkFaults)
}

func TestGRPCFaults(t *testing.T) {
	testenv.Go(t)
	testenv.Slow(t)
	checkServiceFaults(t, "testdata/faults/grpc")
}

var (
	stepRow     = regexp.MustCompile(`(?m)^ *\d+  \S`)
	foldedRow   = regexp.MustCompile(`: \d\d+ steps\n`)
	replayToken = regexp.MustCompile(`\brv\d[a-z2-7]+`)
)

// checkServiceFaults checks the verdicts of a folder, and that a person can read its reports.
func checkServiceFaults(t *testing.T, folder string) {
	ravel := testenv.BuildRavel(t)
	phrases := map[string][]string{
		"./echo::TestBuggy":      {"writes to a connection", "echo_test.go:29"},
		"./shop::TestBuggy":      {"Shop.ServeHTTP#2", "calls server.Client().Post", "shop.go:21", "shop.go:22"},
		"./rpc::TestBuggy":       {"counter.Check#2", "loads c.calls", "rpc_test.go:26"},
		"./rpc::TestBuggyRace":   {"data race", "race_test.go:21"},
		"./rpc::TestBuggyStream": {"monitor.Watch waits to receive from changes", "waits in stream.Recv"},
	}
	checkReport := func(t *testing.T, line string, result testenv.Result) {
		if phrases[line] == nil {
			return
		}
		report := ravel.Run(t, result.Folder, "check", line).Stdout
		rows, token := len(stepRow.FindAllString(report, -1)), replayToken.FindString(report)
		if rows == 0 || rows > 30 || token == "" || len(token) > 200 || foldedRow.MatchString(report) {
			t.Errorf("%d rows and a token of %d characters in:\n%s", rows, len(token), report)
		}
		for _, phrase := range phrases[line] {
			if !strings.Contains(report, phrase) {
				t.Errorf("no %q in:\n%s", phrase, report)
			}
		}
		if again := ravel.Run(t, result.Folder, "replay", token, line); again.Exit != 1 {
			t.Errorf("the replay exits with %d:\n%s%s", again.Exit, again.Stdout, again.Stderr)
		}
	}
	testenv.Faults{Folder: folder, Ravel: ravel, Then: checkReport}.Run(t)
}

// TestServices checks that each TestBuggy is violated, and that each TestFixed is proved or timed.
func TestServices(t *testing.T) {
	testenv.Go(t)
	for _, name := range []string{"process", "refused", "web", "websocket"} {
		tests, err := golang.Program{Package: filepath.Join(networkFaults, name)}.Tests(model.Settings{})
		if err != nil {
			t.Fatal(err)
		}
		for _, test := range tests {
			buggy := strings.Contains(test.Name, "::TestBuggy")
			if !buggy && !strings.Contains(test.Name, "::TestFixed") {
				continue
			}
			t.Run(filepath.Base(test.Name), func(t *testing.T) {
				if !buggy && (name == "websocket" || strings.Contains(test.Name, "Proxy")) {
					testenv.Slow(t) // these have many stalls
				}
				t.Parallel()
				report := verdictOf(t, test.Program, explore.Options{Workers: 1})
				if report.Verdict == explore.Inconclusive || buggy != (report.Verdict == explore.Violated) {
					t.Errorf("%s (%s): %+v", report.Verdict, report.Remark(), report.Failure)
				}
				// Each bug is found by the search that trusts the libraries, and not only by a sample that runs them in full.
				if words := narrowTextOf(t, report); foldedRow.MatchString(words) {
					t.Errorf("the report has steps of a library:\n%s", words)
				}
			})
		}
	}
}

func narrowTextOf(t *testing.T, report *explore.Report) string {
	t.Helper()
	var words strings.Builder
	if err := report.WriteText(&words, 200, "ravel"); err != nil {
		t.Fatal(err)
	}
	return words.String()
}

func TestWhatIsOutsideIsRefused(t *testing.T) {
	testenv.Go(t)
	const needsServer = "needs a server outside the program"
	for test, want := range map[string]string{
		"TestAddress":    "uses the address 192.0.2.1:80, which is outside the program, at refused_test.go:10",
		"TestHost":       "looks up the host example.com",
		"TestServer":     needsServer,
		"TestUnixServer": needsServer,
	} {
		t.Run(test, func(t *testing.T) {
			t.Parallel()
			_, err := explore.Check(t.Context(), golang.Program{Package: networkFaults + "/refused", Test: test}, explore.Options{})
			if err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("got %v, want %q", err, want)
			}
		})
	}
}

func sampleIsClean(t *testing.T, name, test string, seeds uint64) {
	t.Helper()
	program := golang.Program{Package: filepath.Join(networkFaults, name), Test: test}
	report := verdictOf(t, program, explore.Options{Seeds: seeds, Workers: 1, MaxSteps: 1_000_000})
	if report.Failure != nil || report.Seeds != seeds || report.Limit != "" {
		t.Errorf("after %d seeds, limit %q: %+v", report.Seeds, report.Limit, report.Failure)
	}
}

func TestSocketsBehaveAsRealOnes(t *testing.T) {
	testenv.Go(t)
	sampleIsClean(t, "sockets", "TestBehaviours", 20)
	if runtime.GOOS != "linux" {
		t.Skip("the table has what Linux does")
	}
	stock := exec.CommandContext(t.Context(), "go", "test", "-C", networkFaults, "-count=1", "./sockets")
	if output, err := stock.CombinedOutput(); err != nil {
		t.Errorf("with real sockets: %v\n%s", err, output)
	}
}

func TestSocketsConform(t *testing.T) {
	testenv.Go(t)
	for _, test := range []string{"TestTCP", "TestUnix"} {
		sampleIsClean(t, "conformance", test, 3)
	}
}

func TestInclude(t *testing.T) {
	testenv.Go(t)
	check := func(test, include string) (*explore.Report, string) {
		program := golang.Program{Package: networkFaults + "/shop", Test: test, Include: include}
		report := verdictOf(t, program, explore.Options{Workers: 1, MaxStates: 500})
		return report, narrowTextOf(t, report)
	}
	if report, words := check("TestOneRequest", ""); report.States > 30 || !strings.Contains(words, "trusted libraries (net/http)") {
		t.Errorf("with trust:\n%s", words)
	}
	if report, words := check("TestOneRequest", "net/http"); report.Limit != "max-states" || strings.Contains(words, "trusted") {
		t.Errorf("without trust:\n%s", words)
	}
	_, err := explore.Check(t.Context(), golang.Program{Package: networkFaults + "/shop", Test: "TestFixed", Include: "nett"}, explore.Options{})
	if err == nil || !strings.Contains(err.Error(), "the trusted libraries are net/http, crypto/tls") {
		t.Errorf("an unknown library gives %v", err)
	}
}
