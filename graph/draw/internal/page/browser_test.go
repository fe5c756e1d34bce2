package page_test

import (
	"context"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"

	"github.com/ravel/ravel/graph"
	"github.com/ravel/ravel/internal/testenv"
)

// patience only ends a test that hangs: nothing waits for a fixed time.
const patience = 3 * time.Minute

// startBrowser starts Chromium for one test and all its subtests.
func startBrowser(t testing.TB) context.Context {
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(testenv.Need(t, "chromium")), chromedp.StartTimeout(patience), chromedp.WindowSize(1280, 900),
		chromedp.DisableGPU, chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0)) // as root it does not start otherwise
	allocator, stop := chromedp.NewExecAllocator(context.Background(), options...)
	t.Cleanup(stop)
	browser, quit := chromedp.NewContext(allocator)
	t.Cleanup(quit)
	if err := chromedp.Do(browser); err != nil {
		t.Fatal(err)
	}
	return browser
}

// A tab shows one page. Its test fails on any console message or network request.
type tab struct {
	testing.TB
	ctx context.Context
}

func openTab(browser context.Context, t testing.TB, graphs ...*graph.Graph) tab {
	html, _ := write(t, graphs...)
	file := filepath.Join(t.TempDir(), "page.html")
	if err := os.WriteFile(file, html, 0o644); err != nil {
		t.Fatal(err)
	}
	address := (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(file), "/")}).String()
	ctx, closeTab := chromedp.NewContext(browser)
	t.Cleanup(closeTab)
	watch(ctx, t)
	ctx, cancel := context.WithTimeout(ctx, patience)
	t.Cleanup(cancel)
	p := tab{t, ctx}
	p.do(chromedp.Navigate(address))
	return p
}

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
		if len(requests) != 1 || len(messages) > 0 {
			t.Errorf("want a request for the page alone and a silent console; got %q and %.500q", requests, messages)
		}
	})
}

// do acts, and then waits until the picture is painted.
func (p tab) do(actions ...chromedp.Action[chromedp.Void]) {
	p.Helper()
	if err := chromedp.Do(p.ctx, actions...); err != nil {
		p.Fatal(err)
	}
	p.until("true")
}

// until waits for a condition to hold with the picture painted. A change to the
// window or the system reaches the page some frames after its command returns.
func (p tab) until(condition string) {
	p.Helper()
	eval[bool](p, `do await new Promise(requestAnimationFrame); while (!(%s) || picture.canvas.ariaBusy === "true"); return true`, condition)
}

// eval runs the body of an async function that can use the page's picture.
func eval[T any](p tab, body string, args ...any) T {
	p.Helper()
	script := `(async () => { const { picture } = await import("ravel/main"); ` + fmt.Sprintf(body, args...) + `})()`
	result, err := chromedp.Run(p.ctx, chromedp.Evaluate[T](script, chromedp.EvalAwaitPromise))
	if err != nil {
		p.Fatalf("%s: %v", body, err)
	}
	return result
}

func (p tab) press(keys string) { p.Helper(); p.do(chromedp.KeyEvent(keys)) }

// enter goes to a text box by its key, and types over what is there.
func (p tab) enter(key, text string) {
	p.Helper()
	eval[bool](p, `document.activeElement.blur(); return true`)
	// KeyEvent would type the key too, though the page has prevented that.
	call(p, input.DispatchKeyEvent, input.DispatchKeyEventParams{Type: "keyDown", Key: key, Text: key})
	p.press(text)
}

func (p tab) click(selector string) {
	p.Helper()
	if len(p.texts(selector)) == 0 {
		p.Fatalf("there is no %s to click", selector)
	}
	p.do(chromedp.Click(chromedp.CSS(selector)))
}

type point struct {
	X float64 `json:"x"`
	Y float64 `json:"y"`
}

// where returns the pixel of the window at which a state is drawn.
func (p tab) where(state int) point {
	return eval[point](p, `const at = picture.painter.at(%d), box = picture.canvas.getBoundingClientRect();
		return { x: box.x + at.x, y: box.y + at.y }`, state)
}

// texts returns the visible text of each element that matches, on one line.
func (p tab) texts(selector string) []string {
	return eval[[]string](p, `return [...document.querySelectorAll(%q)]
		.filter((e) => e.checkVisibility()).map((e) => e.innerText.replace(/\s+/g, " ").trim())`, selector)
}

// want checks the text of all elements that match, joined by " | ".
func (p tab) want(selector, want string) {
	p.Helper()
	if got := strings.Join(p.texts(selector), " | "); got != want {
		p.Errorf("%s shows %q, want %q", selector, got, want)
	}
}

// wantPart checks that they hold some text.
func (p tab) wantPart(selector, want string) {
	p.Helper()
	if got := strings.Join(p.texts(selector), " | "); !strings.Contains(got, want) {
		p.Errorf("%s shows %q, want %q in it", selector, got, want)
	}
}

// pixels counts the pixels of the canvas that have just this "#rrggbb".
func (p tab) pixels(color string) int {
	return eval[int](p, `const { width, height } = picture.canvas, pen = new OffscreenCanvas(width, height).getContext("2d");
		pen.drawImage(picture.canvas, 0, 0);
		const bytes = new DataView(pen.getImageData(0, 0, width, height).data.buffer);
		let n = 0;
		for (let i = 0; i < bytes.byteLength; i += 4) if (bytes.getUint32(i) === 0x%sff) n++;
		return n`, color[1:])
}

// call sends a command for which chromedp has no action.
func call[P, R any](p tab, command cdp.Command[P, R], params P) {
	p.Helper()
	if _, err := chromedp.Call(p.ctx, command, params); err != nil {
		p.Fatal(err)
	}
	p.do()
}
