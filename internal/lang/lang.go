// Package lang tells from a PROGRAM argument which code on disk it names, and
// has the flags that say how that code is run. The command line itself knows no language.
package lang

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/ravel/ravel/internal/lang/golang"
	"github.com/ravel/ravel/internal/lang/python"
	"github.com/ravel/ravel/internal/model"
	"github.com/ravel/ravel/internal/secret"
	"github.com/ravel/ravel/internal/text"
)

// Flags say how code is run.
type Flags struct {
	Entry   string
	Debug   bool // the code is to run under a debugger
	python  string
	include []string

	tags, ldflags, allowLeak string
	short                    bool

	// Args are the words after "--": flags of go test, of the test binary or of a main package.
	Args []string
}

// AddEntry adds the flag that a replay takes from its token.
func (f *Flags) AddEntry(set *pflag.FlagSet) {
	set.StringVar(&f.Entry, "entry", "", "start a .py file at the async function `NAME`")
}

// Add adds the flags that a replay needs again.
func (f *Flags) Add(set *pflag.FlagSet) {
	set.StringVar(&f.python, "python", "", "run .py files with this `COMMAND` (default python3)")
	set.StringArrayVar(&f.include, "include", nil, "search a trusted `PACKAGE` in full, as your own code")
	set.StringVar(&f.tags, "tags", "", "build Go code with this comma-separated `LIST` of tags")
	set.StringVar(&f.ldflags, "ldflags", "", "link Go code with these `FLAGS`")
	set.BoolVar(&f.short, "short", false, "run Go tests as go test -short does")
	set.StringArrayVar(&f.Args, "arg", nil, "give Go code this `WORD`, as one after -- does")
	set.StringVar(&f.allowLeak, "allow-leak", "", "let goroutines whose function matches `REGEXP` outlive a Go test")
}

// ShellWords returns the flags of [Flags.Add] that were given, ready to paste.
func (f *Flags) ShellWords() (words []string) {
	add := func(name string, values ...string) {
		for _, value := range values {
			if value != "" {
				words = append(words, shellWord("--"+name+"="+value))
			}
		}
	}
	add("python", f.python)
	add("include", f.include...)
	add("tags", f.tags)
	add("ldflags", f.ldflags)
	add("allow-leak", f.allowLeak)
	if f.short {
		add("short", "true")
	}
	for _, arg := range f.Args { // one may be empty
		words = append(words, shellWord("--arg="+arg))
	}
	return words
}

// shellWord quotes a word, with $NAME in place of a secret. [Flags.Find] puts the secret back.
func shellWord(word string) string { return text.ShellWord(secret.Hide(word)) }

// goFlags returns the flags as go test would take them.
func (f *Flags) goFlags() (flags []string) {
	if f.ldflags != "" {
		flags = append(flags, "-ldflags="+f.ldflags)
	}
	if f.short {
		flags = append(flags, "-short")
	}
	flags = append(flags, f.Args...)
	for i := range flags {
		flags[i] = secret.Reveal(flags[i])
	}
	return flags
}

// Fit refuses a flag that none of some PROGRAM arguments has a use for.
func (f *Flags) Fit(args []string) error {
	if f.Entry != "" && !slices.ContainsFunc(args, func(arg string) bool { name, _ := Split(arg); return isPython(name) }) {
		return errors.New("--entry is for .py files")
	}
	namesGo := func(arg string) bool {
		name, _ := Split(arg)
		path, _, _ := strings.Cut(name, testSeparator)
		return !isPython(name) && (isGo(path) || strings.Contains(path, "/")) // a wrong path gets its own error
	}
	if len(f.goFlags()) > 0 && !slices.ContainsFunc(args, namesGo) {
		return errors.New("--short, --ldflags and the words after -- are for Go code")
	}
	return nil
}

// Code is a program, or a suite of tests, on disk.
type Code struct {
	Program model.Program
	About   string
	Stem    string // its name, as a file in the current folder may have it
}

// testSeparator stands between a file or package and the name of a test in it.
const testSeparator = "::"

// Find returns the code that a name stands for, or nil if it has the form of none.
// It runs nothing.
func (f *Flags) Find(name string) *Code {
	path, test, _ := strings.Cut(name, testSeparator)
	include := strings.Join(f.include, ",")
	if isPython(name) {
		revealed := strings.TrimSuffix(name, test) + secret.Reveal(test)
		program := python.Program{Path: revealed, Entry: f.Entry, Python: f.python, Include: include}
		return &Code{program, "a Python asyncio file", stem(path, test)}
	}
	if isGo(path) {
		program := golang.Program{
			Package: path, Test: secret.Reveal(test), Tags: f.tags, Flags: f.goFlags(),
			AllowLeak: f.allowLeak, Include: include, Debug: f.Debug,
		}
		return &Code{program, "Go code", stem(strings.TrimSuffix(path, "..."), test)}
	}
	return nil
}

// Explain says what may be wrong with a name that is no program, or returns nil if
// it is no test and nothing on disk.
func Explain(name string) error {
	if isFile(name + ".py") {
		return fmt.Errorf("unknown program %q; did you mean %q?", name, name+".py")
	}
	if path, _, namesTest := strings.Cut(name, testSeparator); namesTest {
		return fmt.Errorf("cannot find %q: from this folder, %q is no Go package or .py file", name, path)
	}
	if _, err := os.Stat(name); err == nil {
		return fmt.Errorf("%q is not a program: only Go packages and .py files are", name)
	}
	return nil
}

// Split cuts a PROGRAM argument before its parameters. Paths and values may hold
// colons too, so a file that exists decides. A test takes no parameters.
func Split(arg string) (name, params string) {
	end := strings.IndexByte(arg+":", ':')
	for i, r := range arg + ":" {
		if r == ':' && hasExtension(arg[:i], ".py") {
			if end = i; isFile(arg[:i]) {
				break
			}
		}
	}
	if strings.HasPrefix(arg[end:], testSeparator) {
		return arg, ""
	}
	return arg[:end], strings.TrimPrefix(arg[end:], ":")
}

func isPython(name string) bool {
	path, _, namesTest := strings.Cut(name, testSeparator)
	return hasExtension(path, ".py") || !namesTest && isPythonFolder(path) // only Go names a test by its folder
}

// isPythonFolder reports whether a path is a folder that has no Go files of its own,
// and Python files at some depth.
func isPythonFolder(path string) (found bool) {
	entries, err := os.ReadDir(path)
	if err != nil || slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return hasExtension(e.Name(), ".go") }) {
		return false
	}
	_ = fs.WalkDir(os.DirFS(path), ".", func(name string, _ fs.DirEntry, _ error) error {
		if found = hasExtension(name, ".py"); found {
			return fs.SkipAll
		}
		return nil
	})
	return found
}

// stem names a test by itself, and anything else by its file or folder.
func stem(path, test string) string {
	if test != "" {
		return strings.Map(func(r rune) rune {
			if r < ' ' || strings.ContainsRune(`/\:*?"<>|`, r) {
				return '_'
			}
			return r
		}, test)
	}
	if whole, err := filepath.Abs(path); err == nil {
		path = whole // "." has no name of its own
	}
	return strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))
}

func hasExtension(path, extension string) bool {
	return strings.EqualFold(filepath.Ext(path), extension)
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.IsDir()
}
