package narrate

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/ravel/ravel/internal/secret"
	"github.com/ravel/ravel/internal/text"
)

// Sources finds the user's own words for the objects of operations. It is safe for concurrent use.
type Sources struct {
	files sync.Map // of *source, by path
}

// A source is what happens on each line of a file. It is empty if the file cannot be read.
type source struct {
	lines    []string
	calls    map[int][]*ast.CallExpr
	sends    map[int]ast.Expr
	receives map[int]ast.Expr
	started  map[int]ast.Expr    // the functions of go statements, other than literals
	selects  map[int][]ast.Expr  // the channels, in the order in which the compiler lists the cases
	loops    []sourceLoop        // each comes after those that it is in
	values   map[string]ast.Expr // of constants and variables, as they are declared
}

func (s *Sources) file(path string) *source {
	if known, ok := s.files.Load(path); ok {
		return known.(*source)
	}
	content, _ := os.ReadFile(path)
	f := &source{
		lines: strings.Split(string(content), "\n"), calls: map[int][]*ast.CallExpr{},
		started: map[int]ast.Expr{}, sends: map[int]ast.Expr{}, receives: map[int]ast.Expr{}, selects: map[int][]ast.Expr{},
		values: map[string]ast.Expr{},
	}
	files := token.NewFileSet()
	if tree, _ := parser.ParseFile(files, path, content, parser.SkipObjectResolution); tree != nil {
		for node := range ast.Preorder(tree) {
			f.add(node, func(at token.Pos) int { return files.Position(at).Line })
		}
	}
	s.files.Store(path, f)
	return f
}

func (f *source) add(node ast.Node, line func(token.Pos) int) {
	switch n := node.(type) {
	case *ast.CallExpr:
		f.calls[line(n.Lparen)] = append(f.calls[line(n.Lparen)], n)
	case *ast.GoStmt:
		if _, literal := n.Call.Fun.(*ast.FuncLit); !literal {
			f.started[line(n.Go)] = n.Call.Fun
		}
	case *ast.SendStmt:
		f.sends[line(n.Arrow)] = n.Chan
	case *ast.RangeStmt:
		f.receives[line(n.For)] = n.X
		f.loops = append(f.loops, sourceLoop{n, line(n.For), line(n.End())})
	case *ast.ForStmt:
		f.loops = append(f.loops, sourceLoop{n, line(n.For), line(n.End())})
	case *ast.ValueSpec:
		for i := range min(len(n.Names), len(n.Values)) {
			f.values[n.Names[i].Name] = n.Values[i]
		}
	case *ast.UnaryExpr:
		if n.Op == token.ARROW {
			f.receives[line(n.OpPos)] = n.X
		}
	case *ast.SelectStmt:
		f.selects[line(n.Select)] = channelsOf(n)
	}
}

func channelsOf(statement *ast.SelectStmt) []ast.Expr {
	var sends, receives []ast.Expr
	for _, clause := range statement.Body.List {
		var receive ast.Expr
		switch comm := clause.(*ast.CommClause).Comm.(type) {
		case *ast.SendStmt:
			sends = append(sends, comm.Chan)
		case *ast.ExprStmt:
			receive = comm.X
		case *ast.AssignStmt:
			receive = comm.Rhs[0]
		}
		if arrow, ok := ast.Unparen(receive).(*ast.UnaryExpr); ok {
			receives = append(receives, arrow.X)
		}
	}
	slices.Reverse(receives)
	return append(sends, receives...)
}

var emptyLoop = regexp.MustCompile(`\bfor\s*\{\s*\}`)

// emptyLoop returns the line of the first "for {}" in or after a function, or 0.
func (f *source) emptyLoop(function string) int {
	whole := strings.Join(f.lines, "\n")
	outermost, _, _ := strings.Cut(function, ".")
	start := max(strings.Index(whole, "func "+outermost+"("), 0)
	at := emptyLoop.FindStringIndex(whole[start:])
	if at == nil {
		return 0
	}
	return 1 + strings.Count(whole[:start+at[0]], "\n")
}

// line returns the text of a line.
func (f *source) line(n int) string {
	if n < 1 || n > len(f.lines) {
		return ""
	}
	return secret.Mask(strings.TrimSpace(f.lines[n-1]))
}

// channel returns the channel of one case of the operation on a line.
func (f *source) channel(line, kase, cases int, send bool) string {
	if listed := f.selects[line]; len(listed) == cases {
		return show(listed[kase])
	}
	if send {
		return show(f.sends[line])
	}
	return show(f.receives[line])
}

// call returns the call of a function or method on a line. With no call of that name,
// as for a function value, the only call there is will do.
func (f *source) call(line int, name string) *ast.CallExpr {
	calls := f.calls[line]
	at := slices.IndexFunc(calls, func(c *ast.CallExpr) bool {
		called := types.ExprString(c.Fun)
		return called == name || strings.HasSuffix(called, "."+name)
	})
	if at >= 0 {
		return calls[at]
	}
	if len(calls) == 1 {
		return calls[0]
	}
	return nil
}

// object returns what a call works on: the receiver of a method, or else the first argument.
func object(call *ast.CallExpr, method bool) string {
	if call == nil {
		return ""
	}
	if selector, ok := call.Fun.(*ast.SelectorExpr); ok && method {
		return show(selector.X)
	}
	if method || len(call.Args) == 0 {
		return ""
	}
	return strings.TrimPrefix(show(call.Args[0]), "&")
}

func show(e ast.Expr) string {
	const longest = 40
	if e == nil {
		return ""
	}
	return text.Clip(secret.Mask(types.ExprString(e)), longest)
}
