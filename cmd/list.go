package cmd

import (
	"fmt"
	"math"
	"strings"

	"github.com/spf13/cobra"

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
	var py python
	var asJSON bool
	c := &cobra.Command{
		Use:               "list [PROGRAM]...",
		Short:             "List the programs, with their parameters and defaults",
		Example:           a.examples("list", "list app.py"),
		ValidArgsFunction: a.completeProgram,
		RunE: func(_ *cobra.Command, names []string) error {
			if len(names) == 0 {
				for _, p := range a.programs {
					names = append(names, programName(p))
				}
			}
			listings := make([]listing, len(names))
			for i, name := range names {
				var err error
				if listings[i], err = a.listing(name, py); err != nil {
					return err
				}
			}
			if asJSON {
				return writeJSON(&a.stdout, map[string]any{"programs": listings})
			}
			a.stdout.printListings(listings)
			return nil
		},
	}
	py.addEntryFlag(c)
	py.addInterpreterFlag(c)
	addJSONFlag(c, &asJSON)
	return c
}

func (a *app) listing(name string, py python) (listing, error) {
	name, _ = splitProgram(name) // what list prints can be given back to it
	if p, ok := a.builtIn(name); ok {
		l := listing{programName(p), p.About, []listedParam{}}
		for _, param := range p.Params {
			l.Params = append(l.Params, listedParam{param.Name(), fmt.Sprint(param.Default())})
		}
		return l, nil
	}
	t, err := a.find(name, py)
	if err != nil {
		return listing{}, err
	}
	info, err := t.describe()
	l := listing{name, "a Python asyncio file", []listedParam{}}
	for _, arg := range info.Args {
		l.Params = append(l.Params, listedParam{arg.Name, arg.Value})
	}
	return l, err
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
