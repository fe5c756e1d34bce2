package cmd

import (
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/ravel/ravel/cmd/internal/exit"
	"github.com/ravel/ravel/cmd/internal/flags"
	"github.com/ravel/ravel/cmd/internal/output"
	"github.com/ravel/ravel/cmd/internal/print"
	"github.com/ravel/ravel/cmd/internal/suite"
	"github.com/ravel/ravel/internal/lang"
	"github.com/ravel/ravel/internal/model"
)

func (a *app) list() *cobra.Command {
	var s flags.Search
	var filter suite.Filter
	var asJSON bool
	c := &cobra.Command{
		Use:     "list [PROGRAM]...",
		Short:   "List the programs, with their parameters, or a suite's tests",
		Example: a.examples("list", "list app.py"),
		RunE: func(_ *cobra.Command, names []string) error {
			if len(names) == 0 {
				names = a.programNames()
			}
			listings := []print.Listing{}
			for _, name := range names {
				more, err := a.listings(name, &s, filter)
				if err != nil {
					return err
				}
				listings = append(listings, more...)
			}
			if asJSON {
				return output.WriteJSON(&a.stdout, map[string]any{"programs": listings})
			}
			a.stdout.Listings(listings)
			return nil
		},
	}
	s.Code.AddEntry(c.Flags())
	s.Code.Add(c.Flags())
	filter.AddFlags(c.Flags())
	output.AddJSONFlag(c, &asJSON)
	return c
}

// listings returns a program with its parameters, or the tests of a suite.
func (a *app) listings(name string, s *flags.Search, filter suite.Filter) (all []print.Listing, err error) {
	name, _ = lang.Split(name) // what list prints can be given back to it
	if p, ok := a.builtIn(name); ok {
		if !filter.Takes(model.Test{Name: programName(p)}) {
			return nil, nil
		}
		l := print.Listing{Name: programName(p), About: p.About, Params: []print.ListedParam{}}
		for _, param := range p.Params {
			l.Params = append(l.Params, print.ListedParam{Name: param.Name(), Default: fmt.Sprint(param.Default())})
		}
		return []print.Listing{l}, nil
	}
	t, err := a.find(name, &s.Code)
	if err != nil {
		return nil, err
	}
	tests, err := a.tests(t)
	tests = slices.DeleteFunc(tests, func(test model.Test) bool { return !filter.Takes(test) })
	if !errors.Is(err, model.ErrNoSuite) {
		for _, test := range tests {
			l := print.Listing{Name: test.Name, Params: []print.ListedParam{}}
			if test.Broken {
				l.About, a.exit = "is broken, so its tests are not known; check says why", exit.Bad
			}
			all = append(all, l)
		}
		return all, err
	}
	if len(tests) == 0 {
		return nil, nil
	}
	info, err := a.describe(s, t)
	l := print.Listing{Name: name, About: t.code.About, Params: []print.ListedParam{}}
	for _, arg := range info.Args {
		l.Params = append(l.Params, print.ListedParam{Name: arg.Name, Default: arg.Value})
	}
	return []print.Listing{l}, err
}
