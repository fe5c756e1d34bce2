package page_test

import (
	"slices"
	"testing"

	"github.com/chromedp/cdproto/performance"
	"github.com/chromedp/chromedp"

	"github.com/ravel/ravel/graph"
	"github.com/ravel/ravel/internal/table"
)

// BenchmarkFrames times the frames of a graph of 20,736 states and 76,032
// transitions, in Chromium without a GPU. A screen of 60 Hz allows no less than 16.7 ms.
func BenchmarkFrames(b *testing.B) {
	browser, g := startChromium(b), table.As[graph.Graph](counters(4, 11))
	for _, gesture := range []struct{ name, eachFrame string }{
		{"pan", `picture.move(middle, { x: middle.x + 9 * Math.cos(i / 9), y: middle.y }, 1)`},
		{"zoom", `picture.move(middle, middle, i < 60 ? 1.1 : 1 / 1.1)`},
		{"walk", `dispatchEvent(new KeyboardEvent("keydown", { key: i % 80 < 40 ? "ArrowDown" : "ArrowUp" }))`},
	} {
		b.Run(gesture.name, func(b *testing.B) {
			p := browser.open(b, g)
			call(p.window.(chromium), performance.Enable, performance.EnableParams{TimeDomain: "threadTicks"})
			var frames []float64
			for b.Loop() {
				frames = append(frames, eval[[]float64](p, `const middle = { x: picture.size.x / 2, y: picture.size.y / 2 }, times = [];
					for (let i = 0; i < 120; i++) {
						const start = performance.now();
						%s;
						await new Promise(requestAnimationFrame);
						times.push(performance.now() - start);
					}
					return times`, gesture.eachFrame)...)
			}
			slices.Sort(frames)
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(frames[len(frames)/2], "median-ms/frame")
			b.ReportMetric(frames[len(frames)*95/100], "p95-ms/frame")
			b.ReportMetric(1000*busySeconds(p)/float64(len(frames)), "cpu-ms/frame")
		})
	}
}

// busySeconds returns the CPU time of the page's main thread, which other work
// on the machine does not add to.
func busySeconds(p tab) float64 {
	result, err := chromedp.Call(p.window.(chromium).ctx, performance.GetMetrics, struct{}{})
	if err != nil {
		p.Fatal(err)
	}
	return result.Metrics[slices.IndexFunc(result.Metrics, func(m *performance.Metric) bool { return m.Name == "TaskDuration" })].Value
}

func BenchmarkWrite(b *testing.B) {
	t := counters(4, 11)
	for b.Loop() {
		html, _ := write(b, table.As[graph.Graph](t))
		b.ReportMetric(float64(len(html)), "bytes")
	}
}
