package page_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/ravel/ravel/graph"
)

// patience only ends a test that hangs: nothing waits for a fixed time.
const patience = 3 * time.Minute

// A browser opens a window on an address, for one test.
type browser func(t testing.TB, address string) window

// A window takes a reader's input, as real events.
type window interface {
	evaluate(promise string) (string, error)
	keys(string)
	clicks(at point, count int)
	drag(from, to point)
	wheel(at point, by int)
	resize(width, height int)
	reload()
}

// The keys that are no characters, as WebDriver spells them.
const (
	enter  = "\uE007"
	escape = "\uE00C"
	end    = "\uE010"
	home   = "\uE011"
	left   = "\uE012"
	up     = "\uE013"
	right  = "\uE014"
	down   = "\uE015"
)

// A tab shows one page. Its test fails on any error in the page's scripts.
type tab struct {
	testing.TB
	window window
}

// probe gives tests the page's picture, its pairing of messages, and its errors.
const probe = `<script>var errors = []; addEventListener("error", (e) => errors.push(e.message))</script>
<script type="module">import { picture } from "ravel/main"; import { followMessages } from "ravel/messages";
Object.assign(window, { shown: picture, followMessages })</script></body>`

func (b browser) open(t testing.TB, graphs ...*graph.Graph) tab {
	html, _ := write(t, graphs...)
	file := filepath.Join(t.TempDir(), "page.html")
	if err := os.WriteFile(file, bytes.Replace(html, []byte("</body>"), []byte(probe), 1), 0o644); err != nil {
		t.Fatal(err)
	}
	p := tab{t, b(t, (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(file), "/")}).String())}
	p.until("true")
	return p
}

// until waits for a condition to hold with the picture painted. A change to the
// window or the system reaches the page some frames after its command returns.
func (p tab) until(condition string) {
	p.Helper()
	errors := eval[[]string](p, `do await new Promise((done) => window.requestAnimationFrame(done));
		while (!window.errors.length && (!(%s) || picture.canvas.ariaBusy === "true"));
		return window.errors`, condition)
	if len(errors) > 0 {
		p.Fatalf("the page's scripts failed: %q", errors)
	}
}

// eval runs the body of an async function that can use the page's picture.
func eval[T any](p tab, body string, args ...any) (result T) {
	p.Helper()
	encoded, err := p.window.evaluate(`(async () => { const picture = window.shown; ` + fmt.Sprintf(body, args...) + `})().then((v) => JSON.stringify(v))`)
	if err == nil {
		err = json.Unmarshal([]byte(encoded), &result)
	}
	if err != nil {
		p.Fatalf("%s: %v", body, err)
	}
	return result
}

func (p tab) press(keys string) { p.Helper(); p.window.keys(keys); p.until("true") }

// enter goes to a text box by its key, and replaces what is there. Each key makes the page search and
// paint again, so only the last two are really typed.
func (p tab) enter(key, text string) {
	p.Helper()
	eval[bool](p, `document.activeElement.blur(); return true`)
	p.window.keys(key)
	letters := []rune(text)
	pasted := max(len(letters)-2, 0)
	if pasted > 0 {
		eval[string](p, `return document.activeElement.value = %q`, string(letters[:pasted]))
	}
	p.press(string(letters[pasted:]))
}

func (p tab) clickAt(at point, count int) { p.Helper(); p.window.clicks(at, count); p.until("true") }

// click clicks the first element that matches and, if a label is given, shows just that.
func (p tab) click(selector string, label ...string) {
	p.Helper()
	at := eval[[]point](p, `const label = %q, e = [...document.querySelectorAll(%q)].find((e) => e.checkVisibility() && (!label || e.innerText === label));
		if (!e) return [];
		e.scrollIntoView({ block: "nearest", inline: "center" });
		const box = e.getBoundingClientRect();
		return [{ x: box.x + box.width / 2, y: box.y + box.height / 2 }]`, strings.Join(label, ""), selector)
	if len(at) == 0 {
		p.Fatalf("there is no %s %s to click", selector, label)
	}
	p.clickAt(at[0], 1)
}

// drawn returns the texts that the picture draws when it is painted afresh, joined by " | ".
func (p tab) drawn() string {
	p.Helper()
	eval[bool](p, `const context = window.CanvasRenderingContext2D.prototype, fillText = context.fillText;
		window.drawn = [];
		context.fillText = function (text, x, y) { window.drawn.push(text); fillText.call(this, text, x, y) };
		picture.repaint();
		return true`)
	p.until("true")
	return strings.Join(eval[[]string](p, `return window.drawn`), " | ")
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
	return eval[int](p, `const { width, height } = picture.canvas, pen = new window.OffscreenCanvas(width, height).getContext("2d");
		pen.drawImage(picture.canvas, 0, 0);
		const bytes = new DataView(pen.getImageData(0, 0, width, height).data.buffer);
		let n = 0;
		for (let i = 0; i < bytes.byteLength; i += 4) if (bytes.getUint32(i) === 0x%sff) n++;
		return n`, color[1:])
}

// wantMatch checks a text against a regular expression, which is given as for fmt.Sprintf.
func (p tab) wantMatch(text, pattern string, args ...any) {
	p.Helper()
	pattern = fmt.Sprintf(pattern, args...)
	if !regexp.MustCompile(pattern).MatchString(text) {
		p.Errorf("%q does not match %s", text, pattern)
	}
}
