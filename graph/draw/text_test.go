package draw

import (
	"bytes"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/ravel/ravel/explore"
	"github.com/ravel/ravel/graph"
	"github.com/ravel/ravel/internal/testenv"
)

// awkward maps names to how they should appear.
var awkward = map[string]string{
	`a"b'c`:             `a"b'c`,
	`\N\G\`:             `\N\G\`,
	`<script>`:          `<script>`,
	`&amp;&#1;]]>`:      `&amp;&#1;]]>`,
	"\x00\n\x1b\xff":    "\\x00\\n\\x1b\uFFFD",
	"direction TB":      "direction TB",
	"direction\u00a0LR": "direction\u00a0LR",
	"\ufb02°°60¶ß":      "\ufb02°°60¶ß", // Mermaid's own spelling of an entity
	"任务一":               "任务一",
	"`*%v*`|#35;$$":     "`*%v*`|#35;$$",
}

func named(k testGraph, word string, vars int) *graph.Graph {
	k.word, k.vars = word, vars
	return k.graph()
}

func TestNamesStayTextInSVG(t *testing.T) {
	testenv.Long(t)
	for word, want := range awkward {
		small := named(chain(3), word, 1)
		for _, graphs := range [][]*graph.Graph{
			{small}, {named(chain(3), word, 6)}, {named(chain(500), word, 1)}, {named(tree(maxShapeStates+1, 2), word, 1)}, {small, small},
		} {
			p := drawSVG(t, graphs...)
			if !slices.Contains(p.text, want) || !p.shows("failed: "+want) || !strings.Contains(strings.Join(p.tips, ""), want) || p.count["script"] > 0 {
				t.Errorf("%s does not show %q: %q", p.drawn, want, p.text)
			}
		}
		var chart bytes.Buffer
		if err := Growth(&chart, word, []int{1}, [][]graph.Summary{{{Program: word, States: 5}}}); err != nil {
			t.Fatal(err)
		}
		if p := parseSVG(t, chart.String()); !slices.Contains(p.text, want) {
			t.Errorf("the growth chart does not show %q: %q", want, p.text)
		}
	}
}

func TestLongMessagesKeepTheirEnd(t *testing.T) {
	p := drawSVG(t, named(chain(2), strings.Repeat("任务 ", 50)+"is 10", 0))
	if !regexp.MustCompile(`failed: 任务[任务\s]*…[任务\s]* is\s+10`).MatchString(strings.Join(p.text, " ")) {
		t.Errorf("the outcome lost its end: %q", p.text)
	}
}

// throughDot returns what native dot makes of our DOT.
func throughDot(t *testing.T, graphs ...*graph.Graph) parsed {
	t.Helper()
	var source, complaints bytes.Buffer
	if err := DOT(&source, graphs...); err != nil {
		t.Fatal(err)
	}
	dot := exec.Command(testenv.Need(t, "dot"), "-Tsvg")
	dot.Stdin, dot.Stderr = &source, &complaints
	out, err := dot.Output()
	if err != nil || complaints.Len() > 0 {
		t.Fatalf("dot: %v: %s", err, &complaints)
	}
	return parseSVG(t, string(out))
}

func TestDotReadsEveryStateAndEdge(t *testing.T) {
	fib1 := explored(t, "fib1", explore.Options{})
	if p := throughDot(t, fib1); p.count[".node"] != 26 || p.count[".edge"] != 39 || !p.shows("fib1(3) awaits fib1(2)") || !p.shows("returned 3") {
		t.Errorf("dot found %v and %q", p.count, p.text)
	}
	if p := throughDot(t, fib1, fib1); p.count[".cluster"] != 3 || p.count[".node"] != 26+26+10 {
		t.Errorf("dot found %v", p.count)
	}
	if p := throughDot(t, named(chain(2), strings.Repeat("&", 20_000), 100)); p.count[".node"] != 2 {
		t.Errorf("with long names, dot found %v", p.count)
	}
}

func TestNamesStayTextInDOT(t *testing.T) {
	for word, want := range awkward {
		p := throughDot(t, named(chain(2), word, 1))
		for _, line := range []string{want, want + " " + want, want + " = " + want} {
			if !slices.Contains(p.text, line) {
				t.Errorf("dot does not show %q: %q", line, p.text)
			}
		}
	}
}

func decodeMermaid(s string) string {
	return regexp.MustCompile(`#\d+;`).ReplaceAllStringFunc(s, func(entity string) string {
		n, _ := strconv.Atoi(entity[1 : len(entity)-1])
		return string(rune(n))
	})
}

func TestNamesStayTextInMermaid(t *testing.T) {
	label := regexp.MustCompile(`\|"((?:[\pL\d (),=]|#\d+;)*)"\|`)
	for word, want := range awkward {
		var out bytes.Buffer
		if err := Mermaid(&out, named(chain(2), word, 1)); err != nil {
			t.Fatal(err)
		}
		match := label.FindStringSubmatch(out.String())
		if match == nil {
			t.Fatalf("no harmless edge label in\n%s", &out)
		}
		got := decodeMermaid(match[1])
		if got != want+" "+want || strings.Contains(match[1], "direction ") {
			t.Errorf("got %q, want %q twice", got, want)
		}
	}
}

func TestMermaidRefusesWhatItCannotShow(t *testing.T) {
	for want, g := range map[string]*graph.Graph{
		"501 transitions are too many": chain(502).graph(),
		"characters are too many":      named(chain(100), strings.Repeat("x", 100), 10),
	} {
		var out bytes.Buffer
		if err := Mermaid(&out, g); err == nil || !strings.Contains(err.Error(), want) || out.Len() > 0 {
			t.Errorf("got %v after %d bytes, want %q", err, out.Len(), want)
		}
	}
}
