package cmd

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/ravel/ravel/explore"
	"github.com/ravel/ravel/internal/model"
	"github.com/ravel/ravel/internal/text"
	"github.com/ravel/ravel/programs/asyncio"
	"github.com/ravel/ravel/sim"
)

// A target is a PROGRAM argument: a program and its parameters.
type target struct {
	program explore.Program
	name    string // of a built-in, or the path of a file
	params  map[string]string
}

// python holds the flags for asyncio files.
type python struct{ entry, interpreter string }

func (py *python) addEntryFlag(c *cobra.Command) {
	c.Flags().StringVar(&py.entry, "entry", "", "start a .py file at the async function `NAME`")
}

func (py *python) addInterpreterFlag(c *cobra.Command) {
	c.Flags().StringVar(&py.interpreter, "python", "", "run .py files with this `COMMAND` (default python3)")
}

// target reads a PROGRAM argument. Its own parameters override those of -p.
func (a *app) target(arg string, common []string, py python) (target, error) {
	name, own := splitProgram(arg)
	t, err := a.find(name, py)
	if err != nil {
		return target{}, err
	}
	return t.with(append(slices.Clip(common), own)...)
}

func (a *app) find(name string, py python) (target, error) {
	if hasExtension(name, ".py") {
		return target{program: asyncio.Program{Path: name, Entry: py.entry, Python: py.interpreter}, name: name}, nil
	}
	if p, ok := a.builtIn(name); ok {
		return target{program: p, name: programName(p)}, nil
	}
	if hasExtension(name, ".ravel") {
		return target{}, fmt.Errorf("%q is a saved graph, not a program; render, compare and merge read those", name)
	}
	if isSchedule(name) {
		return target{}, fmt.Errorf("%q is a saved schedule, not a program; replay reads those", name)
	}
	if isFile(name + ".py") {
		return target{}, fmt.Errorf("unknown program %q; did you mean %q?", name, name+".py")
	}
	if _, err := os.Stat(name); err == nil {
		return target{}, fmt.Errorf("%q is not a program: only .py files are", name)
	}
	var names []string
	for _, p := range a.programs {
		names = append(names, programName(p))
	}
	return target{}, fmt.Errorf("unknown program %q%s", name, text.Suggest(name, names))
}

// builtIn finds a program by its exact name, or else in any letter case.
func (a *app) builtIn(name string) (found sim.Program, ok bool) {
	for _, p := range a.programs {
		if programName(p) == name || !ok && strings.EqualFold(programName(p), name) {
			found, ok = p, true
		}
	}
	return found, ok
}

func programName(p sim.Program) string { return cmp.Or(p.Name, "program") }

// splitProgram cuts a PROGRAM argument before its parameters. Paths and values
// may hold colons too, so a file that exists decides.
func splitProgram(arg string) (name, params string) {
	last := -1
	for i, r := range arg + ":" {
		if r == ':' && hasExtension(arg[:i], ".py") {
			if last = i; isFile(arg[:i]) {
				break
			}
		}
	}
	if last >= 0 {
		return arg[:last], strings.TrimPrefix(arg[last:], ":")
	}
	name, params, _ = strings.Cut(arg, ":")
	return name, params
}

func isPython(arg string) bool {
	name, _ := splitProgram(arg)
	return hasExtension(name, ".py")
}

// nextParam finds the comma before a parameter. Any other is part of a value.
var nextParam = regexp.MustCompile(`,(\s*[^\s,=]+\s*=)`)

// with returns t with more parameters, from lists such as "n=4,fixed=true".
func (t target) with(lists ...string) (target, error) {
	params := map[string]string{}
	maps.Copy(params, t.params)
	for _, list := range lists {
		if list == "" {
			continue
		}
		// No argument of a process holds a NUL.
		for pair := range strings.SplitSeq(nextParam.ReplaceAllString(list, "\x00$1"), "\x00") {
			name, value, ok := strings.Cut(pair, "=")
			if name = strings.TrimSpace(name); !ok || name == "" {
				return target{}, fmt.Errorf("a parameter is written NAME=VALUE, as in n=4 or fixed=true, not %q", pair)
			}
			maps.DeleteFunc(params, func(old, _ string) bool { return strings.EqualFold(old, name) })
			params[name] = value
		}
	}
	t.params = params
	return t, nil
}

// describe opens the program, which checks its parameters, but does not search.
func (t target) describe() (model.Info, error) {
	opened, err := t.program.Open(model.Settings{Params: t.params})
	if err != nil {
		return model.Info{}, err
	}
	defer opened.Close()
	return opened.Info(), nil
}

// stem returns the program's name as a file in the current folder may have it.
func (t target) stem() string {
	base := filepath.Base(t.name)
	if hasExtension(base, ".py") {
		return base[:len(base)-len(".py")]
	}
	return base
}

func hasExtension(path, extension string) bool {
	return strings.EqualFold(filepath.Ext(path), extension)
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.IsDir()
}
