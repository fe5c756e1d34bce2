package page_test

import (
	"strings"
	"testing"

	"github.com/ravel/ravel/explore"
	"github.com/ravel/ravel/internal/table"
	"github.com/ravel/ravel/sim"
)

// illegible lists the texts, in elements and in the picture, that are cut off or have less contrast
// than the 4.5 to 1 that WCAG asks for.
const illegible = `
	const pen = new window.OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
	const luminance = (...layers) => {
		for (const layer of layers) { pen.fillStyle = layer; pen.fillRect(0, 0, 1, 1) }
		const [r, g, b] = [...pen.getImageData(0, 0, 1, 1).data].map((n) => n / 255).map((v) => v <= 0.04045 ? v / 12.92 : ((v + 0.055) / 1.055) ** 2.4);
		return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
	};
	const faults = [];
	const contrast = (text, color, layers) => {
		const [a, b] = [luminance(...layers), luminance(...layers, color)];
		if (Math.max(a / b, b / a) < 4.5) faults.push("faint: " + text);
	};
	const style = (e, part) => window.getComputedStyle(e, part);
	const behind = (e) => e ? [...behind(e.parentElement), style(e).backgroundColor] : [];

	for (const e of document.querySelectorAll("body *")) {
		if (!e.checkVisibility() || !e.placeholder && ![...e.childNodes].some((node) => node.nodeType === 3 && node.data.trim())) continue;
		contrast(e.placeholder ?? e.textContent, style(e, e.placeholder && "::placeholder").color, behind(e));
		pen.font = style(e).fontSize + " " + style(e).fontFamily;
		const width = e.placeholder ? pen.measureText(e.placeholder).width + 16 : e.scrollWidth;
		if (e.clientWidth && width > e.clientWidth + 1) faults.push("cut: " + (e.placeholder ?? e.textContent));
	}
	// A name must stay within its lane, and a step within its row of the timeline.
	const box = (e) => e.getBoundingClientRect();
	for (const e of document.querySelectorAll(".lane b")) {
		if (box(e).width > box(e.parentElement).width) faults.push("spills: " + e.textContent);
	}
	for (const e of document.querySelectorAll(".turn")) {
		const name = [...document.querySelectorAll(".name")].find((other) => other.style.gridRowStart === e.style.gridRowStart);
		if (box(e).height > box(name).height) faults.push("spills: " + e.textContent);
	}
	if (document.documentElement.scrollWidth > window.innerWidth) faults.push("the page is too wide");

	const probe = document.getElementById("probe");
	const surfaces = ["card", "doomed", "background"].map((name) => { probe.style.color = "var(--" + name + ")"; return style(probe).color });
	const context = window.CanvasRenderingContext2D.prototype, fillText = context.fillText;
	let drawn = 0;
	context.fillText = function (text) {
		drawn++;
		for (const surface of surfaces) contrast(text, this.fillStyle, [surface]);
		if (text.endsWith("…")) faults.push("cut: " + text);
	};
	picture.repaint();
	while (picture.canvas.ariaBusy === "true") await new Promise((done) => window.requestAnimationFrame(done));
	context.fillText = fillText;
	return [...new Set(drawn ? faults : ["the picture has no text"])]`

// wordy has a task in each of the palette's first colours, and long names and messages.
var wordy = sim.Program{Name: "a program with a name that is too long for any tab", Isolated: true, Setup: func(s *sim.Scheduler, _ sim.Args) {
	turn := sim.NewChan[int](s, "the channel on which the tasks take turns", 1)
	turn.TrySend(s, 0)
	var next func(t *sim.Task)
	next = func(t *sim.Task) {
		n, _ := turn.Recv(t)
		if n == 5 {
			t.Failf("the total is not what it should be: %s", strings.Repeat("one more reason, ", 4))
		}
		turn.Send(t, n+1)
		s.Spawn("worker", next)
	}
	s.Spawn("worker", next)
}}

func testLegible(t *testing.T, open opener) {
	failing := marked(table.Of(explored(t, wordy, explore.Options{Seeds: 1})), "it fails")
	p := open(failing, builtIn(t, "philosophers", 2))
	check := func(where string) {
		t.Helper()
		if faults := eval[[]string](p, "%s", illegible); len(faults) > 0 {
			t.Errorf("%s: %.600q", where, faults)
		}
	}
	for _, size := range []string{"light, on a desktop", "dark, on a phone"} {
		p.press("1")
		check(size + ", the sequence diagram")
		p.press("d1")
		check(size + ", the end of the run")
		p.press(home + down + down + down + "1")
		check(size + ", early in the run")
		p.press("]1?")
		check(size + ", a sample and the help")
		p.press("?[fd")
		p.click("#theme")
		p.shrinkToPhone()
	}
}
