package python_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/ravel/ravel/explore"
	py "github.com/ravel/ravel/internal/lang/python"
	"github.com/ravel/ravel/internal/testenv"
)

func reportOn(t *testing.T, source string) string {
	t.Helper()
	p := py.Program{Path: save(t, filepath.Join(t.TempDir(), "app.py"), source), Python: testenv.Need(t, "python3")}
	r, err := explore.Check(t.Context(), p, explore.Options{NoGraph: true, Workers: 1})
	if err != nil {
		t.Fatal(err)
	}
	var b strings.Builder
	if err := r.WriteText(&b, 400, "ravel"); err != nil {
		t.Fatal(err)
	}
	return b.String()
}

func TestTheRiskiestAssumptionComesFirstWheneverItIsMet(t *testing.T) {
	t.Parallel()
	report := reportOn(t, `import asyncio, threading, uuid
async def main():
    uuid.uuid4()
    await asyncio.sleep(0)
    worker = threading.Thread(target=lambda: None)
    worker.start()
    worker.join()
`)
	threads, tokens := strings.Index(report, "a call into the standard library"), strings.Index(report, "UUIDs and secret tokens")
	if threads < 0 || tokens < threads {
		t.Errorf("the assumptions are missing or out of order:\n%s", report)
	}
}

func TestStepsThatOnlyLeadUpToACallAreLeftOut(t *testing.T) {
	t.Parallel()
	report := reportOn(t, `import threading
async def main():
    lock = threading.Lock()
    def work():
        with lock:
            pass
    worker = threading.Thread(target=work)
    worker.start()
    worker.join()
    assert False
`)
	if !strings.Contains(report, "Steps that only lead up to a call are not shown") {
		t.Errorf("no step was left out:\n%s", report)
	}
}
