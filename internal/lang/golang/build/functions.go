package build

import (
	"fmt"
	"go/ast"
	"go/doc"
	"go/parser"
	"go/token"
	"go/types"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A Test is a function that go test runs: a test, a fuzz test with its seeds, or an example with an output.
type Test struct {
	// Name is the function's. If a package and its external test package both have it, the second gets "#01".
	Name       string
	File       string
	Line       int
	Directives []string // its lines of comment that start with "//ravel:", less that prefix
	NoRace     bool     // it is in a file that the race detector's build leaves out
}

// functions are those of a package that can be run.
type functions struct {
	tests                []Test // in the order in which they run
	hasMain, hasTestMain bool
}

// findFunctions reads a package's files. A syntax error is left for the compiler to report.
func findFunctions(l listed) (found functions) {
	files := token.NewFileSet()
	each := func(names []string, visit func(*ast.File, *ast.FuncDecl)) {
		for _, name := range names {
			file, _ := parser.ParseFile(files, filepath.Join(l.Dir, name), nil, parser.ParseComments|parser.SkipObjectResolution)
			for i := 0; file != nil && i < len(file.Decls); i++ {
				if f, ok := file.Decls[i].(*ast.FuncDecl); ok && f.Recv == nil {
					visit(file, f)
				}
			}
		}
	}
	var tests, fuzzTests, examples []Test
	seen := map[string]int{}
	add := func(list *[]Test, f *ast.FuncDecl) {
		at := files.PositionFor(f.Pos(), false)
		test := Test{Name: f.Name.Name, File: at.Filename, Line: at.Line, Directives: directives(f)}
		if earlier := seen[f.Name.Name]; earlier > 0 {
			test.Name += fmt.Sprintf("#%02d", earlier)
		}
		seen[f.Name.Name]++
		*list = append(*list, test)
	}
	each(slices.Concat(l.TestGoFiles, l.XTestGoFiles), func(file *ast.File, f *ast.FuncDecl) {
		switch name := f.Name.Name; {
		case name == "TestMain" && !takesT(f):
			found.hasTestMain = true
		case hasPrefix(name, "Test"):
			add(&tests, f)
		case hasPrefix(name, "Fuzz"):
			add(&fuzzTests, f)
		case hasPrefix(name, "Example") && hasOutput(file, f):
			add(&examples, f)
		}
	})
	found.tests = slices.Concat(tests, fuzzTests, examples)
	if l.Clause == "main" {
		found.hasMain = len(found.tests) == 0
		each(slices.Concat(l.GoFiles, l.CgoFiles), func(_ *ast.File, f *ast.FuncDecl) {
			found.hasMain = found.hasMain || f.Name.Name == "main"
		})
	}
	return found
}

// hasPrefix reports whether a name starts with a word, as TestGet does with Test, and Testify does not.
func hasPrefix(name, word string) bool {
	rest, ok := strings.CutPrefix(name, word)
	next, _ := utf8.DecodeRuneInString(rest)
	return ok && !unicode.IsLower(next)
}

func takesT(f *ast.FuncDecl) bool {
	parameters := f.Type.Params.List
	if len(parameters) != 1 {
		return false
	}
	kind := types.ExprString(parameters[0].Type)
	return kind == "*T" || strings.HasSuffix(kind, ".T")
}

// hasOutput reports whether an example is run, and not only compiled.
func hasOutput(file *ast.File, f *ast.FuncDecl) bool {
	alone := &ast.File{Name: file.Name, Decls: []ast.Decl{f}, Comments: file.Comments}
	return slices.ContainsFunc(doc.Examples(alone), func(e *doc.Example) bool { return e.Output != "" || e.EmptyOutput })
}

func directives(f *ast.FuncDecl) (found []string) {
	if f.Doc == nil {
		return nil
	}
	for _, comment := range f.Doc.List {
		if directive, ok := strings.CutPrefix(comment.Text, "//ravel:"); ok {
			found = append(found, strings.TrimSpace(directive))
		}
	}
	return found
}
