package print

import (
	"math"
	"strings"

	"github.com/ravel/ravel/internal/text"
)

// A Listing is a program as list shows it.
type Listing struct {
	Name   string        `json:"name"`
	About  string        `json:"about"`
	Params []ListedParam `json:"params"`
}

// A ListedParam is a parameter of a [Listing].
type ListedParam struct {
	Name    string `json:"name"`
	Default string `json:"default"`
}

// typed spells a program as it would be typed.
func (l Listing) typed() string {
	var params []string
	for _, p := range l.Params {
		params = append(params, p.Name+"="+p.Default)
	}
	return strings.TrimSuffix(l.Name+":"+strings.Join(params, ","), ":")
}

// Listings prints a line for each program.
func (c *Console) Listings(listings []Listing) {
	room := math.MaxInt
	if c.Columns > 0 {
		for _, l := range listings {
			room = min(room, c.Columns-text.Width(l.typed()+gutter))
		}
	}
	var rows [][]string
	for _, l := range listings {
		if l.About == "" {
			rows = append(rows, []string{l.typed(), ""})
			continue
		}
		if room < 20 { // too narrow for two columns
			c.Say("%s: %s", l.typed(), l.About)
			continue
		}
		name := l.typed()
		for _, line := range text.Wrap(text.Plain(l.About), room) {
			rows, name = append(rows, []string{name, line}), ""
		}
	}
	c.table("ll", 1, rows)
}
