package print

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ravel/ravel/internal/text"
)

const gutter = "  "

// table prints rows in columns, of which the first row has the headings. Each
// letter of align is l or r, for one column. A table too wide for the terminal is
// printed in parts, which all start with its first few columns, the keys.
func (c *Console) table(align string, keys int, rows [][]string) {
	columns := make([][]string, len(align))
	for i := range columns {
		columns[i] = padded(rows, i, align[i] == 'r')
	}
	for from, to := keys, keys; from < len(columns); from = to {
		if from > keys {
			fmt.Fprintln(c)
		}
		for to < len(columns) {
			// A column with no heading, such as a ratio, stays with the one before it.
			next := to + 1
			for next < len(columns) && rows[0][next] == "" {
				next++
			}
			if to > from && !c.fits(slices.Concat(columns[:keys], columns[from:next])) {
				break
			}
			to = next
		}
		for row := range rows {
			fmt.Fprintln(c, joinRow(slices.Concat(columns[:keys], columns[from:to]), row))
		}
	}
}

// padded returns a column's cells, all of one width.
func padded(rows [][]string, column int, right bool) []string {
	cells, width := make([]string, len(rows)), 0
	for i, row := range rows {
		cells[i] = text.Plain(row[column])
		width = max(width, text.Width(cells[i]))
	}
	for i, cell := range cells {
		cells[i] = text.Pad(cell, width)
		if right {
			cells[i] = strings.Repeat(" ", width-text.Width(cell)) + cell
		}
	}
	return cells
}

func (c *Console) fits(columns [][]string) bool {
	width := -len(gutter)
	for _, cells := range columns {
		width += len(gutter) + text.Width(cells[0])
	}
	return c.Columns == 0 || width <= c.Columns
}

func joinRow(columns [][]string, row int) string {
	var line string
	for _, cells := range columns {
		line += cells[row] + gutter
	}
	return strings.TrimRight(line, " ")
}
