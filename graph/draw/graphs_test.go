package draw

import (
	"bytes"
	"context"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/ravel/ravel/explore"
	"github.com/ravel/ravel/graph"
	"github.com/ravel/ravel/internal/model"
	"github.com/ravel/ravel/internal/table"
	"github.com/ravel/ravel/programs"
	"github.com/ravel/ravel/sim"
)

func builtIn(name string) sim.Program {
	all := programs.All()
	return all[slices.IndexFunc(all, func(p sim.Program) bool { return p.Name == name })]
}

func explored(t testing.TB, name string, options explore.Options) *graph.Graph {
	t.Helper()
	result, err := explore.Explore(context.Background(), builtIn(name), options)
	if err != nil {
		t.Fatal(err)
	}
	return result.Graph
}

// A testGraph is a made-up graph. All its names, values and messages are the word.
type testGraph struct {
	word        string
	states      int
	next        func(state int) []int
	tasks, vars int
}

func (k testGraph) graph() *graph.Graph {
	t := &table.Table{Origin: table.Origin{Name: k.word, Isolated: true, Exhaustive: true}, First: []uint32{0}}
	for i := range max(k.tasks, 1) {
		t.Setup.Tasks = append(t.Setup.Tasks, model.Task{Place: fmt.Sprint(i + 1), Name: k.word, Status: model.Blocked, Detail: k.word, Born: true})
	}
	for i := range k.vars {
		t.Setup.Vars = append(t.Setup.Vars, model.Var{Key: fmt.Sprint(i), Name: k.word, Value: "0"})
	}
	ends := map[uint32]model.Outcome{}
	for state := range k.states {
		next := k.next(state)
		for i, to := range next {
			if i == len(t.Steps) {
				step := model.Step{Choice: model.Choice{Actor: fmt.Sprint(i + 1)}, Kind: model.TaskActor, Name: k.word, Text: k.word, Where: k.word}
				for _, v := range t.Setup.Vars {
					step.Vars = append(step.Vars, model.Var{Key: v.Key, Name: v.Name, Value: k.word})
				}
				t.Steps = append(t.Steps, step)
			}
			t.Edges = append(t.Edges, table.Edge{To: uint32(to), Step: uint32(i)})
		}
		if len(next) == 0 {
			ends[uint32(state)] = model.Outcome{Kind: model.Failed, Value: k.word}
		}
		t.States, t.First = append(t.States, table.State{ID: uint64(state), Moves: uint32(len(next))}), append(t.First, uint32(len(t.Edges)))
	}
	t.SetEnds(ends)
	t.Mark = &table.Mark{Edges: t.ShortestPaths().To(uint32(k.states - 1)), Note: k.word}
	return table.As[graph.Graph](t)
}

func chain(states int) testGraph { return tree(states, 1) }

func tree(states, children int) testGraph {
	return testGraph{word: "x", states: states, next: func(state int) (next []int) {
		for child := state*children + 1; child <= (state+1)*children && child < states; child++ {
			next = append(next, child)
		}
		return next
	}}
}

// treeWithRandomEdges adds to a tree so many random edges from each state.
func treeWithRandomEdges(states, children, extra int) testGraph {
	k := tree(states, children)
	targets := rapid.IntRange(0, states-1)
	down := k.next
	k.next = func(state int) []int {
		return append(down(state), rapid.SliceOfN(targets, extra, extra).Example(state)...)
	}
	return k
}

// retries is a lattice in which every state can fall back to an early one.
func retries(width, depth int) testGraph {
	k := tree(1+width*depth, width)
	first := k.next(0)
	k.next = func(state int) []int {
		if state == 0 {
			return first
		}
		next := []int{(state - 1) % width}
		if state+width < k.states {
			next = append(next, state+width, state+width-(state-1)%width+state%width)
		}
		return next
	}
	return k
}

// A parsed picture holds what a reader would find in it.
type parsed struct {
	drawn    string
	source   string
	text     []string       // what is visible
	tips     []string       // what hovering shows
	count    map[string]int // by element name, and by "."+class
	elements []xml.StartElement
}

func (p parsed) shows(words string) bool {
	return slices.ContainsFunc(p.text, func(s string) bool { return strings.Contains(s, words) })
}

func attribute(e xml.StartElement, name string) string {
	for _, a := range e.Attr {
		if a.Name.Local == name {
			return a.Value
		}
	}
	return ""
}

func parseSVG(t testing.TB, source string) parsed {
	t.Helper()
	for _, bad := range []string{"NaN", "Inf", "%!"} {
		if i := strings.Index(source, bad); i >= 0 {
			t.Fatalf("the picture holds %.60s", source[max(i-20, 0):])
		}
	}
	p := parsed{source: source, count: map[string]int{}}
	inside := ""
	for decoder := xml.NewDecoder(strings.NewReader(source)); ; {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return p
		} else if err != nil {
			t.Fatal(err)
		}
		switch token := token.(type) {
		case xml.StartElement:
			inside, p.elements = token.Name.Local, append(p.elements, token.Copy())
			p.count[inside]++
			p.count["."+attribute(token, "class")]++
		case xml.EndElement:
			inside = ""
		case xml.CharData:
			if inside == "title" {
				p.tips = append(p.tips, string(token))
			} else if inside != "" {
				p.text = append(p.text, string(token))
			}
		}
	}
}

func drawSVG(t testing.TB, graphs ...*graph.Graph) parsed {
	t.Helper()
	var out bytes.Buffer
	drawn, err := SVG(&out, graphs...)
	if err != nil {
		t.Fatal(err)
	}
	p := parseSVG(t, out.String())
	p.drawn = drawn
	return p
}
