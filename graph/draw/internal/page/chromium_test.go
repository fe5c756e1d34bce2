package page_test

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/ravel/ravel/internal/testenv"
)

// startChromium starts Chromium for one test and all its subtests.
func startChromium(t testing.TB) browser {
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(testenv.Need(t, "chromium")), chromedp.StartTimeout(patience),
		chromedp.DisableGPU, chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0)) // as root it does not start otherwise
	allocator, stop := chromedp.NewExecAllocator(context.Background(), options...)
	t.Cleanup(stop)
	ctx, quit := chromedp.NewContext(allocator)
	t.Cleanup(quit)
	if err := chromedp.Do(ctx); err != nil {
		t.Fatal(err)
	}
	// The subtests share one tab, as each new one would start a process.
	stopWatching := func() {}
	return func(t testing.TB, address string) window {
		stopWatching()
		ctx, cancel := context.WithTimeout(ctx, patience)
		t.Cleanup(cancel)
		stopWatching = cancel
		watch(ctx, t)
		w := chromium{t, ctx}
		w.resize(1280, 815)
		call(w, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{}})
		w.do(chromedp.Navigate(address))
		return w
	}
}

// watch fails the test on any console message or network request.
func watch(ctx context.Context, t testing.TB) {
	var mutex sync.Mutex
	var requests, messages []string
	err := chromedp.Listen(ctx, func(event any) {
		mutex.Lock()
		defer mutex.Unlock()
		switch e := event.(type) {
		case *network.EventRequestWillBeSent:
			if !strings.HasPrefix(e.Request.URL, "data:") {
				requests = append(requests, e.Request.URL)
			}
		case *runtime.EventExceptionThrown:
			messages = append(messages, e.ExceptionDetails.Exception.Description)
		case *runtime.EventConsoleAPICalled:
			messages = append(messages, fmt.Sprint("console.", e.Type))
		case *log.EventEntryAdded:
			messages = append(messages, e.Entry.Text)
		}
	})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		mutex.Lock()
		defer mutex.Unlock()
		if len(slices.Compact(requests)) != 1 || len(messages) > 0 {
			t.Errorf("want a request for the page alone and a silent console; got %q and %.500q", requests, messages)
		}
	})
}

type chromium struct {
	testing.TB
	ctx context.Context
}

func (c chromium) do(action chromedp.Action[chromedp.Void]) {
	c.Helper()
	if err := chromedp.Do(c.ctx, action); err != nil {
		c.Fatal(err)
	}
}

// call sends a command for which chromedp has no action.
func call[P, R any](c chromium, command cdp.Command[P, R], params P) {
	c.Helper()
	if _, err := chromedp.Call(c.ctx, command, params); err != nil {
		c.Fatal(err)
	}
}

func (c chromium) evaluate(promise string) (string, error) {
	return chromedp.Run(c.ctx, chromedp.Evaluate[string](promise, chromedp.EvalAwaitPromise))
}

var chromiumKeys = strings.NewReplacer(
	up, kb.ArrowUp, down, kb.ArrowDown, left, kb.ArrowLeft, right, kb.ArrowRight, home, kb.Home, end, kb.End, escape, kb.Escape, enter, kb.Enter)

func (c chromium) keys(keys string) {
	if keys == "/" || keys == "s" { // KeyEvent would type the key too, though the page has prevented that
		call(c, input.DispatchKeyEvent, input.DispatchKeyEventParams{Type: "keyDown", Key: keys, Text: keys})
		return
	}
	c.do(chromedp.KeyEvent(chromiumKeys.Replace(keys)))
}

func (c chromium) clicks(at point, count int) {
	for n := 1; n <= count; n++ {
		c.do(chromedp.MouseClickXY(at.X, at.Y, chromedp.ClickCount(n)))
	}
}

func (c chromium) drag(from, to point) { c.do(chromedp.DragAndDropXY(from.X, from.Y, to.X, to.Y)) }

func (c chromium) wheel(at point, by int) {
	call(c, input.DispatchMouseEvent, input.DispatchMouseEventParams{Type: "mouseWheel", X: at.X, Y: at.Y, DeltaX: 1, DeltaY: float64(by)})
}

func (c chromium) reload() { c.do(chromedp.Reload()) }

func (c chromium) resize(width, height int) {
	c.do(chromedp.EmulateViewport(int64(width), int64(height)))
}
