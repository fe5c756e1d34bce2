package python_test

import (
	"context"
	"strings"
	"testing"

	"github.com/ravel/ravel/explore"
	"github.com/ravel/ravel/internal/testenv"
)

func TestTheOrderOfAsyncioIsSearchedBeforeAFailureIsExplained(t *testing.T) {
	testenv.Long(t)
	t.Parallel()
	p := app(t, testenv.Need(t, "python3"), `
async def note(log, n): log.append(n)
async def main():
    log = []
    await asyncio.gather(*(note(log, n) for n in range(8)))
    assert log == sorted(log)`)
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	stopMidway := func(progress explore.Progress) {
		if progress.States > 100 { // more than the one run in asyncio's order has
			stop()
		}
	}
	report, err := explore.Check(ctx, p, explore.Options{Workers: 1, Progress: stopMidway})
	if err != nil {
		t.Fatal(err)
	}
	var text strings.Builder
	if err := report.WriteText(&text, 1000, "ravel"); err != nil {
		t.Fatal(err)
	}
	wantWords(t, text.String(), "That order reaches no failure")
}

func TestAFinalizerMayCancelTheNextCallback(t *testing.T) {
	testenv.Long(t)
	t.Parallel()
	p := app(t, testenv.Need(t, "python3"), `
class Canceller:
    def __del__(self): self.handle.cancel()
async def main():
    loop = asyncio.get_running_loop()
    loop.call_soon(bool, canceller := Canceller())
    canceller.handle = loop.call_soon(int, "fails")
    del canceller
    await asyncio.sleep(0.001)`)
	for _, fifo := range []bool{false, true} {
		verdictCase{verdict: "proved", options: explore.Options{FIFO: fifo}}.run(t, p)
	}
}
