package cmd

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/ravel/ravel/explore"
	"github.com/ravel/ravel/internal/lang"
	"github.com/ravel/ravel/internal/model"
	"github.com/ravel/ravel/internal/text"
	"github.com/ravel/ravel/sim"
)

// A target is a PROGRAM argument: a program and its parameters.
type target struct {
	program explore.Program
	name    string // of a built-in, or the path of a file
	params  map[string]string
	code    *lang.Code // nil for a built-in
}

// target reads a PROGRAM argument. Its own parameters override those of -p.
func (a *app) target(arg string, s *search) (target, error) {
	name, own := lang.Split(arg)
	t, err := a.find(name, &s.code)
	if err != nil {
		return target{}, err
	}
	return t.with(append(slices.Clip(s.params), own)...)
}

func (a *app) find(name string, flags *lang.Flags) (target, error) {
	if p, ok := a.builtIn(name); ok {
		return target{program: p, name: programName(p)}, nil
	}
	if code := flags.Find(name); code != nil {
		return target{program: code.Program, name: name, code: code}, nil
	}
	if hasExtension(name, ".ravel") {
		return target{}, fmt.Errorf("%q is a saved graph, not a program; render, compare and merge read those", name)
	}
	if isSchedule(name) {
		return target{}, fmt.Errorf("%q is a saved schedule, not a program; replay reads those", name)
	}
	if err := lang.Explain(name); err != nil {
		return target{}, err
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

// describe opens a program, which checks its parameters, but does not search.
func (a *app) describe(s *search, t target) (model.Info, error) {
	patient := *s
	if s.timeout > 0 {
		patient.timeout += time.Second // as a search would have, to finish opening
	}
	return perform(a, &patient, t, func(ctx context.Context, p explore.Program, o explore.Options) (model.Info, error) {
		opened, err := p.Open(model.Settings{Params: o.Params, Context: ctx})
		if err != nil {
			return model.Info{}, err
		}
		defer opened.Close()
		return opened.Info(), nil
	})
}

// stem returns the program's name as a file in the current folder may have it.
func (t target) stem() string {
	if t.code != nil {
		return t.code.Stem
	}
	return filepath.Base(t.name)
}

func hasExtension(path, extension string) bool {
	return strings.EqualFold(filepath.Ext(path), extension)
}
