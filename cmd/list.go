package cmd

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/ravel/ravel/internal/lang"
	"github.com/ravel/ravel/internal/model"
	"github.com/ravel/ravel/internal/text"
)

// A listing is a program as list shows it.
type listing struct {
	Name   string        `json:"name"`
	About  string        `json:"about"`
	Params []listedParam `json:"params"`
}

type listedParam struct {
	Name    string `json:"name"`
	Default string `json:"default"`
}

func (a *app) list() *cobra.Command {
	var s search
	var only *regexp.Regexp
	var asJSON bool
	c := &cobra.Command{
		Use:               "list [PROGRAM]...",
		Short:             "List the programs, with their parameters, or a suite's tests",
		Example:           a.examples("list", "list app.py"),
		ValidArgsFunction: a.completeProgram,
		RunE: func(_ *cobra.Command, names []string) error {
			if len(names) == 0 {
				for _, p := range a.programs {
					names = append(names, programName(p))
				}
			}
			listings := []listing{}
			for _, name := range names {
				more, err := a.listings(name, &s)
				if err != nil {
					return err
				}
				listings = append(listings, slices.DeleteFunc(more, func(l listing) bool { return only != nil && !only.MatchString(l.Name) })...)
			}
			if asJSON {
				return writeJSON(&a.stdout, map[string]any{"programs": listings})
			}
			a.stdout.printListings(listings)
			return nil
		},
	}
	s.code.AddEntry(c.Flags())
	s.code.Add(c.Flags())
	addRunFlag(c, &only)
	addJSONFlag(c, &asJSON)
	return c
}

// listings returns a program with its parameters, or the tests of a suite.
func (a *app) listings(name string, s *search) (all []listing, err error) {
	name, _ = lang.Split(name) // what list prints can be given back to it
	if p, ok := a.builtIn(name); ok {
		l := listing{programName(p), p.About, []listedParam{}}
		for _, param := range p.Params {
			l.Params = append(l.Params, listedParam{param.Name(), fmt.Sprint(param.Default())})
		}
		return []listing{l}, nil
	}
	t, err := a.find(name, &s.code)
	if err != nil {
		return nil, err
	}
	if tests, err := a.tests(t); !errors.Is(err, model.ErrNoSuite) {
		for _, test := range tests {
			all = append(all, listing{test.name, "", []listedParam{}})
		}
		return all, err
	}
	info, err := a.describe(s, t)
	l := listing{name, t.code.About, []listedParam{}}
	for _, arg := range info.Args {
		l.Params = append(l.Params, listedParam{arg.Name, arg.Value})
	}
	return []listing{l}, err
}

// typed spells a program as it would be typed.
func (l listing) typed() string {
	var params []string
	for _, p := range l.Params {
		params = append(params, p.Name+"="+p.Default)
	}
	return strings.TrimSuffix(l.Name+":"+strings.Join(params, ","), ":")
}

func (c *console) printListings(listings []listing) {
	room := math.MaxInt
	if c.columns > 0 {
		for _, l := range listings {
			room = min(room, c.columns-text.Width(l.typed()+gutter))
		}
	}
	var rows [][]string
	for _, l := range listings {
		if l.About == "" {
			rows = append(rows, []string{l.typed(), ""})
			continue
		}
		if room < 20 { // too narrow for two columns
			c.say("%s: %s", l.typed(), l.About)
			continue
		}
		name := l.typed()
		for _, line := range text.Wrap(text.Plain(l.About), room) {
			rows, name = append(rows, []string{name, line}), ""
		}
	}
	c.table("ll", 1, rows)
}
