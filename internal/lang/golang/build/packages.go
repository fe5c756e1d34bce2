// Package build finds the packages that a pattern names, and builds their tests or
// main functions with ravel's hooks. All that it writes goes in the user's cache folder.
package build

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/ravel/ravel/internal/lang/golang/build/toolchain"
)

// A Selection is the packages that one pattern names.
type Selection struct {
	Packages []*Package
	Wildcard bool

	toolchain *toolchain.Toolchain
	tags      string
}

// A Package is a package that may have tests, or be a program.
type Package struct {
	Name    string   // as one would type it
	Tests   []string // in the order in which they run
	HasMain bool

	listed
}

// listed is what "go list" says of a package.
type listed struct {
	ImportPath, Dir, BuildID                     string
	Clause                                       string `json:"Name"`
	Standard                                     bool
	GoFiles, CgoFiles, TestGoFiles, XTestGoFiles []string
	Deps                                         []string
	Module                                       struct{ Dir string }
}

// fromFiles is the import path of a package that is given as a file.
const fromFiles = "command-line-arguments"

// Select finds the packages of a pattern: a folder, a file or an import path, which may end in "/...".
func Select(ctx context.Context, pattern, tags string) (*Selection, error) {
	dir, relative, err := locate(pattern)
	if err != nil {
		return nil, err
	}
	s := &Selection{Wildcard: strings.Contains(pattern, "..."), tags: tags}
	if s.toolchain, err = toolchain.Find(ctx, dir); err != nil {
		return nil, err
	}
	found, err := s.list(ctx, "-find", "-json=ImportPath,Dir,Name,GoFiles,CgoFiles,TestGoFiles,XTestGoFiles,Module", relative)
	if err != nil {
		return nil, err
	}
	for _, l := range found {
		p := &Package{Name: pattern, listed: l}
		if s.Wildcard {
			p.Name = nameOf(l, dir)
		}
		p.findFunctions()
		s.Packages = append(s.Packages, p)
	}
	if len(s.Packages) == 0 {
		return nil, fmt.Errorf("%s matches no Go package", pattern)
	}
	return s, nil
}

// locate returns the folder to run go in, and the pattern from there. So a package may be in any module.
func locate(pattern string) (dir, relative string, err error) {
	path, wildcard := strings.CutSuffix(pattern, "...")
	switch info, err := os.Stat(filepath.Clean(path)); {
	case err == nil && !info.IsDir() && strings.HasSuffix(path, "_test.go"):
		return "", "", fmt.Errorf("%s is a file of tests; name its folder instead", pattern)
	case err == nil && !info.IsDir():
		return filepath.Dir(path), "./" + filepath.Base(path), nil
	case err == nil && wildcard:
		return filepath.Clean(path), "./...", nil
	case err == nil:
		return path, ".", nil
	case strings.HasPrefix(pattern, "-"), !wildcard && (strings.HasPrefix(path, ".") || filepath.IsAbs(path) || strings.HasSuffix(path, ".go")):
		return "", "", fmt.Errorf("there is no file or folder %s", pattern)
	}
	return "", pattern, nil
}

func nameOf(l listed, dir string) string {
	whole, _ := filepath.Abs(dir) // without a working folder, go has failed already
	below, err := filepath.Rel(whole, l.Dir)
	if dir == "" || err != nil {
		return l.ImportPath
	}
	name := filepath.Join(dir, below)
	if name != "." && filepath.IsLocal(name) {
		return "./" + name
	}
	return name
}

func (s *Selection) list(ctx context.Context, args ...string) (found []listed, err error) {
	output, err := s.toolchain.Run(ctx, slices.Concat([]string{"list"}, s.flags(), args)...)
	for decoder := json.NewDecoder(bytes.NewReader(output)); err == nil && decoder.More(); {
		found = append(found, listed{})
		err = decoder.Decode(&found[len(found)-1])
	}
	return found, err
}

// findFunctions looks for tests and a main function. A syntax error is left for the compiler to report.
func (p *Package) findFunctions() {
	each := func(names []string, visit func(name string)) {
		for _, name := range names {
			file, _ := parser.ParseFile(token.NewFileSet(), filepath.Join(p.Dir, name), nil, parser.SkipObjectResolution)
			for i := 0; file != nil && i < len(file.Decls); i++ {
				if f, ok := file.Decls[i].(*ast.FuncDecl); ok && f.Recv == nil {
					visit(f.Name.Name)
				}
			}
		}
	}
	each(slices.Concat(p.TestGoFiles, p.XTestGoFiles), func(name string) {
		rest, ok := strings.CutPrefix(name, "Test")
		if first, _ := utf8.DecodeRuneInString(rest); ok && !unicode.IsLower(first) && rest != "Main" && !slices.Contains(p.Tests, name) {
			p.Tests = append(p.Tests, name)
		}
	})
	if p.Clause == "main" {
		p.HasMain = len(p.Tests) == 0
		each(slices.Concat(p.GoFiles, p.CgoFiles), func(name string) { p.HasMain = p.HasMain || name == "main" })
	}
}

// blame says so if it is ravel's own edits that do not compile.
func (s *Selection) blame(err error) error {
	if failed, ok := errors.AsType[*toolchain.Error](err); ok && strings.Contains(failed.Output, filepath.Join(s.toolchain.Cache, "overlay-")) {
		return fmt.Errorf("ravel's hooks do not fit %s:\n%w", s.toolchain.Version, err)
	}
	return err
}
