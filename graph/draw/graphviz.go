package draw

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"sync"

	"github.com/goccy/go-graphviz"

	"github.com/ravel/ravel/graph/draw/internal/svg"
	_ "github.com/ravel/ravel/graph/draw/internal/wasmcache/restore" // see package wasmcache
)

// All of go-graphviz shares one wasm module, which concurrent use corrupts.
var (
	graphvizLock sync.Mutex
	openGraphviz = sync.OnceValues(func() (*graphviz.Graphviz, error) { return graphviz.NewWithPlugins(context.Background()) })
)

// A link is an edge as Graphviz sees it: it points down, by span layers.
type link struct {
	top, bottom uint32
	span        int
	reversed    bool // its arrowhead is at the top
}

const pointsPerInch = 72

// runDot moves the boxes to where Graphviz's dot puts them, and returns a curve
// from the top to the bottom of each link. Graphviz sees no text of the user's.
func runDot(boxes []svg.Box, links []link, gap svg.Point) ([]svg.Curve, error) {
	var source bytes.Buffer
	fmt.Fprintf(&source, "digraph { nodesep=%.2f ranksep=%.2f nslimit=6 mclimit=%.1f nslimit1=1\n", gap.X/pointsPerInch, gap.Y/pointsPerInch,
		max(min(1000/float64(len(links)+1), 8), 0.5))
	source.WriteString(`node [shape=box fixedsize=true label=""] edge [arrowsize=0.6]` + "\n")
	for i, box := range boxes {
		fmt.Fprintf(&source, "%d [width=%.2f height=%.2f]\n", i, box.Width/pointsPerInch, box.Height/pointsPerInch)
	}
	for i, l := range links {
		direction := "forward"
		if l.reversed {
			direction = "back"
		}
		// The plain format reorders edges and keeps only their colour, so each link's index is passed as its colour.
		fmt.Fprintf(&source, "%d -> %d [minlen=%d dir=%s color=\"#%06d\"]\n", l.top, l.bottom, l.span, direction, i)
	}
	source.WriteString("}")
	plain, err := renderPlain(source.Bytes())
	if err != nil {
		return nil, fmt.Errorf("laying out with Graphviz: %w", err)
	}
	return readPlain(plain, boxes, len(links)), nil
}

func renderPlain(source []byte) (string, error) {
	graphvizLock.Lock()
	defer graphvizLock.Unlock()
	engine, err := openGraphviz()
	if err != nil {
		return "", err
	}
	g, err := graphviz.ParseBytes(source)
	if err != nil {
		return "", err
	}
	var plain strings.Builder
	err = errors.Join(engine.Render(context.Background(), g, "plain", &plain), g.Close())
	return plain.String(), err
}

// readPlain reads lines "node NAME X Y ..." and "edge TAIL HEAD N X Y ... STYLE COLOUR".
func readPlain(plain string, boxes []svg.Box, links int) []svg.Curve {
	curves := make([]svg.Curve, links)
	for line := range strings.Lines(plain) {
		fields := strings.Fields(line)
		number := func(i int) float64 {
			n, _ := strconv.ParseFloat(strings.Trim(fields[i], `"#`), 64)
			return n
		}
		point := func(i int) svg.Point { return svg.Point{X: number(i) * pointsPerInch, Y: -number(i+1) * pointsPerInch} }
		switch {
		case strings.HasPrefix(line, "node "):
			boxes[int(number(1))].Point = point(2)
		case strings.HasPrefix(line, "edge "):
			curve := make(svg.Curve, int(number(3)))
			for i := range curve {
				curve[i] = point(4 + 2*i)
			}
			curves[int(number(len(fields)-1))] = curve
		}
	}
	return curves
}
