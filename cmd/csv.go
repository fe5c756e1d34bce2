package cmd

import (
	"encoding/csv"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/ravel/ravel/graph"
	"github.com/ravel/ravel/internal/text"
)

// writeCSV writes a line for each summary. The zero sweep leaves out the parameter's column.
func writeCSV(w io.Writer, over sweep, rows [][]graph.Summary) error {
	header := slices.Concat([]string{"program"}, figureNames, []string{"complete", "unexplored", "limit"})
	if over.parameter != "" {
		header = slices.Insert(header, 0, textCell(over.parameter))
	}
	records := [][]string{header}
	for i, row := range rows {
		for _, s := range row {
			var record []string
			if over.parameter != "" {
				record = append(record, strconv.Itoa(over.values[i]))
			}
			record = append(record, textCell(s.Program))
			for _, f := range figures(s) {
				if f.value == nil {
					record = append(record, "")
				} else {
					record = append(record, f.value.String())
				}
			}
			records = append(records, append(record, strconv.FormatBool(s.Complete), strconv.Itoa(s.Unexplored), s.Limit))
		}
	}
	return csv.NewWriter(w).WriteAll(records)
}

// textCell spells out control characters, and puts an apostrophe before text that a
// spreadsheet would take for a formula.
func textCell(s string) string {
	s = text.Plain(s)
	if strings.IndexAny(strings.TrimSpace(s), "=+-@＝＋－＠") == 0 {
		return "'" + s
	}
	return s
}
